// OpenMP target data around cuBLAS calls.
#include <cublas_v2.h>
#include <omp.h>
#include <vector>

#define OMP(...) _Pragma(#__VA_ARGS__)

static const float one = 1;

void region(cublasHandle_t h, int n)
{
    std::vector<float> values(n);
    float *x = values.data();
#pragma omp target data map(tofrom : x[0 : n]) use_device_ptr(x)
    cublasSscal(h, n, &one, x, 1);
}

class Signal
{
  public:
    explicit Signal(int n) : samples(new float[n]()), count(n)
    {
#pragma omp target enter data map(to : samples[0 : count])
    }

    ~Signal()
    {
#pragma omp target exit data map(release : samples[0 : count])
        delete[] samples;
    }

    void scale(cublasHandle_t h)
    {
#pragma omp target data use_device_ptr(samples)
        cublasSscal(h, count, &one, samples, 1);
    }

  private:
    float *samples;
    int count;
};

void members(cublasHandle_t h, int n)
{
    Signal signal(n);
    signal.scale(h);
}

template <int Size> void in_a_template(cublasHandle_t h)
{
    float x[Size] = {};
    // clang-format off
    OMP(omp target data map(x) use_device_addr(x))
    cublasSscal(h, Size, &one, x, 1);
    // clang-format on
}

void allocated_on_the_device(cublasHandle_t h, int n)
{
    in_a_template<8>(h);
    auto *x = static_cast<float *>(omp_target_alloc(n * sizeof(float), 0));
#pragma omp target teams distribute parallel for is_device_ptr(x)
    for (int i = 0; i < n; i++)
        x[i] = i;
#pragma omp parallel
#pragma omp single
    cublasSscal(h, n, &one, x, 1);
}

void mapped_but_not_translated(cublasHandle_t h, int n)
{
    float *x = new float[n]();
#pragma omp target data map(x[ : n])
    cublasSscal(h, n, &one, x, 1); // expect: offload-data
}

void one_column_mapped(cublasHandle_t h)
{
    float *a = new float[6 * 4]();
#pragma omp target data map(a[ : 6]) use_device_ptr(a)
    cublasSscal(h, 6 * 4, &one, a, 1); // expect: offload-data
}
