#include "../cases.h"

#include <gtest/gtest.h>

static void scale(cublasHandle_t h, int n, float *x)
{
    const float two = 2;
    cublasSscal(h, n, &two, x, 1);
}

class Blas : public ::testing::Test {
  protected:
    void SetUp() override { cublasCreate(&h); }
    void TearDown() override { cublasDestroy(h); }
    cublasHandle_t h;
    const float one = 1;
};

TEST(Plain, overruns)
{
    cublasHandle_t h;
    float *x, one = 1;
    ASSERT_EQ(cublasCreate(&h), CUBLAS_STATUS_SUCCESS) << "no handle";
    cudaMalloc(&x, 8 * sizeof *x);
    cudaMemset(x, 0, 8 * sizeof *x);
    EXPECT_EQ(cublasSscal(h, 9, &one, x, 1), CUBLAS_STATUS_SUCCESS); // expect: out-of-bounds
    cublasDestroy(h);
}

TEST(Plain, leaves_early)
{
    cublasHandle_t h;
    float *x, one = 1;
    ASSERT_EQ(cublasCreate(&h), CUBLAS_STATUS_SUCCESS);
    int n = atoi(getenv("N"));
    ASSERT_GT(n, 0);
    ASSERT_LE(n, 8);
    ASSERT_EQ(cudaMalloc(&x, 8 * sizeof *x), cudaSuccess);
    cudaMemset(x, 0, 8 * sizeof *x);
    EXPECT_NO_THROW(cublasSscal(h, n, &one, x, 1)); // verdict: proved
    cublasDestroy(h);
}

TEST_F(Blas, dies_in_another_process)
{
    float *x;
    cudaMalloc(&x, 8 * sizeof *x);
    cudaMemset(x, 0, 8 * sizeof *x);
    EXPECT_DEATH({ cudaFree(x); abort(); }, "");
    cublasSscal(h, 8, &one, x, 1);
}

struct Sized : Blas, testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Small, Sized, testing::Values(1, 2));

TEST_P(Sized, takes_a_parameter)
{
    float *x;
    const int n = GetParam();
    cudaMalloc(&x, n * sizeof *x);
    cudaMemset(x, 0, n * sizeof *x);
    cublasSscal(h, n, &one, x, 1);
}

namespace typed {
template <class T> struct Typed : Blas {};
using Elements = testing::Types<float, short>;
TYPED_TEST_SUITE(Typed, Elements);

TYPED_TEST(Typed, is_run_for_each_type)
{
    float *x;
    cudaMalloc(&x, 8 * sizeof(TypeParam));
    cudaMemset(x, 0, 8 * sizeof(TypeParam));
    scale(this->h, 8, x); // expect: out-of-bounds "holds 4 floats"
}
}
