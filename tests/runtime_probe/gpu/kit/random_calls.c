// Valid calls are found by drawing a value for each role until the contract accepts them.
#include "tests/runtime_probe/gpu/kit/calls.h"

#include "common/text.h"
#include "rules/libraries.h"
#include "rules/tables.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DRAWS = 1000000, POOL = 4, WITH_BIAS = 4 };

int64_t random_between(Random *random, int64_t least, int64_t most)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return least + (int64_t)((bits >> 24) % (uint64_t)(most - least + 1));
}

static bool one_in(Random *random, int64_t odds)
{
    return random_between(random, 1, odds) == 1;
}

#define random_item(random, array) (array)[random_between(random, 0, (int64_t)LENGTH(array) - 1)]

// The operand whose type this parameter gives, or NULL.
static const Operand *typed_by(const Routine *routine, ParamIndex index)
{
    for (int i = 0; i < routine->operand_count; i++)
        if (routine->operands[i].type_param == index)
            return &routine->operands[i];
    return NULL;
}

// Inputs, and the wider type in which they are usually summed, with its compute type.
static const struct {
    DataType input, wide;
    int64_t compute;
} kinds[] = {
    {DATA_R_16F, DATA_R_16F, 64}, {DATA_R_16F, DATA_R_32F, 68}, {DATA_R_16BF, DATA_R_32F, 68},
    {DATA_R_32F, DATA_R_32F, 68}, {DATA_R_64F, DATA_R_64F, 70}, {DATA_C_32F, DATA_C_32F, 68},
    {DATA_C_64F, DATA_C_64F, 70}, {DATA_R_8I, DATA_R_32I, 72},  {DATA_R_8I, DATA_R_32F, 68},
    {DATA_C_8I, DATA_C_32F, 68},
};

static const int64_t compute_types[] = {64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77};

const int64_t type_choice_count = 2 * LENGTH(kinds) * LENGTH(compute_types);

bool is_typed_product(const Routine *routine)
{
    return routine->types && routine->types->has_compute_type && routine->api != API_LT;
}

void call_set_types(Random *random, Numbers *call, int64_t choice)
{
    const Routine *routine = call->routine;
    size_t kind = (size_t)choice / 2 % LENGTH(kinds);
    DataType input = kinds[kind].input, wide = kinds[kind].wide;
    DataType scalars[] = {input, wide, wide, data_type_real_part(wide)};
    // cublasLt scales an 8-bit result in floats.
    DataType lt_scale = input == DATA_R_8I && choice % 2 ? DATA_R_32F : wide;
    int factors = is_typed_product(routine) || routine->api == API_LT ? 2 : 1;
    for (ParamIndex i = 0; i < routine->param_count; i++) {
        const Param *param = &routine->params[i];
        const Operand *operand = typed_by(routine, i);
        if (param->role == ROLE_COMPUTE_TYPE)
            call->values[i] = is_typed_product(routine)
                                  ? compute_types[(size_t)choice / 2 / LENGTH(kinds)]
                                  : kinds[kind].compute;
        if (param->role != ROLE_DATA_TYPE || (operand && operand->default_type))
            continue;
        if (!operand || operand->form == FORM_SCALAR)
            call->values[i] =
                data_type_to_cuda(routine->api == API_LT ? lt_scale : random_item(random, scalars));
        else
            call->values[i] = data_type_to_cuda(factors-- > 0 || choice % 2 ? input : wide);
    }
}

typedef struct {
    Random *random;
    Sizes sizes;
    int64_t pool[POOL]; // of distinct sizes
    int64_t batch, attempt, sizes_drawn;
    bool is_exotic, has_pointer_arrays, is_solver;
} Draw;

static void fill_pool(Draw *draw)
{
    static const int64_t least[] = {3, 10, 1, 100}, step[] = {2, 20, 2, 60}, unit[] = {1, 1, 16, 1};
    // Some routines take only small matrices.
    Sizes sizes = draw->attempt < MOST_DRAWS / 200 ? draw->sizes : SIZES_SMALL;
    int64_t size = least[sizes] - 1, first = random_between(draw->random, 0, POOL - 1);
    for (int64_t i = 0; i < POOL; i++) {
        size += random_between(draw->random, 1, step[sizes]);
        draw->pool[(first + 3 * i) % POOL] = size * unit[sizes];
    }
}

// The lds and strides of an epilogue's buffers, which call_fit sets where there is such a buffer.
static bool is_of_epilogue(const Param *param)
{
    return param->attribute && param->attribute->object == OBJECT_MATMUL_DESCRIPTOR &&
           (param->role == ROLE_LD || param->role == ROLE_STRIDE);
}

static int64_t draw_value(Draw *draw, const Param *param, int64_t blank)
{
    Random *random = draw->random;
    bool is_lt = param->attribute && param->attribute->number >= 0;
    if (is_of_epilogue(param))
        return blank;
    switch (param->role) {
    case ROLE_OP:
        return random_between(random, OP_N, is_lt ? OP_T : OP_C);
    case ROLE_FILL:
    case ROLE_SIDE:
    case ROLE_DIAG:
    case ROLE_ORDER:
        return random_between(random, 0, 1);
    case ROLE_POINTER_MODE:
        return random_between(random, 0, is_lt && draw->is_exotic && one_in(random, 2) ? 4 : 1);
    case ROLE_SIZE: // distinct, unless they have to agree
        if (draw->is_solver && draw->attempt > MOST_DRAWS / 100 && one_in(random, 2))
            return 1; // as a batch of solves demands of nrhs
        return draw->pool[is_lt ? random_between(random, 0, 2) : draw->sizes_drawn++ % POOL];
    case ROLE_INCREMENT:
        return random_between(random, 1, 3) * (one_in(random, 3) ? -1 : 1);
    case ROLE_STRIDE:
        return !is_lt && draw->is_exotic && one_in(random, 4) ? -1 : 1;
    case ROLE_JOB: {
        static const int64_t enumerators[] = {0, 1, 1, 2, 3, 1001, 1002, 1003};
        return param->passing == PASS_LETTER ? "AASSON"[random_between(random, 0, 5)]
                                             : random_item(random, enumerators);
    }
    case ROLE_LD:
        return 1;
    case ROLE_BATCH_COUNT:
        return draw->batch;
    case ROLE_GROUP_COUNT:
        return 2;
    case ROLE_ELEMENT_SIZE:
        return 4 * random_between(random, 1, 2);
    default:
        if (draw->is_solver && param->role == ROLE_OTHER && param->passing != PASS_POINTER)
            return random_between(random, 1, 3); // an index or a count of iterations
        if (string_ends_with(param->name, ".epilogue"))
            return draw->is_exotic && one_in(random, 3) ? WITH_BIAS : blank;
        return string_ends_with(param->name, ".batch_mode") ? draw->has_pointer_arrays : blank;
    }
}

static void pad(Random *random, Numbers *call, Role role, int64_t multiple)
{
    for (ParamIndex i = 0; i < call->routine->param_count; i++)
        if (call->routine->params[i].role == role && !is_of_epilogue(&call->routine->params[i]))
            call->values[i] += random_between(random, 0, 2) * (call->values[i] < 0 ? -1 : 1);
    call_fit(call, multiple);
}

static void leave_room(const Draw *draw, Numbers *call, int64_t multiple)
{
    pad(draw->random, call, ROLE_LD, multiple);
    pad(draw->random, call, ROLE_STRIDE, multiple);
    bool is_spread = draw->is_solver && draw->sizes == SIZES_MEDIUM;
    for (ParamIndex i = 0; is_spread && i < call->routine->arity; i++)
        if (call->routine->params[i].role == ROLE_STRIDE) // shows what lands between the blocks
            call->values[i] *= 8;
}

static bool has_known_sizes(const Numbers *call)
{
    for (int i = 0; i < call->routine->operand_count; i++) {
        const Operand *operand = &call->routine->operands[i];
        if (operand_is_described(operand, call) && !operand_element_size(operand, call))
            return false;
    }
    return true;
}

static void take_listed_types(Random *random, Numbers *call)
{
    const TypeTable *table = call->routine->types;
    const TypeCombination *row =
        &table->accepted[random_between(random, 0, table->accepted_count - 1)];
    for (ParamIndex i = 0; i < call->routine->param_count; i++)
        if (call->routine->params[i].role == ROLE_DATA_TYPE)
            call->values[i] = row->types[0];
    for (int i = 0; i < table->column_count; i++)
        call->values[table->columns[i]->value] = row->types[i];
}

Numbers call_at_random(Random *random, const Routine *routine, Sizes sizes, Habits habits)
{
    Numbers typed = call_blank(routine);
    bool is_solver = routine->library != checked_libraries;
    do
        if (is_solver && routine->types)
            take_listed_types(random, &typed);
        else
            call_set_types(random, &typed, random_between(random, 0, type_choice_count - 1));
    while (routine_supports_types(&typed) != ANSWER_YES);
    Draw draw = {random, sizes, .is_exotic = habits == HABITS_EXOTIC, .is_solver = is_solver};
    draw.has_pointer_arrays = draw.is_exotic && one_in(random, 8);
    for (; draw.attempt < MOST_DRAWS; draw.attempt++) {
        Numbers call = typed;
        fill_pool(&draw);
        draw.batch = random_between(random, routine->api == API_LT ? 1 : 2, 3);
        for (ParamIndex i = 0; i < routine->param_count; i++)
            call.values[i] = draw_value(&draw, &routine->params[i], call.values[i]);
        int64_t multiple = sizes == SIZES_ALIGNED ? 16 : 1;
        call_fit(&call, multiple);
        // Some solvers take only dense matrices, which padding at random hardly ever leaves.
        if (!is_solver || draw.attempt < MOST_DRAWS / 400 || draw.attempt % 2)
            leave_room(&draw, &call, multiple);
        if (!call_refusal(&call).is_refused && (!is_solver || call_is_within_limits(&call)) &&
            term_holds(routine->is_idle, &call, ANSWER_NO) == ANSWER_NO && has_known_sizes(&call))
            return call;
    }
    fprintf(stderr, "found no valid call to %s\n", routine->symbol);
    abort();
}
