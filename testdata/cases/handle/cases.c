#include "../cases.h"

void never_created(float *x)
{
    cublasHandle_t h;
    cublasSscal(h, 8, &one, x, 1); // expect: handle "never set"
}

static void create_by_value(cublasHandle_t h)
{
    cublasCreate(&h);
}

void created_in_a_copy(float *x)
{
    cublasHandle_t h = NULL;
    create_by_value(h);
    cublasSscal(h, 8, &one, x, 1); // expect: handle "null"
}

void destroyed_in_the_loop(float *x, int steps)
{
    cublasHandle_t h = new_handle();
    for (int i = 0; i < steps; i++) {
        cublasSscal(h, 8, &one, x, 1); // expect: handle "destroyed"
        cublasDestroy(h); // expect: handle
    }
}

void made_anew_in_the_loop(float *x, int steps)
{
    cublasHandle_t h;
    for (int i = 0; i < steps; i++) {
        cublasCreate(&h);
        cublasSscal(h, 8, &one, x, 1);
        cublasDestroy(h);
    }
}

void made_in_the_first_iteration(float *x, int steps)
{
    cublasHandle_t h = NULL;
    for (int i = 0; i < steps; i++) {
        if (i == 0)
            cublasCreate(&h);
        cublasSscal(h, 8, &one, x, 1);
        if (i == steps - 1)
            cublasDestroy(h);
    }
}

static cublasHandle_t shared(void)
{
    static cublasHandle_t h;
    static int is_ready;
    if (!is_ready) {
        cublasCreate(&h);
        is_ready = 1;
    }
    return h;
}

void made_on_first_use(float *x)
{
    cublasSscal(shared(), 8, &one, x, 1);
}

void one_for_each_device(float *x, int devices, int which)
{
    cublasHandle_t handles[64] = {0};
    for (int i = 0; i < devices; i++)
        cublasCreate(&handles[i]);
    cublasSscal(handles[which], 8, &one, x, 1);
    cublasSscal(handles[0], 8, &one, x, 1);
    for (int i = 0; i < devices; i++)
        cublasDestroy(handles[i]);
}

struct worker {
    cublasHandle_t handle;
};

void one_in_each_record(float *x, int count)
{
    struct worker *workers = calloc(count, sizeof *workers);
    for (int i = 0; i < count; i++)
        cublasCreate(&workers[i].handle);
    cublasSscal(workers[0].handle, 8, &one, x, 1);
}

int cleaned_up_after_a_failure(float *x, int n)
{
    cublasHandle_t h = NULL;
    if (n <= 0)
        goto done;
    cublasCreate(&h);
    cublasSscal(h, n, &one, x, 1);
done:
    return cublasDestroy(h);
}

void records_in_a_local_array(int count)
{
    struct worker workers[16] = {0};
    for (int i = 0; i < count; i++)
        cublasCreate(&workers[i].handle);
    cublasSscal(workers[1].handle, 8, &one, matrix(4, 1), 1); // expect: out-of-bounds
}
