#include <cublas_v2.h>

void *pool_take(size_t bytes);

struct Blob {
    float *on_host();
    float *on_device();
    float *scratch(int count);
};

void scale(cublasHandle_t h, Blob &blob, float factor)
{
    cublasSscal(h, 8, &factor, static_cast<float *>(pool_take(8)), 1); // expect: out-of-bounds
    cublasSscal(h, 8, &factor, static_cast<float *>(pool_take(32)), 1);
    cublasSscal(h, 8, &factor, blob.on_host(), 1); // expect: host-pointer
    cublasSscal(h, 8, &factor, blob.on_device(), 1);
    cublasSscal(h, 8, &factor, blob.scratch(7), 1); // expect: out-of-bounds
    cublasSscal(h, 8, &factor, blob.scratch(8), 1);
}
