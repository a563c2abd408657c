// Captured work runs where and when its graph is launched; a pool's blocks are ordered by streams.
#include "../cases.h"

typedef struct {
    cublasHandle_t handle;
    cudaStream_t own, other;
    float *x;
} Setup;

static Setup set_up(void)
{
    Setup s = {new_handle(), new_stream(cudaStreamNonBlocking), new_stream(cudaStreamNonBlocking),
               matrix(8, 1)};
    cublasSetStream(s.handle, s.own);
    cudaDeviceSynchronize();
    return s;
}

static cudaGraphExec_t end_capture(cudaStream_t stream)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    return executable;
}

void launched_in_order(void)
{
    Setup s = set_up();
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cublasSscal(s.handle, 8, &one, s.x, 1); // verdict: proved
    cudaGraphLaunch(end_capture(s.own), s.own);
    cublasSscal(s.handle, 8, &one, s.x, 1); // verdict: proved
    cudaDeviceSynchronize();
    cudaFree(s.x);
}

void launched_elsewhere_and_awaited(void)
{
    Setup s = set_up();
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cublasSscal(s.handle, 8, &one, s.x, 1); // verdict: proved
    cudaGraphLaunch(end_capture(s.own), s.other);
    cudaStreamSynchronize(s.other);
    cublasSscal(s.handle, 8, &one, s.x, 1); // verdict: proved
}

void launched_elsewhere(void)
{
    Setup s = set_up();
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(s.x, s.x + 4, 4 * sizeof(float), cudaMemcpyDeviceToDevice, s.own);
    cudaGraphLaunch(end_capture(s.own), s.other);
    cublasSscal(s.handle, 8, &one, s.x, 1); // expect: stream
}

void freed_before_the_launch(void)
{
    Setup s = set_up();
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cublasSscal(s.handle, 8, &one, s.x, 1); // expect: lifetime
    cudaGraphExec_t graph = end_capture(s.own);
    cudaFree(s.x);
    cudaGraphLaunch(graph, s.own);
}

void results_in_a_capture(void)
{
    Setup s = set_up();
    float result, a = 3, b = 4, cosine, sine;
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cublasSrotg(s.handle, &a, &b, &cosine, &sine);     // verdict: proved
    cublasSdot(s.handle, 0, s.x, 1, s.x, 1, &result);  // verdict: proved
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result);  // expect: pointer-mode
    end_capture(s.own);
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result);  // verdict: proved
}

void pooled_on_its_own_stream(void)
{
    Setup s = set_up();
    float *y;
    cudaMallocAsync((void **)&y, 8 * sizeof *y, s.own);
    cublasScopy(s.handle, 8, s.x, 1, y, 1); // verdict: proved
    cudaFreeAsync(y, s.own);
}

void allocated_on_another_stream(void)
{
    Setup s = set_up();
    float *y;
    cudaMallocAsync((void **)&y, 8 * sizeof *y, s.other);
    cublasScopy(s.handle, 8, s.x, 1, y, 1); // expect: stream
}

void freed_on_another_stream(void)
{
    Setup s = set_up();
    float *y;
    cudaMallocAsync((void **)&y, 8 * sizeof *y, s.own);
    cublasScopy(s.handle, 8, s.x, 1, y, 1); // expect: stream
    cudaFreeAsync(y, s.other);
}

void captured_by_choice(int uses_graph)
{
    Setup s = set_up();
    float result;
    if (uses_graph)
        cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cublasSscal(s.handle, 8, &one, s.x, 1);
    if (uses_graph)
        cudaGraphLaunch(end_capture(s.own), s.own);
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result); // verdict: undecided
}

void finish_elsewhere(cudaStream_t stream);

void ended_unseen(void)
{
    Setup s = set_up();
    float result;
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    finish_elsewhere(s.own);
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result); // verdict: undecided
}

static void finish_at_length(cudaStream_t stream)
{
    TOO_LONG_TO_FOLLOW
    end_capture(stream);
}

void ended_in_a_gap(void)
{
    Setup s = set_up();
    float result;
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    finish_at_length(s.own);
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result); // verdict: undecided
}

void captured_once_in_a_loop(int steps)
{
    Setup s = set_up();
    cudaGraphExec_t graph = NULL;
    float result;
    for (int step = 0; step < steps; step++) {
        if (!graph) {
            cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
            cublasSscal(s.handle, 8, &one, s.x, 1);
            graph = end_capture(s.own);
        }
        cudaGraphLaunch(graph, s.own);
        cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result); // verdict: proved
    }
}

void ended_in_a_loop(int steps)
{
    Setup s = set_up();
    float result;
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    for (int step = 0; step < steps; step++)
        if (step == steps - 1)
            end_capture(s.own);
    cublasSdot(s.handle, 8, s.x, 1, s.x, 1, &result); // verdict: undecided
}

void allocated_by_the_graph(void)
{
    Setup s = set_up();
    float *y;
    cudaStreamBeginCapture(s.own, cudaStreamCaptureModeGlobal);
    cudaMallocAsync((void **)&y, 8 * sizeof *y, s.own);
    cublasScopy(s.handle, 8, s.x, 1, y, 1); // verdict: proved
    cudaFreeAsync(y, s.own);
    cudaGraphLaunch(end_capture(s.own), s.own);
}

void beside_the_capture(void)
{
    Setup s = set_up();
    cudaStreamBeginCapture(s.other, cudaStreamCaptureModeRelaxed);
    cublasSscal(s.handle, 8, &one, s.x, 1); // verdict: undecided
    cudaGraphExec_t graph = end_capture(s.other);
    cudaStreamSynchronize(s.own);
    cudaFree(s.x);
    cudaGraphLaunch(graph, s.other);
}
