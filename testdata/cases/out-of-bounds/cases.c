#include "../cases.h"

void bytes_for_elements(cublasHandle_t h, int n)
{
    float *x;
    cudaMalloc((void **)&x, n);
    cublasSscal(h, n, &one, x, 1); // expect: out-of-bounds "sizeof"
}

void one_iteration_too_many(cublasHandle_t h, int rows, int cols)
{
    float *a = matrix(rows, cols);
    for (int j = 1; j <= cols; j++)
        cublasSscal(h, rows, &one, a + j * rows, 1); // expect: out-of-bounds
}

void before_the_start(cublasHandle_t h)
{
    float *a = matrix(10, 40), *column = a;
    for (int j = 0; j < 40; j++, column += 10)
        cublasSaxpy(h, 10, &one, column - 10, 1, column, 1); // expect: out-of-bounds "before the start"
}

void last_panel_not_cut_short(cublasHandle_t h)
{
    float *a = matrix(10, 1000);
    for (int j = 0; j < 1000; j += 64)
        cublasSscal(h, 10 * 64, &one, a + 10 * j, 1); // expect: out-of-bounds "iteration 16"
}

void host_side_of_a_copy(const float *device)
{
    float host[20];
    cublasGetMatrix(5, 5, sizeof(float), device, 5, host, 5); // expect: out-of-bounds
}

void last_panel_cut_short(int rows, int cols)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(rows, cols);
    for (int j = 0; j < cols; j += 64) {
        int width = cols - j < 64 ? cols - j : 64;
        cublasSscal(h, rows * width, &one, a + rows * j, 1); // verdict: proved
    }
}

void the_last_block_ends_the_buffer(void)
{
    cublasSgemv(new_handle(), N, 4, 3, &one, matrix(10, 8) + 5 * 10 + 6, 10, matrix(3, 1), 1, &zero, matrix(4, 1), 1); // verdict: proved
}

void a_shrinking_triangle(int n)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(n, n);
    for (int j = 0; j < n; j++)
        cublasSscal(h, n - j - 1, &one, a + j * n + j + 1, 1); // verdict: proved
}

void the_next_column_unless_last(cublasHandle_t h, int n)
{
    float *a = matrix(n, n);
    for (int j = 0; j < n; j++)
        if (j != n - 1)
            cublasSaxpy(h, n, &one, a + (j + 1) * n, 1, a + j * n, 1);
}

int has_converged(void);

void left_early(cublasHandle_t h)
{
    float *basis = matrix(10, 20);
    for (int j = 0; j < 100; j++) {
        cublasSscal(h, 10, &one, basis + 10 * j, 1); // verdict: undecided
        if (has_converged())
            break;
    }
}

void a_ring_of_slots(cublasHandle_t h, int steps)
{
    float *ring = matrix(10, 4);
    for (int i = 0; i < steps; i++)
        cublasSscal(h, 10, &one, ring + 10 * (i % 4), 1);
}

void an_offset_that_wraps(cublasHandle_t h)
{
    float *ring = matrix(10, 4);
    int slot = 0;
    for (int i = 0; i < 100; i++) {
        cublasSscal(h, 10, &one, ring + 10 * slot, 1);
        if (++slot == 4)
            slot = 0;
    }
}

void as_many_as_the_caller_says(cublasHandle_t h, int n)
{
    float *a = matrix(10, 4);
    for (int i = 0; i < 100; i++)
        if (i < n)
            cublasSscal(h, 10, &one, a + 10 * i, 1);
}

void grown_on_demand(cublasHandle_t h)
{
    float *x = NULL;
    int room = 0;
    for (int n = 16; n < 5000; n += 100) {
        if (n > room) {
            cudaFree(x);
            x = matrix(room = 2 * n, 1);
        }
        cublasSscal(h, n, &one, x, 1);
    }
}

void carved_from_an_arena(int m, int n)
{
    float *next = matrix(m * n + m + n, 1), *parts[3];
    int sizes[] = {m * n, n, m};
    for (int i = 0; i < 3; i++) {
        parts[i] = next;
        next += sizes[i];
    }
    cublasSgemv(new_handle(), N, m, n, &one, parts[0], m, parts[1], 1, &zero, parts[2], 1); // verdict: proved
}

void backwards(void)
{
    cublasSaxpy(new_handle(), 10, &one, matrix(19, 1), -2, matrix(10, 1), 1); // verdict: proved
}

void an_increment_from_outside(cublasHandle_t h, int n, int increment)
{
    cublasSscal(h, n, &one, matrix(n, 1), increment); // verdict: conditional
}

void near_the_limit_of_arithmetic(cublasHandle_t h)
{
    int64_t huge = INT64_MAX / 2;
    cublasSscal_64(h, huge, &one, matrix(huge, huge), huge); // verdict: undecided
}

void a_size_that_is_narrowed(cublasHandle_t h)
{
    unsigned char count = 250;
    count += 10;
    cublasSscal(h, count, &one, matrix(4, 1), 1);
}

void an_offset_in_bytes(cublasHandle_t h, int rows, int cols)
{
    float *a = matrix(rows, cols);
    for (int j = 0; j < cols; j++)
        cublasSscal(h, rows, &one, a + j * rows * sizeof(float), 1); // expect: out-of-bounds "`a` holds"
}

struct network {
    int outputs;
};

void a_field_that_is_always_one(cublasHandle_t h, const struct network *network)
{
    cublasSscal(h, network->outputs, &one, matrix(1, 1), 1); // verdict: conditional
}

struct view {
    float *data;
    struct {
        int rows, cols;
    } shape;
};

static struct view first_columns(struct view whole, int cols)
{
    whole.shape.cols = cols;
    return whole;
}

void a_copy_of_a_changed_copy(void)
{
    struct view wide = {matrix(4, 2), {4, 8}}, narrow = first_columns(wide, 2), again = narrow;
    cublasSscal(new_handle(), again.shape.rows * again.shape.cols, &one, again.data, 1); // verdict: proved
    cublasSscal(new_handle(), wide.shape.rows * wide.shape.cols, &one, wide.data, 1); // expect: out-of-bounds
}
