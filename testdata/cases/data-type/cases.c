#include "../cases.h"

#define PRODUCT(h, alpha, a, in, beta, c, out, compute) cublasGemmEx(h, N, N, 4, 4, 4, alpha, a, in, 4, a, in, 4, beta, c, out, 4, compute, CUBLAS_GEMM_DEFAULT)

void float_scalars_for_doubles(cublasHandle_t h, const double *a, double *c)
{
    PRODUCT(h, &one, a, CUDA_R_64F, &zero, c, CUDA_R_64F, CUBLAS_COMPUTE_64F); // expect: data-type "reads it as double"
}

void floats_called_halves(cublasHandle_t h, const float *a, float *c)
{
    PRODUCT(h, &one, a, CUDA_R_16F, &zero, c, CUDA_R_32F, CUBLAS_COMPUTE_32F); // expect: data-type
}

void no_such_combination(cublasHandle_t h, const void *a, void *c)
{
    PRODUCT(h, &one, a, CUDA_R_32F, &zero, c, CUDA_R_16F, CUBLAS_COMPUTE_32F); // expect: data-type "does not support"
}

void an_integer_one(cublasHandle_t h, const float *a, float *c)
{
    int alpha = 1;
    PRODUCT(h, &alpha, a, CUDA_R_32F, &zero, c, CUDA_R_32F, CUBLAS_COMPUTE_32F); // expect: data-type
}

void cast_to_please_the_compiler(cublasHandle_t h, const float *numbers)
{
    double two = 2;
    cublasDscal(h, 4, &two, (double *)upload(numbers, 8), 1); // expect: data-type
}

void halves_in_shorts(cublasHandle_t h, const unsigned short *a, unsigned short *c)
{
    unsigned short alpha = 0x3c00, beta = 0;
    PRODUCT(h, &alpha, a, CUDA_R_16F, &beta, c, CUDA_R_16F, CUBLAS_COMPUTE_16F);
}

void one_flag_for_all(cublasHandle_t h, const void *a, void *c, int is_wide)
{
    double wide_one = 1, wide_zero = 0;
    cudaDataType type = is_wide ? CUDA_R_64F : CUDA_R_32F;
    const void *alpha = &one, *beta = &zero;
    if (is_wide)
        alpha = &wide_one, beta = &wide_zero;
    PRODUCT(h, alpha, a, type, beta, c, type, is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F);
}

void scalars_in_a_union(cublasHandle_t h, const void *a, void *c, int is_wide)
{
    union { float narrow; double wide; } alpha, beta = {.wide = 0};
    if (is_wide)
        alpha.wide = 1;
    else
        alpha.narrow = 1;
    cudaDataType type = is_wide ? CUDA_R_64F : CUDA_R_32F;
    PRODUCT(h, &alpha, a, type, &beta, c, type, is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F);
}

void a_workspace_of_another_type(cublasHandle_t h, const double *x)
{
    cublasDcopy(h, 4, x, 1, (double *)matrix(8, 1), 1);
}

void complex_numbers_as_pairs(cublasHandle_t h, cuComplex *z)
{
    cublasSscal(h, 8, &one, (float *)z, 1);
}

void a_complex_scalar_as_two_floats(cublasHandle_t h, const cuComplex *a, cuComplex *c)
{
    float alpha[2] = {1, 0}, beta[2] = {0, 0};
    PRODUCT(h, alpha, a, CUDA_C_32F, beta, c, CUDA_C_32F, CUBLAS_COMPUTE_32F);
}

void types_left_to_the_caller(cublasHandle_t h, const void *a, void *c, cudaDataType type)
{
    PRODUCT(h, &one, a, type, &zero, c, type, CUBLAS_COMPUTE_32F); // verdict: conditional
}

void rows_allocated_one_by_one(float **rows, float *device)
{
    cublasSetMatrix(4, 4, sizeof(float), rows, 4, device, 4); // expect: data-type "one piece"
}

void a_table_copied_as_a_vector(float **host, float **device)
{
    cublasSetVector(4, sizeof *host, host, 1, device, 1);
}

void an_ampersand_too_many(cublasHandle_t h, float *x)
{
    const float *alpha = &one;
    cublasScalEx(h, 8, alpha, CUDA_R_32F, x, CUDA_R_32F, 1, CUDA_R_32F);
    cublasScalEx(h, 8, &alpha, CUDA_R_32F, x, CUDA_R_32F, 1, CUDA_R_32F); // expect: data-type "another pointer"
}

void doubles_by_the_size_of_a_float(const double *host, int n)
{
    double *x;
    cudaMalloc((void **)&x, n * sizeof *x);
    cublasSetVector(n, sizeof(double), host, 1, x, 1);
    cublasSetVector(2 * n, sizeof(float), host, 1, x, 1);
    cublasSetVector(n, sizeof(float), host, 1, x, 1); // expect: data-type "only a part"
}

void the_entry_and_its_address(cublasHandle_t h, void **table, int i)
{
    cublasSscal(h, 8, &one, (float *)table[i], 1);
    cublasSscal(h, 8, &one, (float *)&table[i], 1); // expect: data-type "another pointer"
}

void floats_behind_a_pointer_to_double(cublasHandle_t h, const float *numbers, float *c)
{
    float host[16];
    for (int i = 0; i < 16; i++)
        host[i] = numbers[i];
    double *a;
    cudaMalloc((void **)&a, sizeof host);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    PRODUCT(h, &one, a, CUDA_R_32F, &zero, c, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}

void element_sizes_for_unknown_buffers(int m, int n, const double *host, double *device)
{
    cublasSetMatrix(m, n, sizeof(float), host, m, device, m); // expect: data-type "only a part"
    cublasSetVector(2 * n, sizeof(float), host, 1, device, 1);
    cublasSetVector(n, 1, host, 1, device, 1);
}
