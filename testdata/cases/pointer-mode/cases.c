#include "../cases.h"

void device_alpha(float *x)
{
    cublasSscal(new_handle(), 8, upload(&one, 1), x, 1); // expect: pointer-mode "mode is host"
}

static void norm_on_device(cublasHandle_t h, const float *x, float *result)
{
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    cublasSnrm2(h, 8, x, 1, result);
}

void mode_left_behind(cublasHandle_t h, float *x)
{
    norm_on_device(h, x, matrix(1, 1));
    cublasSscal(h, 8, &one, x, 1); // expect: pointer-mode "mode is device"
}

void mode_put_back(float *x)
{
    cublasHandle_t h = new_handle();
    cublasPointerMode_t before;
    for (int i = 0; i < 100; i++) {
        cublasGetPointerMode(h, &before);
        norm_on_device(h, x, matrix(1, 1));
        cublasSetPointerMode(h, before);
        cublasSscal(h, 8, &one, x, 1);
    }
}

void mode_set_by_the_caller(cublasHandle_t h, float *x)
{
    cublasSscal(h, 8, matrix(1, 1), x, 1); // verdict: conditional
}

void configure(cublasHandle_t h);

void mode_set_out_of_sight(float *x)
{
    cublasHandle_t h = new_handle();
    configure(h);
    cublasSscal(h, 8, matrix(1, 1), x, 1);
}

void one_flag_for_both(float *x, int on_device)
{
    cublasHandle_t h = new_handle();
    cublasSetPointerMode(h, on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    cublasSscal(h, 8, on_device ? upload(&one, 1) : &one, x, 1);
}

void two_handles(float *x)
{
    cublasHandle_t first = new_handle(), second = new_handle();
    norm_on_device(first, x, matrix(1, 1));
    cublasSscal(second, 8, &one, x, 1);
}
