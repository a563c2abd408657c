#include "../cases.h"

void freed_too_soon(cublasHandle_t h)
{
    float *x = matrix(8, 1), *alias = x + 4;
    cudaFree(x);
    cublasSscal(h, 4, &one, alias, 1); // expect: lifetime "cudaFree"
}

static void allocate_by_value(float *p)
{
    cudaMalloc((void **)&p, 32);
}

void allocated_in_a_copy(cublasHandle_t h)
{
    float *x = NULL;
    allocate_by_value(x);
    cublasSscal(h, 8, &one, x, 1); // expect: lifetime "null"
}

void lost_in_a_reset(void)
{
    float *x = matrix(8, 1);
    cudaDeviceReset();
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: lifetime "cudaDeviceReset"
}

void another_device_is_reset(void)
{
    cudaSetDevice(0);
    float *x = matrix(8, 1);
    cudaSetDevice(1);
    cudaDeviceReset();
    cudaSetDevice(0);
    cublasSscal(new_handle(), 8, &one, x, 1);
}

void each_step_frees_the_last(cublasHandle_t h, int steps)
{
    float *x = matrix(8, 1);
    for (int i = 0; i < steps; i++) {
        float *next = matrix(8, 1);
        cublasScopy(h, 8, x, 1, next, 1);
        cudaFree(x);
        x = next;
    }
    cublasSscal(h, 8, &one, x, 1);
}

void freed_only_if_not_needed(cublasHandle_t h, int is_needed)
{
    float *x = matrix(8, 1);
    if (!is_needed)
        cudaFree(x);
    if (is_needed)
        cublasSscal(h, 8, &one, x, 1);
}

void nothing_for_nothing(cublasHandle_t h, int n)
{
    cublasSscal(h, n, &one, n > 0 ? matrix(n, 1) : NULL, 1);
}

void null_where_beta_excuses_it(cublasHandle_t h, const float *a, float beta, float *c)
{
    cublasSgeam(h, N, N, 4, 4, &one, a, 4, &beta, NULL, 4, c, 4);
}

void allocated_through_a_table(cublasHandle_t h, int count)
{
    float *x = NULL, *y = NULL, **targets[] = {&x, &y};
    for (int i = 0; i < count; i++)
        *targets[i] = matrix(8, 1);
    cublasScopy(h, 8, x, 1, y, 1);
}

struct counted {
    float *data;
    int users;
};

void still_has_a_user(cublasHandle_t h, struct counted *shared)
{
    float *x = shared->data;
    if (--shared->users == 0)
        cudaFree(x);
    cublasSscal(h, 8, &one, x, 1);
}

void allocate_all(int count, ...)
{
    __builtin_va_list targets;
    __builtin_va_start(targets, count);
    while (count--)
        *__builtin_va_arg(targets, float **) = matrix(8, 1);
    __builtin_va_end(targets);
}

void allocated_through_an_ellipsis(cublasHandle_t h)
{
    float *x = NULL;
    allocate_all(1, &x);
    cublasSscal(h, 8, &one, x, 1);
}

void allocated_through_a_base(cublasHandle_t h)
{
    struct {
        struct counted base;
        int more;
    } derived = {0};
    ((struct counted *)&derived)->data = matrix(8, 1);
    cublasSscal(h, 8, &one, derived.base.data, 1);
}

static const float *in_a_local(float value)
{
    const float *address = &value;
    return address;
}

static const float *in_a_static(float value)
{
    static float kept;
    kept = value;
    return &kept;
}

void scalars_from_helpers(cublasHandle_t h, float *x)
{
    cublasSscal(h, 8, in_a_static(2), x, 1);
    cublasSscal(h, 8, in_a_local(2), x, 1); // expect: lifetime "has returned"
}

void freed_in_every_round(cublasHandle_t h, const char *rounds)
{
    float *x = matrix(8, 1);
    for (int i = 0, count = atoi(rounds); i < count; i++) {
        cublasSscal(h, 8, &one, x, 1); // expect: lifetime
        cudaFree(x);
    }
}

extern int always_one;

void freed_in_what_may_be_the_only_round(cublasHandle_t h)
{
    float *x = matrix(8, 1);
    for (int i = 0; i < always_one; i++) {
        cublasSscal(h, 8, &one, x, 1);
        cudaFree(x);
    }
}

void a_scalar_from_a_block_that_has_ended(cublasHandle_t h, float *x)
{
    const float *factor;
    {
        const float two = 2;
        factor = &two;
        cublasSscal(h, 8, factor, x, 1);
    }
    cublasSscal(h, 8, factor, x, 1); // expect: lifetime "whose block has ended"
}

int rows_in_use(void);

static void scale_rows(cublasHandle_t h, int rows, float *many, float *single)
{
    if (rows > 1)
        cublasSscal(h, rows, &one, many, 1);
    else
        cublasScopy(h, 1, single, 1, matrix(1, 1), 1);
}

void a_size_from_a_gap_may_be_one(cublasHandle_t h)
{
    scale_rows(h, rows_in_use(), NULL, matrix(1, 1));
}

void a_size_that_was_tested_before(cublasHandle_t h)
{
    int rows = rows_in_use();
    float *spare = rows > 1 ? matrix(rows, 1) : NULL;
    scale_rows(h, rows, NULL, spare ? spare : matrix(1, 1));
}
