#pragma once

#include <cublasLt.h>

static inline cublasLtMatrixLayout_t layout(int rows, int cols)
{
    cublasLtMatrixLayout_t made;
    cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, cols, rows);
    return made;
}

static inline cublasLtMatmulDesc_t product(cublasOperation_t op)
{
    cublasLtMatmulDesc_t made;
    cublasLtMatmulDescCreate(&made, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(made, CUBLASLT_MATMUL_DESC_TRANSA, &op, sizeof op);
    return made;
}
