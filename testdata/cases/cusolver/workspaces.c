#include "../solver.h"

void as_the_query_says(int n)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(n, n);
    int lwork;
    cusolverDnSpotrf_bufferSize(s, LOWER, n, a, n, &lwork);                 // verdict: proved
    cusolverDnSpotrf(s, LOWER, n, a, n, unwritten(lwork, 1), lwork, ints(1)); // verdict: proved
}

void elements_taken_for_bytes(int n)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(n, n);
    int lwork;
    cusolverDnSpotrf_bufferSize(s, LOWER, n, a, n, &lwork);
    cusolverDnSpotrf(s, LOWER, n, a, n, bytes(lwork), lwork, ints(1)); // expect: out-of-bounds "sizeof"
}

void no_size_is_told(int m, int n)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(m, n);
    int lwork;
    cusolverDnSgetrf_bufferSize(s, m, n, a, m, &lwork);
    cusolverDnSgetrf(s, m, n, a, m, unwritten(lwork, 1), ints(n), ints(1)); // verdict: proved
    cusolverDnSgetrf(s, m, n, a, m, bytes(lwork), ints(n), ints(1)); // expect: out-of-bounds
    cusolverDnSgetrf(s, m, n, a, m, NULL, ints(n), ints(1));         // expect: lifetime
}

void the_larger_of_two(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(90, 20), *tau = unwritten(20, 1);
    int factor, form, *info = ints(1);
    cusolverDnSgeqrf_bufferSize(s, 90, 20, a, 90, &factor);
    cusolverDnSorgqr_bufferSize(s, 90, 20, 20, a, 90, tau, &form);
    int lwork = factor > form ? factor : form;
    float *work = unwritten(lwork, 1);
    cusolverDnSgeqrf(s, 90, 20, a, 90, tau, work, lwork, info);     // verdict: proved
    cusolverDnSorgqr(s, 90, 20, 20, a, 90, tau, work, lwork, info); // verdict: proved
}

void grown_when_needed(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(90, 20), *tau = unwritten(20, 1);
    int held, lwork, *info = ints(1);
    cusolverDnSgeqrf_bufferSize(s, 90, 20, a, 90, &held);
    float *work = unwritten(held, 1);
    cusolverDnSgeqrf(s, 90, 20, a, 90, tau, work, held, info);
    cusolverDnSorgqr_bufferSize(s, 90, 20, 20, a, 90, tau, &lwork);
    if (lwork > held) {
        cudaFree(work);
        work = unwritten(lwork, 1);
    }
    cusolverDnSorgqr(s, 90, 20, 20, a, 90, tau, work, lwork, info); // verdict: proved
}

void that_of_another_routine(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(90, 20), *tau = unwritten(20, 1);
    int lwork, *info = ints(1);
    cusolverDnSgeqrf_bufferSize(s, 90, 20, a, 90, &lwork);
    float *work = unwritten(lwork, 1);
    cusolverDnSgeqrf(s, 90, 20, a, 90, tau, work, lwork, info);
    cusolverDnSorgqr(s, 90, 20, 20, a, 90, tau, work, lwork, info); // expect: out-of-bounds "not by cusolverDnSorgqr_bufferSize"
    cusolverDnSorgqr_bufferSize(s, 90, 20, 20, a, 90, tau, &lwork);
    cusolverDnSorgqr(s, 90, 20, 20, a, 90, tau, work, lwork, info); // expect: out-of-bounds "by cusolverDnSgeqrf_bufferSize"
}

void for_other_arguments(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(64, 64), *w = unwritten(64, 1);
    int small, values, large, *info = ints(1);
    cusolverDnSsyevd_bufferSize(s, VECTORS, LOWER, 32, a, 64, w, &small);
    cusolverDnSsyevd_bufferSize(s, VALUES, LOWER, 64, a, 64, w, &values);
    cusolverDnSsyevd_bufferSize(s, VECTORS, LOWER, 64, a, 64, w, &large);
    cusolverDnSsyevd(s, VECTORS, LOWER, 64, a, 64, w, unwritten(small, 1), small, info); // expect: out-of-bounds "for n = 32"
    cusolverDnSsyevd(s, VECTORS, LOWER, 64, a, 64, w, unwritten(values, 1), values, info); // expect: out-of-bounds "another jobz"
    cusolverDnSsyevd(s, VECTORS, LOWER, 16, a, 64, w, unwritten(large, 1), large, info); // verdict: undecided
    cusolverDnSsyevd(s, VALUES, LOWER, 64, a, 64, w, unwritten(large, 1), large, info); // verdict: undecided
}

void never_asked(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(8, 8), *work = unwritten(4096, 1);
    int unset;
    cusolverDnSpotrf(s, LOWER, 8, a, 8, work, 4096, ints(1));  // verdict: undecided
    cusolverDnSpotrf(s, LOWER, 8, a, 8, work, -1, ints(1));    // expect: out-of-bounds "less than"
    cusolverDnSpotrf(s, LOWER, 8, a, 8, work, unset, ints(1)); // expect: invalid-argument
}

void allocated_before_the_query(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(8, 8);
    int lwork = 0;
    float *work = unwritten(lwork, 1);
    cusolverDnSpotrf_bufferSize(s, LOWER, 8, a, 8, &lwork);
    cusolverDnSpotrf(s, LOWER, 8, a, 8, work, lwork, ints(1)); // expect: out-of-bounds
}

void asked_in_each_round(void)
{
    cusolverDnHandle_t s = new_solver();
    int *info = ints(1);
    for (int n = 10; n <= 1000; n += 10) {
        float *a = matrix(n, n);
        int lwork;
        cusolverDnSpotrf_bufferSize(s, LOWER, n, a, n, &lwork);
        float *work = unwritten(lwork, 1);
        cusolverDnSpotrf(s, LOWER, n, a, n, work, lwork, info); // verdict: proved
        cudaFree(work);
        cudaFree(a);
    }
}

void asked_once_for_growing_sizes(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(1000, 1000), *work = NULL;
    int lwork = 0, *info = ints(1);
    for (int n = 10; n <= 1000; n += 10) {
        if (!work) {
            cusolverDnSpotrf_bufferSize(s, LOWER, n, a, 1000, &lwork);
            work = unwritten(lwork, 1);
        }
        cusolverDnSpotrf(s, LOWER, n, a, 1000, work, lwork, info); // expect: out-of-bounds "sized for n = 10"
    }
}

void from_the_caller(cusolverDnHandle_t s, int n, float *a, float *work, int lwork, int *info)
{
    cusolverDnSpotrf(s, LOWER, n, a, n, work, lwork, info); // verdict: conditional
}

void on_both_sides(int64_t n)
{
    cusolverDnHandle_t s = new_solver();
    const cudaDataType type = CUDA_R_32F;
    float *a = matrix(n, n);
    size_t device, host;
    int *info = ints(1);
    cusolverDnXpotrf_bufferSize(s, NULL, LOWER, n, type, a, n, type, &device, &host);
    void *there = bytes(device), *here = host ? malloc(host) : NULL;
    cusolverDnXpotrf(s, NULL, LOWER, n, type, a, n, type, there, device, here, host, info); // verdict: proved
    cusolverDnXpotrf(s, NULL, LOWER, n, type, a, n, type, there, device, NULL, 0, info); // verdict: undecided
    cusolverDnXpotrf(s, NULL, LOWER, n, type, a, n, type, there, device, bytes(host), host, info); // expect: host-pointer
    cusolverDnXpotrf(s, NULL, LOWER, n, type, a, n, type, bytes(host), host, malloc(device), device, info); // expect: out-of-bounds "workspaceInBytesOnHost"
}

void the_answer_goes_to_the_host(void)
{
    cusolverDnSgesvd_bufferSize(new_solver(), 9, 4, ints(1)); // expect: host-pointer
}

void a_query_leaves_its_arguments_to_the_routine(void)
{
    int lwork;
    cusolverDnSgetrf_bufferSize(new_solver(), 9, 4, NULL, 9, &lwork); // verdict: proved
    cusolverDnSgetrf_bufferSize(new_solver(), 9, 4, NULL, 4, &lwork); // verdict: undecided
}

void sizes_the_other_way_round(int m, int n)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(m, n);
    int lwork;
    cusolverDnSgetrf_bufferSize(s, n, m, a, n, &lwork);
    cusolverDnSgetrf(s, m, n, a, m, unwritten(lwork, 1), NULL, ints(1)); // expect: out-of-bounds "the other way round"
}

void the_answer_taken_for_bytes(int n)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(n, n);
    int lwork;
    cusolverDnSpotrf_bufferSize(s, LOWER, n, a, n, &lwork);
    cusolverDnSpotrf(s, LOWER, n, a, n, bytes(lwork), lwork / sizeof(float), ints(1)); // expect: out-of-bounds "less than"
}
