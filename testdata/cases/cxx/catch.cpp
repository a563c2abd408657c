#include "../cases.h"

#include <catch2/catch.hpp>

TEST_CASE("only one section runs", "[blas]")
{
    cublasHandle_t h;
    float *x, one = 1;
    REQUIRE(cublasCreate(&h) == CUBLAS_STATUS_SUCCESS);
    cudaMalloc(&x, 8 * sizeof *x);
    cudaMemset(x, 0, 8 * sizeof *x);
    SECTION("frees") {
        cudaFree(x);
    }
    SECTION("uses") {
        SECTION("frees too") {
            cudaFree(x);
        }
        SECTION("all") {
            CHECK(cublasSscal(h, 8, &one, x, 1) == CUBLAS_STATUS_SUCCESS); // verdict: proved
        }
        SECTION("more") {
            cublasSscal(h, 9, &one, x, 1); // expect: out-of-bounds
        }
    }
    cublasDestroy(h);
}

struct Fixture {
    cublasHandle_t h;
};

TEST_CASE_METHOD(Fixture, "a requirement ends the test")
{
    float *x, one = 1, norm;
    int n = atoi(getenv("N"));
    INFO("n is " << n);
    REQUIRE((n > 0 && n <= 8));
    cudaMalloc(&x, 8 * sizeof *x);
    cudaMemset(x, 0, 8 * sizeof *x);
    cublasSnrm2(h, n, x, 1, &norm);
    CHECK(norm == Approx(0).margin(1e-6));
}
