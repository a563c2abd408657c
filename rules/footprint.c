// Two footprints share a byte if some whole number of steps along each of their dimensions brings
// their runs together. That is a small bounded linear problem, solved by taking the largest step
// first: the smaller ones can make up so little that few of its multiples are worth trying.
#include "rules/footprint.h"

typedef __int128 Wide;

enum { MAX_DIMENSIONS = 4, SEARCH_BUDGET = 1 << 16 };

// Any multiple of `step` from `least` to `most` times.
typedef struct {
    Wide step, least, most;
} Dimension;

// Is there a sum, of one multiple from each dimension, within [low, high]?
typedef struct {
    Dimension dimensions[MAX_DIMENSIONS]; // by falling step, all positive and distinct
    int count;
    int budget;
} Search;

static bool extent_fits(const Footprint *footprint)
{
    const Wide limit = INT64_MAX / 2;
    Wide across_runs = (Wide)(footprint->runs - 1) * footprint->pitch;
    Wide across_blocks = (Wide)(footprint->count - 1) * footprint->stride;
    Wide span = footprint->run + across_runs + (across_blocks < 0 ? -across_blocks : across_blocks);
    return span <= limit && footprint->start <= limit && footprint->start >= -limit;
}

bool operand_footprint(const Operand *operand, const Numbers *call, int64_t start,
                       Footprint *footprint)
{
    int64_t size = operand_element_size(operand, call);
    Answer is_indirect = term_holds(operand->is_indirect, call, ANSWER_NO);
    if (size == 0 || is_indirect == ANSWER_UNKNOWN ||
        term_holds(operand->is_undescribed, call, ANSWER_NO) != ANSWER_NO)
        return false;
    int64_t rows = term_value(operand->rows, call), columns = term_value(operand->columns, call);
    int64_t pitch = term_value(operand->pitch, call), count = 1, stride = 0;
    if (operand->count && is_indirect == ANSWER_NO) {
        count = term_value(operand->count, call);
        stride = count > 1 ? call->values[operand->stride] : 0;
    }
    if (rows == UNKNOWN_NUMBER || columns == UNKNOWN_NUMBER || count == UNKNOWN_NUMBER)
        return false;
    *footprint = (Footprint){.start = start};
    if (rows <= 0 || columns <= 0 || count <= 0)
        return true;
    footprint->runs = columns;
    footprint->count = count;
    return pitch >= 0 && stride != UNKNOWN_NUMBER &&
           !__builtin_mul_overflow(rows, size, &footprint->run) &&
           !__builtin_mul_overflow(pitch, size, &footprint->pitch) &&
           !__builtin_mul_overflow(stride, size, &footprint->stride) && extent_fits(footprint);
}

bool footprint_is_empty(const Footprint *footprint)
{
    return footprint->run <= 0 || footprint->runs <= 0 || footprint->count <= 0;
}

int64_t footprint_lowest(const Footprint *footprint)
{
    if (footprint_is_empty(footprint) || footprint->stride >= 0)
        return footprint->start;
    return footprint->start + (footprint->count - 1) * footprint->stride;
}

int64_t footprint_end(const Footprint *footprint)
{
    if (footprint_is_empty(footprint))
        return footprint->start;
    int64_t last_block = footprint->stride > 0 ? (footprint->count - 1) * footprint->stride : 0;
    return footprint->start + last_block + (footprint->runs - 1) * footprint->pitch +
           footprint->run;
}

static void add_dimension(Search *search, Wide step, Wide least, Wide most)
{
    if (step == 0)
        return;
    Dimension added = step > 0 ? (Dimension){step, least, most} : (Dimension){-step, -most, -least};
    for (int i = 0; i < search->count; i++)
        if (search->dimensions[i].step == added.step) {
            search->dimensions[i].least += added.least;
            search->dimensions[i].most += added.most;
            return;
        }
    int place = search->count++;
    for (; place > 0 && search->dimensions[place - 1].step < added.step; place--)
        search->dimensions[place] = search->dimensions[place - 1];
    search->dimensions[place] = added;
}

static Wide floor_quotient(Wide a, Wide positive)
{
    return a / positive - (a % positive < 0);
}

static Wide common_divisor(Wide a, Wide b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static Answer reaches(Search *search, int first, Wide low, Wide high)
{
    if (first == search->count)
        return low <= 0 && 0 <= high ? ANSWER_YES : ANSWER_NO;
    const Dimension *dimension = &search->dimensions[first];
    Wide rest_least = 0, rest_most = 0, divisor = dimension->step;
    for (int i = first + 1; i < search->count; i++) {
        const Dimension *rest = &search->dimensions[i];
        rest_least += rest->least * rest->step;
        rest_most += rest->most * rest->step;
        if (rest->least != 0 || rest->most != 0)
            divisor = common_divisor(divisor, rest->step);
    }
    if (floor_quotient(high, divisor) * divisor < low)
        return ANSWER_NO;

    Wide from = -floor_quotient(rest_most - low, dimension->step);
    Wide to = floor_quotient(high - rest_least, dimension->step);
    for (Wide times = from > dimension->least ? from : dimension->least;
         times <= to && times <= dimension->most; times++) {
        if (search->budget-- <= 0)
            return ANSWER_UNKNOWN;
        Wide taken = times * dimension->step;
        Answer answer = reaches(search, first + 1, low - taken, high - taken);
        if (answer != ANSWER_NO)
            return answer;
    }
    return ANSWER_NO;
}

Answer footprints_overlap(const Footprint *a, const Footprint *b)
{
    if (footprint_is_empty(a) || footprint_is_empty(b) || footprint_end(a) <= footprint_lowest(b) ||
        footprint_end(b) <= footprint_lowest(a))
        return ANSWER_NO;
    Search search = {.budget = SEARCH_BUDGET};
    add_dimension(&search, a->pitch, 0, a->runs - 1);
    add_dimension(&search, a->stride, 0, a->count - 1);
    add_dimension(&search, b->pitch, 1 - b->runs, 0);
    add_dimension(&search, b->stride, 1 - b->count, 0);
    Wide distance = (Wide)b->start - a->start;
    return reaches(&search, 0, distance - (a->run - 1), distance + (b->run - 1));
}

Answer footprint_blocks_overlap(const Footprint *footprint)
{
    if (footprint_is_empty(footprint) || footprint->count == 1)
        return ANSWER_NO;
    int64_t block = (footprint->runs - 1) * footprint->pitch + footprint->run;
    if (footprint->stride >= block || footprint->stride <= -block)
        return ANSWER_NO;
    Search search = {.budget = SEARCH_BUDGET};
    add_dimension(&search, footprint->stride, 1, footprint->count - 1);
    add_dimension(&search, footprint->pitch, 1 - footprint->runs, footprint->runs - 1);
    return reaches(&search, 0, 1 - footprint->run, footprint->run - 1);
}
