// Squares a batch of small matrices.
// Fault: the matrices are on the device, but the list of the results' addresses is not.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <vector>

int main()
{
    const int n = 4, count = 3;
    std::vector<double *> inputs(count), squares(count);
    for (int i = 0; i < count; i++) {
        cudaMalloc((void **)&inputs[i], n * n * sizeof(double));
        cudaMalloc((void **)&squares[i], n * n * sizeof(double));
        cudaMemset(inputs[i], 0, n * n * sizeof(double));
    }
    double **d_inputs;
    cudaMalloc((void **)&d_inputs, count * sizeof(double *));
    cudaMemcpy(d_inputs, inputs.data(), count * sizeof(double *), cudaMemcpyHostToDevice);

    cublasHandle_t handle;
    cublasCreate(&handle);
    const double one = 1, zero = 0;
    cublasDgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, d_inputs, n, d_inputs, n,
                       &zero, squares.data(), n, count);
    bool failed = cudaDeviceSynchronize() != cudaSuccess;
    cublasDestroy(handle);
    return failed;
}
