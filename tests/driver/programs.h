// Small programs for the driver's tests. They include nothing, so that they parse at once.
#pragma once

#include "common/list.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

#define GEMM(ldc)                                                                                  \
    "void multiply(cublasHandle_t h, float *a, float *b, float *c)\n"                              \
    "{\n"                                                                                          \
    "    float one = 1;\n"                                                                         \
    "    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 4, 3, 2, &one, a, 4, b, 2, &one, c, " ldc ");\n" \
    "}\n"

#define RIGHT GEMM("4")
#define WRONG GEMM("3")

// A wrapper that is right for some callers, and a caller that passes it an ld.
#define WRAPPER                                                                                    \
    "void wrap(cublasHandle_t h, int m, float *a, float *b, float *c, int ldc)\n"                  \
    "{\n"                                                                                          \
    "    float one = 1;\n"                                                                         \
    "    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, m, 3, 2, &one, a, m, b, 2, &one, c, ldc);\n"     \
    "}\n"
#define CALLER(name, ldc)                                                                          \
    "void wrap(void *h, int m, float *a, float *b, float *c, int ldc);\n"                          \
    "void " name "(void *h, float *a, float *b, float *c) { wrap(h, 4, a, b, c, " ldc "); }\n"

#define expect_status(outcome, expected)                                                           \
    cr_expect_eq((outcome).status, expected, "status %d:\n%s%s", (outcome).status, (outcome).out,  \
                 (outcome).err)
