// Every form of loop, and counters that wrap. Each buffer has 20 columns of 10.
#include "../cases.h"

#define SCALE_COLUMN(i) cublasSscal(h, 10, &one, x + (i) * 10, 1)
#define START                                                                                      \
    cublasHandle_t h = new_handle();                                                               \
    float *x = matrix(10, 20);

void tested_last(void)
{
    START
    int i = 0;
    do {
        SCALE_COLUMN(i); // verdict: proved
    } while (++i < 20);
    i = 0;
    do {
        SCALE_COLUMN(i); // expect: out-of-bounds
    } while (++i <= 20);
}

void tested_last_for_any_size(int columns)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(10, columns);
    int i = 0;
    do {
        SCALE_COLUMN(i); // verdict: proved
        i++;
    } while (i < columns);
    i = 0;
    do {
        SCALE_COLUMN(i); // expect: out-of-bounds
    } while (i++ < columns);
}

void left_in_the_middle(void)
{
    START
    for (int i = 0;; i++) {
        SCALE_COLUMN(i); // verdict: proved
        if (i == 19)
            break;
    }
    int j = 19;
again:
    SCALE_COLUMN(j); // verdict: proved
    if (j-- > 0)
        goto again;
}

void left_on_data(const int *done)
{
    START
    for (int i = 0;; i++) {
        SCALE_COLUMN(i); // verdict: undecided
        if (done[i])
            break;
    }
}

void unsigned_and_falling(size_t columns)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(10, columns);
    for (size_t i = columns; i-- > 0;)
        SCALE_COLUMN(i); // verdict: proved
    for (size_t i = columns; i > 0; i--)
        SCALE_COLUMN(i - 1); // verdict: proved
    for (size_t i = 0; i < columns - 1; i++)
        SCALE_COLUMN(i + 1); // verdict: proved
}

void unsigned_and_never_negative(void)
{
    START
    for (unsigned i = 19; i >= 0; i--)
        SCALE_COLUMN(i); // expect: out-of-bounds
}

void stepping_over_zero(unsigned columns)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(10, columns);
    for (unsigned i = columns; i > 0; i -= 2)
        SCALE_COLUMN(i - 1); // verdict: undecided
}

void a_counter_of_one_byte(void)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(10, 256);
    for (int i = 0; i < 1000; i++)
        SCALE_COLUMN((unsigned char)i); // verdict: proved
}

void a_size_cut_to_16_bits(int n)
{
    unsigned short kept = n;
    float *x = matrix(kept, 1);
    cublasSscal(new_handle(), kept, &one, x, 1); // verdict: proved
    cublasSscal(new_handle(), n, &one, x, 1);    // verdict: undecided
}

void a_size_that_doubles(int limit)
{
    for (int n = 2; n < limit; n *= 2)
        cublasSscal(new_handle(), n, &one, matrix(n, 1), 1); // verdict: proved
}

void tiles_of_uneven_width(int columns)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(1, columns);
    for (int done = 0; done < columns;) {
        int width = columns - done < 8 ? columns - done : 8;
        cublasSscal(h, width, &one, x + done, 1); // verdict: proved
        done += width;
    }
}

void one_iteration_short(int n)
{
    cublasHandle_t h = new_handle();
    float *basis = matrix(n, 20), *whole = matrix(n, 21), *few = matrix(n, 5), norm;
    for (int j = 0; j < 20; j++) {
        cublasSscal(h, n, &one, basis + (j + 1) * n, 1); // expect: out-of-bounds "the loop ends before its last iteration"
        cublasSscal(h, n, &one, whole + (j + 1) * n, 1); // verdict: proved
        cublasSscal(h, n, &one, few + j * n, 1);         // verdict: undecided
        cublasSnrm2(h, n, whole, 1, &norm);
        if (norm < 1e-6f)
            break;
    }
}

void stopped_by_the_data_before_the_call(const float *weights)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 19);
    for (int j = 0; j < 20; j++) {
        if (weights[j] < 0)
            break;
        cublasSscal(h, 8, &one, x + 8 * j, 1); // verdict: undecided
    }
}

struct cursor {
    float *all, *batch;
    int done, total;
};

static int next_batch(struct cursor *cursor)
{
    if (cursor->done >= cursor->total)
        return 0;
    cursor->batch = cursor->all + cursor->done;
    cursor->done += 64;
    return 1;
}

void bounded_in_a_callee(void)
{
    cublasHandle_t h = new_handle();
    struct cursor even = {matrix(2560, 1), NULL, 0, 2560}, odd = {matrix(2500, 1), NULL, 0, 2500};
    while (next_batch(&even))
        cublasSscal(h, 64, &one, even.batch, 1); // verdict: proved
    while (next_batch(&odd))
        cublasSscal(h, 64, &one, odd.batch, 1); // expect: out-of-bounds
}
