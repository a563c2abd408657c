// The kernels of a function that is not followed write only what the device can reach.
#include "../cases.h"

struct Model {
    float *x;
    int *count;
    int n;
};

__global__ void twice(float *x)
{
    float4 four = ((float4 *)x)[threadIdx.x];
    four.x *= 2;
    ((float4 *)x)[threadIdx.x] = four;
}

__global__ void rebuild(Model *model)
{
    Model larger = *model;
    larger.n = 16;
    *model = larger;
}

static void double_all(Model *model)
{
    TOO_LONG_TO_FOLLOW
    twice<<<1, 2>>>(model->x);
}

static void double_all_on(cudaStream_t stream, Model *model)
{
    TOO_LONG_TO_FOLLOW
    twice<<<1, 2, 0, stream>>>(model->x);
}

static void rebuild_all(Model *model)
{
    TOO_LONG_TO_FOLLOW
    rebuild<<<1, 1>>>(model);
}

void the_host_keeps_its_sizes()
{
    Model model = {matrix(8, 1), nullptr, 8};
    new_stream(cudaStreamNonBlocking);
    double_all(&model);
    cublasSscal(new_handle(), model.n, &one, model.x, 1);     // verdict: proved
    cublasSscal(new_handle(), model.n + 1, &one, model.x, 1); // expect: out-of-bounds
}

void work_on_another_stream()
{
    Model model = {matrix(8, 1), nullptr, 8};
    double_all_on(new_stream(cudaStreamNonBlocking), &model);
    cublasSscal(new_handle(), model.n, &one, model.x, 1); // verdict: undecided
}

void a_call_on_another_stream()
{
    Model model = {matrix(8, 1), nullptr, 8};
    cublasHandle_t h = new_handle();
    cublasSetStream(h, new_stream(cudaStreamNonBlocking));
    cudaDeviceSynchronize();
    double_all(&model);
    cublasSscal(h, model.n, &one, model.x, 1); // verdict: undecided
}

void managed_memory_may_change()
{
    Model *model;
    cudaMallocManaged(&model, sizeof *model);
    *model = {matrix(8, 1), nullptr, 8};
    rebuild_all(model);
    cudaDeviceSynchronize();
    cublasSscal(new_handle(), model->n, &one, model->x, 1); // verdict: undecided
}
