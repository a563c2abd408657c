// Loops that leave a new block in the same variable after each iteration.
#include "../cases.h"

#include <utility>

struct Vector {
    int count;
    float *data;
    explicit Vector(int n) : count(n), data(matrix(n, 1)) {}
    Vector(Vector &&other) : count(other.count), data(std::exchange(other.data, nullptr)) {}
    Vector &operator=(Vector &&other)
    {
        std::swap(count, other.count);
        std::swap(data, other.data);
        return *this;
    }
    ~Vector() { cudaFree(data); }
};

void by_moving(int n, int steps)
{
    cublasHandle_t h = new_handle();
    Vector x(n);
    for (int i = 0; i < steps; i++) {
        Vector next(n);
        cublasSaxpy(h, n, &one, x.data, 1, next.data, 1); // verdict: proved
        x = std::move(next);
    }
    cublasSscal(h, n, &one, x.data, 1); // verdict: proved
}

void behind_a_pointer()
{
    cublasHandle_t h = new_handle();
    Vector *x = new Vector(8);
    for (int i = 0; i < 100; i++) {
        Vector *next = new Vector(8);
        cublasSaxpy(h, x->count, &one, x->data, 1, next->data, 1); // verdict: proved
        delete x;
        x = next;
    }
    cublasSscal(h, 8, &one, x->data, 1); // verdict: proved
    cublasSscal(h, 9, &one, x->data, 1); // expect: out-of-bounds
}

void each_passed_on()
{
    cublasHandle_t h = new_handle();
    float *older = matrix(8, 1), *newer = matrix(8, 1);
    for (int i = 0; i < 100; i++) {
        cublasSaxpy(h, 8, &one, older, 1, newer, 1); // verdict: proved
        cudaFree(older);
        older = newer;
        newer = matrix(8, 1);
    }
}

void one_is_kept()
{
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1), *kept = matrix(8, 1);
    for (int i = 0; i < 100; i++) {
        cublasSscal(h, 8, &one, x, 1);
        if (i == 1)
            kept = x = matrix(8, 1);
        if (i > 50)
            cudaFree(x);
        if (i != 1)
            x = matrix(8, 1);
    }
    cublasSscal(h, 8, &one, kept, 1); // verdict: undecided
}

void the_old_one_stays_in_reach()
{
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1), *last = x;
    for (int i = 0; i < 100; i++) {
        if (i > 50)
            cublasSscal(h, 8, &one, last, 1); // expect: lifetime
        cublasSscal(h, 8, &one, x, 1);
        last = x;
        cudaFree(x);
        x = matrix(8, 1);
    }
}

void of_another_size()
{
    cublasHandle_t h = new_handle();
    float *x = matrix(100, 1);
    for (int i = 0; i < 100; i++) {
        cublasSscal(h, 8, &one, x, 1); // verdict: undecided
        cudaFree(x);
        x = matrix(100 - i, 1);
    }
}

void later_ones_are_not_filled()
{
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1);
    for (int i = 0; i < 100; i++) {
        cublasSscal(h, 8, &one, x, 1); // verdict: undecided
        cudaFree(x);
        x = unwritten(8, 1);
        if (i < 50)
            cudaMemset(x, 0, 8 * sizeof *x);
    }
}

void resized_in_a_sweep()
{
    cublasHandle_t h = new_handle();
    float *x = matrix(1, 1);
    for (int n = 8; n <= 64; n *= 2) {
        cudaFree(x);
        x = matrix(n, 1);
        cublasSscal(h, n, &one, x, 1); // verdict: proved
    }
}
