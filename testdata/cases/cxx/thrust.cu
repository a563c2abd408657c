// Thrust's vectors and pointers.
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

static cublasHandle_t new_handle()
{
    cublasHandle_t h;
    cublasCreate(&h);
    return h;
}

static const float one = 1, zero = 0;

void sides(int n)
{
    cublasHandle_t h = new_handle();
    thrust::host_vector<float> host(n);
    thrust::device_vector<float> device = host;
    cublasSscal(h, n, &one, thrust::raw_pointer_cast(device.data()), 1); // verdict: proved
    cublasSscal(h, n, &one, thrust::raw_pointer_cast(&device[0]), 1);    // verdict: proved
    cublasSscal(h, n, &one, (device.data() + 1).get(), 1);               // expect: out-of-bounds
    cublasSscal(h, n, &one, thrust::raw_pointer_cast(host.data()), 1);   // expect: host-pointer
}

void dangling()
{
    cublasHandle_t h = new_handle();
    float *x = thrust::device_vector<float>(8).data().get();
    cublasSscal(h, 8, &one, x, 1); // expect: lifetime
}

void by_rows()
{
    cublasHandle_t h = new_handle();
    const int rows = 5, columns = 3;
    thrust::host_vector<float> host(rows * columns);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            host[i * columns + j] = i - j;
    thrust::device_vector<float> a = host, x(columns, 1), y(rows);
    cublasSgemv(h, CUBLAS_OP_T, columns, rows, &one, a.data().get(), columns, x.data().get(), 1, // verdict: proved
                &zero, y.data().get(), 1);
    cublasSgemv(h, CUBLAS_OP_N, rows, columns, &one, a.data().get(), rows, x.data().get(), 1, // expect: row-major
                &zero, y.data().get(), 1);
}
