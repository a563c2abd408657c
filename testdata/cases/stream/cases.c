#include "../cases.h"

static float *send(const float *host, cudaStream_t stream)
{
    float *x = matrix(8, 1);
    cudaMemcpyAsync(x, host, 32, cudaMemcpyHostToDevice, stream);
    return x;
}

void input_still_on_its_way(const float *host)
{
    cublasHandle_t h = new_handle();
    cublasSscal(h, 8, &one, send(host, new_stream(cudaStreamNonBlocking)), 1); // expect: stream
}

void result_fetched_too_soon(float *x, float *host)
{
    cublasHandle_t h = new_handle();
    cublasSetStream(h, new_stream(cudaStreamNonBlocking));
    cublasSscal(h, 8, &one, x, 1); // expect: stream "before the call"
    cudaMemcpyAsync(host, x, 32, cudaMemcpyDeviceToHost, new_stream(cudaStreamNonBlocking));
}

void the_same_stream(const float *host)
{
    cublasHandle_t h = new_handle();
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cublasSetStream(h, stream);
    cublasSscal(h, 8, &one, send(host, stream), 1);
}

void a_blocking_stream(const float *host)
{
    cublasSscal(new_handle(), 8, &one, send(host, new_stream(cudaStreamDefault)), 1);
}

void joined_by_an_event(const float *host, cudaEvent_t event)
{
    cublasHandle_t h = new_handle();
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    float *x = send(host, stream);
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(0, event, 0);
    cublasSscal(h, 8, &one, x, 1);
}

void a_handle_from_outside(cublasHandle_t h, const float *host)
{
    cublasSscal(h, 8, &one, send(host, new_stream(cudaStreamNonBlocking)), 1);
}

void waits_for_one_of_two(cublasHandle_t h, const float *host)
{
    cudaStream_t copies, work;
    cudaStreamCreateWithFlags(&copies, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
    cublasSetStream(h, work);
    float *x = matrix(8, 1), *y = matrix(8, 1);
    cudaMemcpyAsync(x, host, 32, cudaMemcpyHostToDevice, copies);
    cudaStreamSynchronize(copies);
    cublasSscal(h, 8, &one, x, 1);
    cudaMemcpyAsync(y, host, 32, cudaMemcpyHostToDevice, copies);
    cudaStreamSynchronize(work);
    cublasSscal(h, 8, &one, y, 1); // expect: stream
}

void a_result_on_the_host_is_a_wait(float *x, float *host)
{
    cublasHandle_t h = new_handle();
    cudaStream_t copies;
    cudaStreamCreateWithFlags(&copies, cudaStreamNonBlocking);
    float norm;
    cublasSscal(h, 8, &one, x, 1);
    cublasSnrm2(h, 8, x, 1, &norm);
    cudaMemcpyAsync(host, x, 32, cudaMemcpyDeviceToHost, copies);
}

void an_event_that_nothing_waits_for(const float *host, cudaEvent_t done, int rounds)
{
    cublasHandle_t h = new_handle();
    cudaStream_t copies;
    cudaStreamCreateWithFlags(&copies, cudaStreamNonBlocking);
    float *x = matrix(8, 1), *y = matrix(8, 1);
    cudaMemcpyAsync(x, host, 32, cudaMemcpyHostToDevice, copies);
    for (int i = 0; i < rounds; i++)
        cudaStreamSynchronize(copies);
    cublasSscal(h, 8, &one, x, 1);
    cudaMemcpyAsync(y, host, 32, cudaMemcpyHostToDevice, copies);
    cudaEventRecord(done, copies);
    cublasSscal(h, 8, &one, y, 1); // expect: stream
}

static float *managed(size_t count)
{
    float *p;
    cudaMallocManaged((void **)&p, count * sizeof *p, cudaMemAttachGlobal);
    for (size_t i = 0; i < count; i++)
        p[i] = 1;
    return p;
}

float host_reads_too_soon(void)
{
    float *x = managed(8);
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: stream "the host reads"
    return x[3];
}

void host_overwrites_an_input(void)
{
    float *x = managed(8), *y = managed(8);
    cublasScopy(new_handle(), 8, x, 1, y, 1); // expect: stream "the host writes"
    for (int i = 0; i < 8; i++)
        x[i] = 2;
}

float host_waits_first(void)
{
    float *x = managed(8);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
    cudaDeviceSynchronize();
    return x[3];
}

float host_reads_an_input_or_another_part(void)
{
    float *x = managed(8), *y = managed(16);
    cublasScopy(new_handle(), 8, x, 1, y, 1); // verdict: proved
    return x[3] + y[12];
}

float a_result_for_the_host_is_waited_for(void)
{
    float *x = managed(8), *norm = managed(1);
    cublasSnrm2(new_handle(), 8, x, 1, norm); // verdict: proved
    x[0] = 0;
    return *norm;
}

void host_refills_in_the_next_iteration(int steps)
{
    cublasHandle_t h = new_handle();
    float *x = managed(8), *y = managed(8);
    for (int step = 0; step < steps; step++) {
        x[0] = step;
        cublasSaxpy(h, 8, &one, x, 1, y, 1); // verdict: undecided
    }
}

void host_waits_before_it_refills(int steps)
{
    cublasHandle_t h = new_handle();
    float *x = managed(8), *y = managed(8);
    for (int step = 0; step < steps; step++) {
        cudaDeviceSynchronize();
        x[0] = step;
        cublasSaxpy(h, 8, &one, x, 1, y, 1); // verdict: proved
    }
}

static void start_other_work(void)
{
    TOO_LONG_TO_FOLLOW
    cudaMemsetAsync(unwritten(8, 1), 0, 32, new_stream(cudaStreamNonBlocking));
}

void allocated_after_unseen_work(void)
{
    start_other_work();
    cublasSscal(new_handle(), 8, &one, matrix(8, 1), 1); // verdict: proved
}
