// Sizes that are worked out in floating point.
#include "../cases.h"

#include <math.h>

void known_numbers(void)
{
    cublasHandle_t h = new_handle();
    int side = (int)sqrt(144), count = (int)pow(2, 5);
    cublasSscal(h, 12, &one, matrix(side, 1), 1);  // verdict: proved
    cublasSscal(h, 32, &one, matrix(count, 1), 1); // verdict: proved
    cublasSscal(h, 33, &one, matrix(count, 1), 1); // expect: out-of-bounds
}

// In a float 0.7 is a little less than in a double, and the product is rounded to a float again.
void rounded_as_floats(void)
{
    float share = 0.7f;
    int count = (int)(share * 10);
    cublasSscal(new_handle(), 7, &one, matrix(count, 1), 1); // verdict: proved
}

void rounded_up(int n)
{
    int padded = (int)ceil(n / 32.0) * 32;
    cublasSscal(new_handle(), n, &one, matrix(padded, 1), 1); // verdict: proved
}

void rounded_up_as_a_float(int n)
{
    float tiles = ceilf((float)n / 16);
    cublasSscal(new_handle(), n, &one, matrix((int)tiles, 16), 1); // verdict: proved
}

// The division is one of integers, so `ceil` has nothing left to round.
void rounded_too_late(int n)
{
    int padded = (int)ceil(n / 32) * 32;
    cublasSscal(new_handle(), n, &one, matrix(padded, 1), 1); // expect: out-of-bounds
}

void a_share(int n)
{
    cublasHandle_t h = new_handle();
    float *all = matrix(n, 1);
    int training = (int)(0.8 * n);
    cublasSscal(h, training, &one, all, 1);                // verdict: proved
    cublasSscal(h, n - training, &one, all + training, 1); // verdict: proved
}

void more_than_all(int n)
{
    cublasSscal(new_handle(), (int)(1.5 * n), &one, matrix(n, 1), 1); // verdict: undecided
}

void one_of_two(int n, int is_large)
{
    double scaled = n;
    if (is_large)
        scaled = 2.0 * n;
    cublasSscal(new_handle(), (int)scaled, &one, matrix(n, 1), 1); // verdict: undecided
}

void a_share_may_be_empty(int n)
{
    cublasSscal(new_handle(), 1, &one, matrix((int)(0.1 * n), 1), 1); // verdict: undecided
}
