// Work that comes after a call: the host's, and that of the next iteration or after the loop.
#include "../cases.h"

#include <stdio.h>

static float *managed(int n)
{
    float *p;
    cudaMallocManaged((void **)&p, n * sizeof *p, cudaMemAttachGlobal);
    for (int i = 0; i < n; i++)
        p[i] = 1;
    return p;
}

static float *pinned(int n)
{
    float *p;
    cudaMallocHost((void **)&p, n * sizeof *p);
    for (int i = 0; i < n; i++)
        p[i] = 1;
    return p;
}

float sink;

void destroying_the_handle_waits(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: proved
    cublasDestroy(h);
    sink = y[0];
}

void setting_pinned_memory_blocks(void)
{
    cublasHandle_t h = new_handle();
    float *y = pinned(8), *z = pinned(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    cudaMemset(z, 0, 32);
    sink = y[0];
}

void a_test_keeps_the_host_to_the_other_half(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(2 * n);
    cublasSscal(h, n, &one, y, 1); // verdict: undecided
    for (int i = 0; i < 2 * n; i++)
        if (i >= n)
            y[i] = 0;
}

void the_host_writes_the_other_half(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(2 * n);
    cublasSscal(h, n, &one, y, 1); // verdict: proved
    for (int i = 0; i < n; i++)
        y[n + i] = 0;
}

void a_copy_reaches_the_result(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(16), o[16];
    cublasSscal(h, 8, &one, y + 8, 1); // expect: stream
    memcpy(o, y, 64);
}

void the_host_clears_the_operand(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(16);
    cublasSscal(h, 8, &one, y, 1); // expect: stream
    memset(y, 0, 64);
}

void a_library_reads_the_result(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    fwrite(y, 4, 8, stdout);
}

void each_iteration_waits_for_another_stream(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cudaStream_t s = new_stream(cudaStreamNonBlocking), o = new_stream(cudaStreamNonBlocking);
    cublasSetStream(h, s);
    for (int i = 0; i < n; i++) {
        cudaStreamSynchronize(o);
        y[0] = i;
        cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    }
}

void each_iteration_waits_for_the_last(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cudaStream_t s = new_stream(cudaStreamNonBlocking);
    cublasSetStream(h, s);
    for (int i = 0; i < n; i++) {
        cudaStreamSynchronize(s);
        y[0] = i;
        cublasSscal(h, 8, &one, y, 1); // verdict: proved
    }
}

void a_read_after_a_loop_of_calls(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    for (int i = 0; i < n; i++)
        cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    sink = y[0];
}

void the_first_iteration_only_waits(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    for (int i = 0; i < n; i++) {
        if (i > 0)
            sink = y[0];
        cudaDeviceSynchronize();
    }
}

void a_directive_waits(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: undecided
#pragma acc wait
    sink = y[0];
}

void a_compute_region_blocks(void)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    cublasSscal(h, 8, &one, y, 1); // verdict: undecided
#pragma acc parallel loop deviceptr(y)
    for (int i = 0; i < 8; i++)
        y[i] += 1;
    sink = y[0];
}

void each_path_writes_the_other_half(int k)
{
    cublasHandle_t h = new_handle();
    float *y = managed(16);
    cublasSscal(h, 8, &one, y + (k ? 8 : 0), 1); // verdict: undecided
    if (k)
        y[0] = 1;
    else
        y[8] = 1;
}

void a_table_of_managed_buffers(int n)
{
    cublasHandle_t h = new_handle();
    float **y = malloc(n * sizeof(void *));
    for (int i = 0; i < n; i++)
        y[i] = managed(8);
    for (int i = 0; i < n; i++)
        cublasSscal(h, 8, &one, y[i], 1); // verdict: undecided
    sink = y[0][0];
}

void a_copy_after_a_loop_of_calls(int n)
{
    cublasHandle_t h = new_handle();
    float *y = matrix(8, 1), o[8];
    cudaDeviceSynchronize();
    cublasSetStream(h, new_stream(cudaStreamNonBlocking));
    for (int i = 0; i < n; i++)
        cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    cudaMemcpy(o, y, 32, cudaMemcpyDeviceToHost);
}

void an_upload_overtakes_the_last_call(int n, float *src)
{
    cublasHandle_t h = new_handle();
    cudaStream_t a = new_stream(cudaStreamNonBlocking), b = new_stream(cudaStreamNonBlocking);
    float *x = matrix(8, 1);
    cudaDeviceSynchronize();
    cublasSetStream(h, a);
    float *y = matrix(8, 1);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) {
        cudaMemcpyAsync(x, src, 32, cudaMemcpyHostToDevice, b);
        cudaStreamSynchronize(b);
        cublasScopy(h, 8, x, 1, y, 1); // verdict: undecided
    }
    cudaDeviceSynchronize();
}

void events_order_the_uploads(int n, float *src)
{
    cublasHandle_t h = new_handle();
    cudaStream_t a = new_stream(cudaStreamNonBlocking), b = new_stream(cudaStreamNonBlocking);
    cudaEvent_t up, done;
    cudaEventCreate(&up);
    cudaEventCreate(&done);
    float *x = matrix(8, 1), *y = matrix(8, 1);
    cudaDeviceSynchronize();
    cublasSetStream(h, a);
    for (int i = 0; i < n; i++) {
        cudaStreamWaitEvent(b, done, 0);
        cudaMemcpyAsync(x, src, 32, cudaMemcpyHostToDevice, b);
        cudaEventRecord(up, b);
        cudaStreamWaitEvent(a, up, 0);
        cublasScopy(h, 8, x, 1, y, 1); // verdict: proved
        cudaEventRecord(done, a);
    }
    cudaDeviceSynchronize();
}

void either_of_two_calls(int k)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    if (k)
        cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    else
        cublasSscal(h, 4, &one, y, 1); // verdict: undecided
    sink = y[0];
}

void a_write_between_inner_loops(int m, int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    for (int j = 0; j < m; j++) {
        y[0] = j;
        for (int i = 0; i < n; i++)
            cublasSscal(h, 8, &one, y, 1); // verdict: undecided
    }
    cudaDeviceSynchronize();
}

void a_wait_between_inner_loops(int m, int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(8);
    for (int j = 0; j < m; j++) {
        y[0] = j;
        for (int i = 0; i < n; i++)
            cublasSscal(h, 8, &one, y, 1); // verdict: proved
        cudaDeviceSynchronize();
        sink = y[1];
    }
}

void a_loop_reads_the_first_few(int n)
{
    cublasHandle_t h = new_handle();
    float *y = managed(n);
    cublasSscal(h, n, &one, y, 1); // expect: stream
    for (int i = 0; i < n; i++)
        if (i < 10)
            sink += y[i];
}

void a_stream_of_a_table_is_destroyed(int n)
{
    cublasHandle_t h = new_handle();
    cudaStream_t *s = malloc(n * sizeof(void *));
    for (int i = 0; i < n; i++)
        cudaStreamCreate(&s[i]);
    float *x = matrix(8, 1);
    cudaDeviceSynchronize();
    cublasSetStream(h, s[0]);
    cudaStreamDestroy(s[0]);
    cublasSscal(h, 8, &one, x, 1); // expect: stream
}

void a_table_is_filled_on_another_stream(int n, float *src)
{
    cublasHandle_t h = new_handle();
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    float **x = malloc(n * sizeof *x);
    for (int i = 0; i < n; i++) {
        cudaMalloc((void **)&x[i], 32);
        cudaMemcpyAsync(x[i], src, 32, cudaMemcpyHostToDevice, s);
    }
    cublasSscal(h, 8, &one, x[0], 1); // verdict: undecided
}

void a_call_in_the_loop_that_allocates(int n, float *dst)
{
    cublasHandle_t h = new_handle();
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    float **x = malloc(n * sizeof *x);
    cublasSetStream(h, s);
    for (int i = 0; i < n; i++) {
        x[i] = matrix(8, 1);
        cudaDeviceSynchronize();
        cublasSscal(h, 8, &one, x[i], 1); // verdict: undecided
    }
    float out[8];
    cudaMemcpy(out, x[n - 1], 32, cudaMemcpyDeviceToHost);
}
