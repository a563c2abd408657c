// Short tables that are read at an index which is not known.
#include "../cases.h"

#include <omp.h>

void one_handle_for_each_thread()
{
    cublasHandle_t h[4];
    float *x[4];
    for (int d = 0; d < 4; d++) {
        h[d] = new_handle();
        x[d] = matrix(8, 1);
    }
    int mine = omp_get_thread_num();
    cublasSscal(h[mine], 8, &one, x[mine], 1); // verdict: proved
    cublasSscal(h[mine], 9, &one, x[mine], 1); // expect: out-of-bounds
}

void one_entry_is_short()
{
    cublasHandle_t h = new_handle();
    float *x[3] = {matrix(8, 1), matrix(8, 1), matrix(4, 1)};
    cublasSscal(h, 4, &one, x[omp_get_thread_num()], 1); // verdict: proved
    cublasSscal(h, 8, &one, x[omp_get_thread_num()], 1); // verdict: undecided
}

void taking_turns(int steps)
{
    cublasHandle_t h = new_handle();
    float *x[2] = {matrix(8, 1), matrix(6, 1)};
    for (int i = 0; i < steps; i++)
        cublasSgemv(h, N, 6, 6, &one, matrix(6, 6), 6, x[i % 2], 1, &zero, x[(i + 1) % 2], 1); // verdict: proved
    for (int i = 0; i < steps; i++)
        cublasSscal(h, 8, &one, x[i % 2], 1); // expect: out-of-bounds
}

struct Lane {
    cublasHandle_t handle;
    float *x;
    int length;
};

void records(int steps)
{
    Lane lanes[3];
    for (int i = 0; i < 3; i++) {
        lanes[i].handle = new_handle();
        lanes[i].length = 4 + i;
        lanes[i].x = matrix(lanes[i].length, 1);
    }
    for (int step = 0; step < steps; step++) {
        const Lane &lane = lanes[step % 3];
        cublasSscal(lane.handle, lane.length, &one, lane.x, 1);     // verdict: proved
        cublasSscal(lane.handle, lane.length + 1, &one, lane.x, 1); // expect: out-of-bounds
    }
}

void an_entry_is_replaced(int which)
{
    Lane lanes[2];
    for (int i = 0; i < 2; i++)
        lanes[i].x = matrix(8, 1);
    cublasHandle_t h = new_handle();
    cublasSscal(h, 8, &one, lanes[which].x, 1); // verdict: proved
    lanes[omp_get_thread_num()].x = matrix(4, 1);
    cublasSscal(h, 8, &one, lanes[which].x, 1); // verdict: undecided
}

static float *on_host(int n)
{
    return (float *)calloc(n, sizeof(float));
}

static float *on_device(int n)
{
    return matrix(n, 1);
}

static const struct Backend {
    float *(*allocate)(int);
    bool uses_gpu;
} right[] = {{on_host, false}, {on_device, true}}, wrong[] = {{on_device, false}, {on_host, true}};

int main(int argc, char **)
{
    cublasHandle_t h = new_handle();
    const Backend *a = &right[argc > 1], *b = &wrong[argc > 1];
    float *x = a->allocate(8), *y = b->allocate(8);
    if (a->uses_gpu)
        cublasSscal(h, 8, &one, x, 1); // verdict: proved
    if (b->uses_gpu)
        cublasSscal(h, 8, &one, y, 1); // expect: host-pointer
}

void a_fixed_entry_may_be_the_picked_one(int which)
{
    Lane lanes[2];
    lanes[which].x = matrix(8, 1);
    lanes[1].x = matrix(4, 1);
    cublasSscal(new_handle(), 8, &one, lanes[which].x, 1); // verdict: undecided
}

void the_last_tile_is_too_wide()
{
    cublasHandle_t h[2] = {new_handle(), new_handle()};
    float *x = matrix(1000, 1);
    for (int first = 0, lane = 0; first < 1000; first += 64, lane = (lane + 1) % 2)
        cublasSscal(h[lane], 64, &one, x + first, 1); // expect: out-of-bounds
}
