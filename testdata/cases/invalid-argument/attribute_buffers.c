// An attribute that is a pointer is set through that pointer's address.
#include "../cases.h"

#include <cublasLt.h>

#define SET_BIAS(from) cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, from, sizeof(void *))

void the_numbers(cublasLtMatmulDesc_t product, const float *bias)
{
    SET_BIAS(bias); // expect: invalid-argument "the address of"
}

void device_memory(cublasLtMatmulDesc_t product)
{
    void *bias = matrix(8, 1);
    SET_BIAS(bias); // expect: invalid-argument
}

void the_address(cublasLtMatmulDesc_t product, const float *bias)
{
    SET_BIAS(&bias);
    SET_BIAS((const float *)&bias);
}

void an_entry_of_a_table(cublasLtMatmulDesc_t product, float **biases, int i)
{
    SET_BIAS(biases + i);
}

void not_known(cublasLtMatmulDesc_t product, const void *bias)
{
    SET_BIAS(bias);
}

void a_product(cublasLtHandle_t lt, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t square, const float *a, float *c, const float *bias)
{
    the_address(product, bias);
    cublasLtMatmul(lt, product, &one, a, square, a, square, &zero, c, square, c, square, NULL, NULL, 0, 0);
}
