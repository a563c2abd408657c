#include "../cases.h"

struct layer {
    float *weights, *weights_on_device;
};

void from_malloc(cublasHandle_t h, int n)
{
    cublasSscal(h, n, &one, malloc(n * sizeof(float)), 1); // expect: host-pointer
}

void the_wrong_field(cublasHandle_t h)
{
    struct layer layer = {calloc(8, sizeof(float)), matrix(8, 1)}, copy = layer;
    cublasSscal(h, 8, &one, copy.weights, 1); // expect: host-pointer "allocated in host memory"
    cublasSscal(h, 8, &one, copy.weights_on_device, 1);
}

void sides_of_a_copy_exchanged(void)
{
    float host[8] = {0};
    cublasGetVector(8, sizeof(float), host, 1, matrix(8, 1), 1); // expect: host-pointer "the same goes for y"
}

void pinned_and_managed(cublasHandle_t h)
{
    float *pinned, *managed;
    cudaMallocHost((void **)&pinned, 32);
    cudaMallocManaged((void **)&managed, 32, cudaMemAttachGlobal);
    cublasScopy(h, 8, pinned, 1, managed, 1);
}

void registered(cublasHandle_t h)
{
    float *x = malloc(32);
    cudaHostRegister(x, 32, cudaHostRegisterMapped);
    cublasSscal(h, 8, &one, x, 1);
}

void asked_where_it_lives(cublasHandle_t h)
{
    float *x = malloc(32);
    struct cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, x);
    if (attributes.type == cudaMemoryTypeDevice)
        cublasSscal(h, 8, &one, x, 1);
}

void one_flag_for_both(cublasHandle_t h, int on_device)
{
    float *x = on_device ? matrix(8, 1) : malloc(32);
    if (on_device)
        cublasSscal(h, 8, &one, x, 1);
}

void move_to_device(float **pointer);

void replaced_out_of_sight(cublasHandle_t h)
{
    float *x = malloc(32);
    move_to_device(&x);
    cublasSscal(h, 8, &one, x, 1);
}

struct layer **slot_for(int key);

void replaced_through_a_registry(cublasHandle_t h)
{
    struct layer layer;
    *slot_for(1) = &layer;
    struct layer *found = *slot_for(1);
    layer.weights = malloc(32);
    found->weights = matrix(8, 1);
    cublasSscal(h, 8, &one, layer.weights, 1);
}

void not_read_at_all(cublasHandle_t h, float *c)
{
    float host[4];
    cublasSgemm(h, N, N, 2, 2, 2, &zero, host, 2, host, 2, &one, c, 2);
}
