#include "../solver.h"

#define SIZED(query, ...)                                                                          \
    cusolverDnHandle_t s = new_solver();                                                           \
    int lwork, *info = ints(1);                                                                    \
    query(s, __VA_ARGS__, &lwork);                                                                 \
    float *work = unwritten(lwork, 1)

void svd_by_job(void)
{
    float *a = matrix(50, 6), *values = unwritten(6, 1), *thin = unwritten(50, 6);
    float *full = unwritten(50, 50), *vt = unwritten(6, 6);
    SIZED(cusolverDnSgesvd_bufferSize, 50, 6);
    cusolverDnSgesvd(s, 'S', 'A', 50, 6, a, 50, values, thin, 50, vt, 6, work, lwork, NULL, info); // verdict: proved
    cusolverDnSgesvd(s, 'A', 'S', 50, 6, a, 50, values, full, 50, vt, 6, work, lwork, NULL, info); // verdict: proved
    cusolverDnSgesvd(s, 'N', 'N', 50, 6, a, 50, values, NULL, 50, NULL, 6, work, lwork, NULL, info); // verdict: proved
    cusolverDnSgesvd(s, 'A', 'A', 50, 6, a, 50, values, thin, 50, vt, 6, work, lwork, NULL, info); // expect: out-of-bounds
    cusolverDnSgesvd(s, 'V', 'A', 50, 6, a, 50, values, full, 50, vt, 6, work, lwork, NULL, info); // expect: invalid-argument
    cusolverDnSgesvd(s, 'S', 'N', 50, 6, a, 50, values, NULL, 50, NULL, 6, work, lwork, NULL, info); // expect: lifetime
}

void svd_with_the_job_of_a_caller(char job)
{
    float *a = matrix(50, 6), *u = unwritten(50, job == 'A' ? 50 : 6);
    SIZED(cusolverDnSgesvd_bufferSize, 50, 6);
    cusolverDnSgesvd(s, job, 'N', 50, 6, a, 50, unwritten(6, 1), u, 50, NULL, 6, work, lwork, NULL, info); // verdict: conditional
}

void svd_of_a_wide_matrix(void)
{
    SIZED(cusolverDnSgesvd_bufferSize, 6, 50);
    cusolverDnSgesvd(s, 'N', 'N', 6, 50, matrix(6, 50), 6, unwritten(6, 1), NULL, 6, NULL, 50, work, lwork, NULL, info); // expect: invalid-argument "at least n"
}

void jacobi_svd(void)
{
    cusolverDnHandle_t s = new_solver();
    gesvdjInfo_t params;
    cusolverDnCreateGesvdjInfo(&params);
    float *a = matrix(6, 50), *values = unwritten(6, 1), *u = unwritten(6, 6), *v = unwritten(50, 6);
    int thin, full, *info = ints(1);
    cusolverDnSgesvdj_bufferSize(s, VECTORS, 1, 6, 50, a, 6, values, u, 6, v, 50, &thin, params);
    cusolverDnSgesvdj_bufferSize(s, VECTORS, 0, 6, 50, a, 6, values, u, 6, v, 50, &full, params);
    cusolverDnSgesvdj(s, VECTORS, 1, 6, 50, a, 6, values, u, 6, v, 50, unwritten(thin, 1), thin, info, params); // verdict: proved
    cusolverDnSgesvdj(s, VECTORS, 0, 6, 50, a, 6, values, u, 6, v, 50, unwritten(full, 1), full, info, params); // expect: out-of-bounds
    cusolverDnDestroyGesvdjInfo(params);
    cusolverDnSgesvdj(s, VECTORS, 1, 6, 50, a, 6, values, u, 6, v, 50, unwritten(thin, 1), thin, info, params); // expect: handle
}

void a_batch_of_eigenproblems(int count)
{
    cusolverDnHandle_t s = new_solver();
    syevjInfo_t params;
    cusolverDnCreateSyevjInfo(&params);
    float *a = matrix(25, count), *w = unwritten(5, count);
    int lwork;
    cusolverDnSsyevjBatched_bufferSize(s, VECTORS, UPPER, 5, a, 5, w, &lwork, params, count);
    float *work = unwritten(lwork, 1);
    cusolverDnSsyevjBatched(s, VECTORS, UPPER, 5, a, 5, w, work, lwork, ints(count), params, count); // verdict: proved
    cusolverDnSsyevjBatched(s, VECTORS, UPPER, 5, a, 5, w, work, lwork, ints(1), params, count); // expect: out-of-bounds "info"
}

void pivots_and_info(int n, int nrhs)
{
    float *a = matrix(n, n), *b = matrix(n, nrhs);
    int *pivots = ints(n), *host_pivots = malloc(n * sizeof(int)), status;
    SIZED(cusolverDnSgetrf_bufferSize, n, n, a, n);
    cusolverDnSgetrf(s, n, n, a, n, work, pivots, info);       // verdict: proved
    cusolverDnSgetrs(s, N, n, nrhs, a, n, pivots, b, n, info); // verdict: proved
    cusolverDnSgetrs(s, T, n, nrhs, a, n, NULL, b, n, info);   // verdict: proved
    cusolverDnSgetrs(s, N, n, nrhs, a, n, pivots, b, nrhs, info); // expect: leading-dimension
    cusolverDnSgetrs(s, N, n, nrhs, a, n, pivots, b, n, &status); // expect: host-pointer
    cusolverDnSgetrf(s, n, n, a, n, work, host_pivots, info);     // expect: host-pointer
    cusolverDnSgetrs(s, N, n, nrhs, a, n, ints(n), b, n, info);   // expect: uninitialized "never been written"
}

void pivots_of_64_bits(void)
{
    cusolverDnHandle_t s = new_solver();
    const cudaDataType type = CUDA_R_32F;
    float *a = matrix(40, 40);
    size_t device, host;
    cusolverDnXgetrf_bufferSize(s, NULL, 40, 40, type, a, 40, type, &device, &host);
    void *there = bytes(device), *here = malloc(host);
    cusolverDnXgetrf(s, NULL, 40, 40, type, a, 40, bytes(40 * 8), type, there, device, here, host, ints(1)); // verdict: proved
    cusolverDnXgetrf(s, NULL, 40, 40, type, a, 40, (int64_t *)ints(40), type, there, device, here, host, ints(1)); // expect: out-of-bounds
}

void types_of_a_generic_routine(void)
{
    cusolverDnHandle_t s = new_solver();
    float *a = matrix(20, 20), *b = matrix(20, 2);
    cusolverDnXpotrs(s, NULL, LOWER, 10, 1, CUDA_R_32F, a, 10, CUDA_R_32F, b, 10, ints(1)); // verdict: proved
    cusolverDnXpotrs(s, NULL, LOWER, 10, 1, CUDA_R_64F, a, 10, CUDA_R_64F, b, 10, ints(1)); // expect: data-type
}

void reflectors_by_side(void)
{
    float *a = matrix(30, 7), *tau = matrix(7, 1), *c = matrix(30, 4);
    SIZED(cusolverDnSormqr_bufferSize, CUBLAS_SIDE_LEFT, T, 30, 4, 7, a, 30, tau, c, 30);
    cusolverDnSormqr(s, CUBLAS_SIDE_LEFT, T, 30, 4, 7, a, 30, tau, c, 30, work, lwork, info); // verdict: proved
    cusolverDnSormqr(s, CUBLAS_SIDE_LEFT, T, 30, 4, 7, a, 30, matrix(4, 1), c, 30, work, lwork, info); // expect: out-of-bounds
}

void a_handle_of_cublas(void)
{
    cusolverDnSpotrs((cusolverDnHandle_t)new_handle(), LOWER, 4, 1, matrix(4, 4), 4, matrix(4, 1), 4, ints(1)); // expect: handle "belongs to cuBLAS"
}

void svd_of_any_tall_matrix(int m, int n)
{
    float *a = matrix(m, n), *values = unwritten(n, 1), *u = unwritten(m, n), *vt = unwritten(n, n);
    SIZED(cusolverDnSgesvd_bufferSize, m, n);
    cusolverDnSgesvd(s, 'S', 'S', m, n, a, m, values, u, m, vt, n, work, lwork, NULL, info); // verdict: conditional
    cusolverDnSgesvd(s, 'A', 'S', m, n, a, m, values, u, m, vt, n, work, lwork, NULL, info); // expect: out-of-bounds "only when m == n"
}

void as_a_gpu_showed(void)
{
    cusolverDnHandle_t s = new_solver();
    cusolverDnSpotrs(s, LOWER, 4, 1, matrix(4, 4), 4, matrix(4, 1), 4, NULL); // verdict: proved

    float *a = matrix(10, 12), *values = unwritten(3, 2), *u = unwritten(8, 6), *v = unwritten(6, 6);
    int lwork, *info = ints(2);
    cusolverDnSgesvdaStridedBatched_bufferSize(s, VECTORS, 3, 8, 6, a, 10, 60, values, 3, u, 8, 24, v, 6, 18, &lwork, 2);
    float *work = unwritten(lwork, 1);
    cusolverDnSgesvdaStridedBatched(s, VECTORS, 3, 8, 6, a, 10, 60, values, 3, u, 8, 24, v, 6, 18, work, lwork, info, NULL, 2); // verdict: proved
    cusolverDnSgesvdaStridedBatched(s, VECTORS, 3, 8, 6, a, 10, 58, values, 3, u, 8, 24, v, 6, 18, work, lwork, info, NULL, 2); // expect: invalid-argument "lda * n"

    cusolverDnSgesvdaStridedBatched_bufferSize(s, VALUES, 3, 8, 6, a, 10, 60, values, 3, NULL, 8, 24, NULL, 6, 18, &lwork, 2);
    cusolverDnSgesvdaStridedBatched(s, VALUES, 3, 8, 6, a, 10, 60, values, 3, NULL, 8, 24, NULL, 6, 18, unwritten(lwork, 1), lwork, info, NULL, 2); // verdict: undecided
}

// Calls with padded matrices or strides have faulted on a GPU.
void padded_singular_vectors(void)
{
    cusolverDnHandle_t s = new_solver();
    cuComplex *a = (cuComplex *)matrix(16, 6), *u = (cuComplex *)unwritten(16, 3), *v = (cuComplex *)unwritten(14, 3);
    float *values = unwritten(3, 1);
    int lwork, *info = ints(1);
    cusolverDnCgesvdaStridedBatched_bufferSize(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 6, 18, &lwork, 1);
    cusolverDnCgesvdaStridedBatched(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 6, 18, (cuComplex *)unwritten(lwork, 2), lwork, info, NULL, 1); // verdict: proved
    cusolverDnCgesvdaStridedBatched_bufferSize(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 7, 21, &lwork, 1);
    cusolverDnCgesvdaStridedBatched(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 7, 21, (cuComplex *)unwritten(lwork, 2), lwork, info, NULL, 1); // verdict: undecided
    cusolverDnCgesvdaStridedBatched_bufferSize(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 6, 21, &lwork, 1);
    cusolverDnCgesvdaStridedBatched(s, VECTORS, 3, 8, 6, a, 8, 48, values, 3, u, 8, 24, v, 6, 21, (cuComplex *)unwritten(lwork, 2), lwork, info, NULL, 1); // verdict: undecided
}
