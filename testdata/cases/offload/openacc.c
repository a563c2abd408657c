// OpenACC data clauses around cuBLAS calls.
#include <cublas_v2.h>
#include <openacc.h>
#include <stdlib.h>

#define N 64

static const double one = 1;

void region(cublasHandle_t h, int n)
{
    double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
#pragma acc data copyin(x[0 : n]) copy(y[ : n])
#pragma acc host_data use_device(x, y)
    cublasDaxpy(h, n, &one, x, 1, y, 1);
}

void whole_arrays(cublasHandle_t h)
{
    double a[N][N] = {0}, x[N] = {0}, y[N] = {0};
#pragma acc data copyin(a, x) copy(y)
#pragma acc host_data use_device(a, x, y)
    cublasDgemv(h, CUBLAS_OP_T, N, N, &one, &a[0][0], N, x, 1, &one, y, 1);
}

void mapped_by_the_caller(cublasHandle_t h, int n, double *x)
{
#pragma acc data present(x)
#pragma acc host_data use_device(x)
    cublasDscal(h, n, &one, x, 1);
}

void second_half(cublasHandle_t h)
{
    double x[2 * N] = {0};
#pragma acc data copy(x[N : N])
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x + N, 1);
}

struct Field {
    double *values;
    int count;
};

static void upload(struct Field *field)
{
#pragma acc enter data copyin(field[0 : 1], field->values[0 : field->count])
}

void member_mapped_elsewhere(cublasHandle_t h, int n)
{
    struct Field field = {calloc(n, sizeof(double)), n};
    upload(&field);
#pragma acc host_data use_device(field.values)
    cublasDscal(h, n, &one, field.values, 1);
#pragma acc exit data delete(field.values[0 : n], field)
}

void counted_twice(cublasHandle_t h)
{
    double x[N] = {0};
#pragma acc enter data copyin(x)
#pragma acc data copy(x)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        x[i] = i;
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x, 1);
}

void conditional(cublasHandle_t h, int on_gpu)
{
    double x[N] = {0};
#pragma acc data copy(x) if (on_gpu)
#pragma acc host_data use_device(x) if (on_gpu)
    if (on_gpu)
        cublasDscal(h, N, &one, x, 1);
}

static double resident[N];
#pragma acc declare create(resident)

void declared(cublasHandle_t h)
{
#pragma acc update device(resident)
#pragma acc host_data use_device(resident)
    cublasDscal(h, N, &one, resident, 1);
}

void runtime_routines(cublasHandle_t h)
{
    double x[N] = {0}, *y = acc_malloc(N * sizeof *y);
    acc_copyin(x, sizeof x);
#pragma acc parallel loop deviceptr(y)
    for (int i = 0; i < N; i++)
        y[i] = i;
    cublasDaxpy(h, N, &one, acc_deviceptr(x), 1, y, 1);
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x, 1);
}

void result_on_the_device(cublasHandle_t h)
{
    double x[N] = {0}, norm;
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
#pragma acc data copyin(x) copyout(norm)
#pragma acc host_data use_device(x, norm)
    cublasDnrm2(h, N, x, 1, &norm);
}

void left_out_of_use_device(cublasHandle_t h)
{
    double x[N] = {0}, y[N] = {0};
#pragma acc data copyin(x) copy(y)
#pragma acc host_data use_device(x)
    cublasDaxpy(h, N, &one, x, 1, y, 1); // expect: offload-data
}

void never_mapped(cublasHandle_t h)
{
    double x[N] = {0};
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x, 1); // expect: offload-data
}

void no_longer_mapped(cublasHandle_t h)
{
    double x[N] = {0};
#pragma acc enter data copyin(x)
#pragma acc exit data copyout(x)
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x, 1); // expect: offload-data
}

void short_section(cublasHandle_t h)
{
    double x[N] = {0};
#pragma acc data copy(x[0 : N - 1])
#pragma acc host_data use_device(x)
    cublasDscal(h, N, &one, x, 1); // expect: offload-data
}

void in_a_compute_region(cublasHandle_t h, double *x)
{
#pragma acc parallel deviceptr(x)
    cublasDscal(h, N, &one, x, 1); // expect: device-call
}
