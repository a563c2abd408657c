// Read before every source, and after its library headers.
#pragma clang system_header

#define __CUBLAS_TIDY__ 1

enum { __tidy_directive };

#ifdef __TIDY_CONTAINER // the C++ library is the stand-in
#include <__tidy_uses.h>
#endif

// Calls of these stand where code is missing, and become gaps in the IR.
#ifdef __CUDA__
__attribute__((host, device)) void __tidy_lost_include(const char *name);
__attribute__((host, device)) int __tidy_unknown_macro(void);
#else
void __tidy_lost_include(const char *name);
int __tidy_unknown_macro(void);
#endif

// nvcc's version is taken to be the toolkit's. Thrust must not see it, or it uses nvcc's
// extensions.
#if (defined(__CUDA__) || defined(__NVCC__)) && !defined(__CUDACC_VER_MAJOR__)
#if defined(CUDA_VERSION)
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#elif defined(CUBLAS_VER_MAJOR)
#define __CUDACC_VER_MAJOR__ CUBLAS_VER_MAJOR
#define __CUDACC_VER_MINOR__ CUBLAS_VER_MINOR
#else
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#endif
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#endif

// What nvcc has and clang lacks.
#ifdef __CUDA__
template <class A, class B> auto min(A a, B b) -> decltype(a + b);
template <class A, class B> auto max(A a, B b) -> decltype(a + b);
template <class T> __attribute__((device)) T __ldcs(const T *);
template <class T, class U> __attribute__((device)) void __stcs(T *, U);
template <class T, class U> __attribute__((device)) void __stcg(T *, U);
#endif

// What CUDA 13 has removed, and much code still uses.
#if CUDART_VERSION >= 13000
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSynchronize cudaDeviceSynchronize
#ifdef __cplusplus
template <class T> cudaError_t cudaMemPrefetchAsync(T *, size_t, int, cudaStream_t = 0);
template <class T, class Advice> cudaError_t cudaMemAdvise(T *, size_t, Advice, int);
#endif
#endif
