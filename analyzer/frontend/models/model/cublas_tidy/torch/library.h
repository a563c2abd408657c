// The parts of PyTorch that need no body: numbers, which the front end knows by name, and what
// registers an operator.
#pragma once
#pragma clang system_header

// clang-format off
#define __TIDY_TORCH_FLOAT(Name, Bits, Twin)                                                       \
    struct Name {                                                                                  \
        Bits x;                                                                                    \
        Name() = default;                                                                          \
        __host__ __device__ Name(float) noexcept;                                                  \
        __host__ __device__ operator float() const noexcept;                                       \
        __host__ __device__ Name &operator+=(Name), &operator-=(Name), &operator*=(Name), &operator/=(Name); \
        Twin                                                                                       \
    }
#define __TIDY_TORCH_TWIN(Name, Twin) __host__ __device__ Name(const Twin &) noexcept; __host__ __device__ operator Twin() const noexcept;

namespace c10 {
#ifdef __CUDA__
__TIDY_TORCH_FLOAT(Half, unsigned short, __TIDY_TORCH_TWIN(Half, __half));
__TIDY_TORCH_FLOAT(BFloat16, unsigned short, __TIDY_TORCH_TWIN(BFloat16, __nv_bfloat16));
#else
__TIDY_TORCH_FLOAT(Half, unsigned short, );
__TIDY_TORCH_FLOAT(BFloat16, unsigned short, );
#endif
__TIDY_TORCH_FLOAT(Float8_e4m3fn, unsigned char, );
__TIDY_TORCH_FLOAT(Float8_e5m2, unsigned char, );

template <class T> struct complex {
    using value_type = T;
    T real_, imag_;
    __host__ __device__ complex(T = T(), T = T()) noexcept;
    __host__ __device__ T real() const, imag() const;
};

template <class... A> std::string str(const A &...) noexcept;
template <class T> const char *toString(const T &) noexcept;
} // namespace c10

namespace py = pybind11;

namespace torch {
struct Library {
    __TIDY_EXPORTS(Library, def) __TIDY_EXPORTS(Library, impl) __TIDY_EXPORTS(Library, set_python_module)
    template <class T> pybind11::class_<T> class_(const char *);
};
struct CustomClassHolder {};
using pybind11::init;
} // namespace torch
// clang-format on
