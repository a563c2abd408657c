#include "rules/formula.h"

#include <math.h>

enum { ORDER_BY_ROWS = 1, LONGEST_SOLVE = 512 };

static int64_t flag_of(const Numbers *call, Role role)
{
    ParamIndex index = routine_param(call->routine, role);
    return index == NO_PARAM ? 0 : call->values[index];
}

static Factor factor_in_call(const Numbers *call, Factor factor)
{
    int64_t op = factor.op == NO_PARAM ? OP_N : call->values[factor.op];
    if (op < OP_N || op > OP_C)
        return factor;
    factor.op = NO_PARAM;
    factor.traits ^= (op != OP_N ? FACTOR_TRANSPOSED : 0) | (op == OP_C ? FACTOR_CONJUGATED : 0);
    return factor;
}

Summand summand_in_call(const Numbers *call, Summand summand)
{
    Summand result = summand;
    bool is_exchanged = summand.factor_count == 2 && flag_of(call, ROLE_SIDE) == SIDE_RIGHT;
    for (int i = 0; i < summand.factor_count && i < 2; i++)
        result.factors[i] = factor_in_call(call, summand.factors[is_exchanged ? 1 - i : i]);
    return result;
}

bool operand_is_by_rows(const Numbers *call, const Operand *operand)
{
    const Routine *routine = call->routine;
    for (ParamIndex i = routine->arity; i < routine->param_count && operand->ld != NO_PARAM; i++)
        if (routine->params[i].role == ROLE_ORDER &&
            routine->params[i].owner == routine->params[operand->ld].owner)
            return call->values[i] == ORDER_BY_ROWS;
    return false;
}

// Where an operand keeps element (i, j) of a batch's matrix, in elements from its pointer.
typedef struct {
    int64_t rows, columns, count;
    int64_t first, row_step, column_step, stride;
} MatrixView;

// False for a band, a packed matrix, an array of pointers, and where a number is unknown.
static bool matrix_view(const Numbers *call, ParamIndex param, MatrixView *view)
{
    const Operand *operand = routine_operand(call->routine, param);
    if ((operand->form != FORM_MATRIX && operand->form != FORM_VECTOR) ||
        !operand_is_described(operand, call) ||
        term_holds(operand->is_indirect, call, ANSWER_NO) != ANSWER_NO)
        return false;
    int64_t run = term_value(operand->rows, call), runs = term_value(operand->columns, call);
    int64_t pitch = term_value(operand->pitch, call);
    int64_t count = operand->count ? term_value(operand->count, call) : 1;
    int64_t stride = operand->stride == NO_PARAM || count == 1 ? 0 : call->values[operand->stride];
    // Within these limits no offset overflows.
    const int64_t sizes[] = {run, runs, pitch, count, stride};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (sizes[i] < 0 || sizes[i] > 1 << 29)
            return false;
    *view = (MatrixView){run, runs, count, 0, 1, pitch, stride};
    if (operand->form == FORM_VECTOR || operand_is_by_rows(call, operand))
        *view = (MatrixView){runs, run, count, 0, pitch, 1, stride};
    if (operand->form == FORM_VECTOR && call->values[operand->ld] < 0) {
        view->first = (runs - 1) * pitch;
        view->row_step = -pitch;
    }
    return pitch >= run;
}

typedef struct {
    int64_t row, column, batch;
} ElementPosition;

static bool is_stored(const Numbers *call, int64_t row, int64_t column)
{
    return flag_of(call, ROLE_FILL) == FILL_MODE_UPPER ? row <= column : row >= column;
}

static bool locate_in_block(const MatrixView *view, int64_t index, ElementPosition *at)
{
    if (view->row_step < 0) {
        at->row = (view->first - index) / -view->row_step;
        at->column = (view->first - index) % -view->row_step;
    } else if (view->row_step == 1 && (view->column_step > 1 || view->rows == 1)) {
        at->row = index % view->column_step;
        at->column = index / view->column_step;
    } else {
        at->row = index / view->row_step;
        at->column = index % view->row_step;
    }
    return index >= 0 && at->row >= 0 && at->row < view->rows && at->column >= 0 &&
           at->column < view->columns;
}

static Answer locate(const Numbers *call, int64_t index, ElementPosition *at)
{
    const Formula *formula = call->routine->formula;
    MatrixView view;
    if (!matrix_view(call, formula->result, &view))
        return ANSWER_UNKNOWN;
    if (!view.rows || !view.columns || index < 0)
        return ANSWER_NO;
    // The matrices of a batch may be interleaved.
    at->batch =
        view.stride && index / view.stride < view.count ? index / view.stride : view.count - 1;
    while (at->batch >= 0 && !locate_in_block(&view, index - at->batch * view.stride, at))
        at->batch = view.stride ? at->batch - 1 : -1;
    bool is_triangle = routine_operand(call->routine, formula->result)->is_triangle;
    return at->batch >= 0 && (!is_triangle || is_stored(call, at->row, at->column)) ? ANSWER_YES
                                                                                    : ANSWER_NO;
}

Answer formula_writes(const Numbers *call, int64_t index)
{
    return locate(call, index, &(ElementPosition){0});
}

// One factor of one product of a batch.
typedef struct {
    FormulaInputs *inputs;
    Factor factor;
    MatrixView view;
    int64_t batch;
} Matrix;

static int64_t width_of(const Matrix *matrix)
{
    return matrix->factor.traits & (FACTOR_TRANSPOSED | FACTOR_DIAGONAL) ? matrix->view.rows
                                                                         : matrix->view.columns;
}

static double complex element_of(const Matrix *matrix, int64_t i, int64_t j)
{
    const Numbers *call = &matrix->inputs->numbers;
    const MatrixView *view = &matrix->view;
    FactorTraits traits = matrix->factor.traits;
    int64_t row = traits & FACTOR_TRANSPOSED ? j : i, column = traits & FACTOR_TRANSPOSED ? i : j;
    if (traits & FACTOR_DIAGONAL && i != j)
        return 0;
    if (traits & FACTOR_TRIANGULAR && !is_stored(call, row, column))
        return 0;
    if (traits & FACTOR_TRIANGULAR && i == j && flag_of(call, ROLE_DIAG) == DIAG_UNIT)
        return 1;
    bool is_mirrored =
        traits & (FACTOR_SYMMETRIC | FACTOR_HERMITIAN) && !is_stored(call, row, column);
    int64_t offset = traits & FACTOR_DIAGONAL ? i * view->row_step
                     : is_mirrored            ? column * view->row_step + row * view->column_step
                                              : row * view->row_step + column * view->column_step;
    double complex value =
        matrix->inputs->read(matrix->inputs, matrix->factor.operand,
                             view->first + matrix->batch * view->stride + offset);
    if (traits & FACTOR_HERMITIAN && i == j)
        return creal(value);
    return (traits & FACTOR_CONJUGATED) || (traits & FACTOR_HERMITIAN && is_mirrored) ? conj(value)
                                                                                      : value;
}

// Element (i, j) of inverse(a) * b, by substitution.
static double complex solve(const Matrix *a, const Matrix *b, int64_t i, int64_t j)
{
    int64_t order = width_of(a);
    bool is_forward =
        is_stored(&a->inputs->numbers, 1, 0) != (a->factor.traits & FACTOR_TRANSPOSED);
    double complex solution[LONGEST_SOLVE];
    for (int64_t step = 0; step < order && step < LONGEST_SOLVE; step++) {
        int64_t row = is_forward ? step : order - 1 - step;
        double complex rest = element_of(b, row, j);
        for (int64_t done = 0; done < step && !isnan(creal(rest)); done++)
            rest -= element_of(a, row, is_forward ? done : order - 1 - done) * solution[done];
        solution[step] = rest / element_of(a, row, row);
        if (row == i)
            return solution[step];
    }
    return NAN;
}

static double complex product_value(Matrix *a, Matrix *b, int64_t i, int64_t j)
{
    if (a->factor.traits & FACTOR_INVERSE)
        return solve(a, b, i, j);
    if (b->factor.traits & FACTOR_INVERSE) {
        a->factor.traits ^= FACTOR_TRANSPOSED;
        b->factor.traits ^= FACTOR_TRANSPOSED;
        return solve(b, a, j, i);
    }
    double complex sum = 0;
    for (int64_t k = 0, width = width_of(a); k < width && !isnan(creal(sum)); k++)
        sum += element_of(a, i, k) * element_of(b, k, j);
    return sum;
}

static double complex summand_value(FormulaInputs *inputs, Summand summand, ElementPosition at)
{
    double complex scale = summand.scalar == NO_PARAM ? 1 : inputs->read(inputs, summand.scalar, 0);
    if (scale == 0)
        return 0;
    Matrix matrices[2] = {0};
    for (int i = 0; i < summand.factor_count && i < 2; i++) {
        matrices[i] = (Matrix){inputs, summand.factors[i], .batch = at.batch};
        if (summand.factors[i].op != NO_PARAM ||
            !matrix_view(&inputs->numbers, summand.factors[i].operand, &matrices[i].view))
            return NAN;
    }
    if (!matrices[0].inputs)
        return NAN;
    return (summand.conjugates_scalar ? conj(scale) : scale) *
           (matrices[1].inputs ? product_value(&matrices[0], &matrices[1], at.row, at.column)
                               : element_of(&matrices[0], at.row, at.column));
}

double complex formula_value(FormulaInputs *inputs, int64_t index)
{
    const Numbers *call = &inputs->numbers;
    const Formula *formula = call->routine->formula;
    ElementPosition at;
    if (locate(call, index, &at) != ANSWER_YES ||
        term_holds(formula->is_complete, call, ANSWER_YES) != ANSWER_YES ||
        flag_of(call, ROLE_SIDE) < 0 || flag_of(call, ROLE_FILL) < 0 ||
        flag_of(call, ROLE_DIAG) < 0)
        return NAN;
    double complex sum = 0;
    for (int i = 0; i < formula->summand_count; i++)
        sum += summand_value(inputs, summand_in_call(call, formula->summands[i]), at);
    return sum;
}
