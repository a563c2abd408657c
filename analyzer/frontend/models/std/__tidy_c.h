// <cmath>, <cstdio> and the other headers of C, with those that the C++ library brings along.
#pragma once

// glibc declares every mathematical function again for each _FloatN, which doubles its time.
#if __has_include(<bits/floatn.h>)
#include <bits/floatn.h>
#undef __HAVE_FLOAT32
#undef __HAVE_FLOAT32X
#undef __HAVE_FLOAT64
#undef __HAVE_FLOAT64X
#define __HAVE_FLOAT32 0
#define __HAVE_FLOAT32X 0
#define __HAVE_FLOAT64 0
#define __HAVE_FLOAT64X 0
#endif

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#undef fpclassify
#undef isfinite
#undef isgreater
#undef isgreaterequal
#undef isinf
#undef isless
#undef islessequal
#undef islessgreater
#undef isnan
#undef isnormal
#undef isunordered
#undef signbit

// clang-format off
namespace std {
using ::size_t, ::ptrdiff_t, ::max_align_t, ::va_list, ::int8_t, ::int16_t, ::int32_t, ::int64_t,
    ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::intptr_t, ::uintptr_t, ::intmax_t, ::uintmax_t,
    ::int_fast32_t, ::int_fast64_t, ::uint_fast32_t, ::uint_fast64_t, ::uint_least16_t,
    ::uint_least32_t, ::uint_least64_t, ::FILE, ::clock_t, ::time_t,
    ::tm, ::div_t, ::mbstate_t, ::float_t, ::double_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};

using ::isalnum, ::isalpha, ::isblank, ::iscntrl, ::isdigit, ::isgraph, ::islower, ::isprint,
    ::ispunct, ::isspace, ::isupper, ::isxdigit, ::tolower, ::toupper, ::setlocale;
using ::fclose, ::feof, ::ferror, ::fflush, ::fgetc, ::fgets, ::fopen, ::fprintf, ::fputc, ::fputs,
    ::fread, ::freopen, ::fscanf, ::fseek, ::ftell, ::fwrite, ::getc, ::getchar, ::perror, ::printf,
    ::putc, ::putchar, ::puts, ::remove, ::rename, ::rewind, ::scanf, ::setvbuf, ::snprintf,
    ::sprintf, ::sscanf, ::vfprintf, ::vprintf, ::vsnprintf, ::vsprintf;
using ::_Exit, ::abort, ::aligned_alloc, ::atexit, ::atof, ::atoi, ::atol, ::atoll, ::bsearch,
    ::calloc, ::div, ::exit, ::free, ::getenv, ::labs, ::llabs, ::malloc, ::qsort, ::quick_exit,
    ::rand, ::realloc, ::srand, ::strtod, ::strtof, ::strtol, ::strtold, ::strtoll, ::strtoul,
    ::strtoull, ::system;
using ::memchr, ::memcmp, ::memcpy, ::memmove, ::memset, ::strcat, ::strchr, ::strcmp, ::strcpy,
    ::strcspn, ::strerror, ::strlen, ::strncat, ::strncmp, ::strncpy, ::strpbrk, ::strrchr, ::strspn,
    ::strstr, ::strtok, ::wcslen;
using ::feclearexcept, ::fegetexceptflag, ::fegetround, ::feraiseexcept, ::fesetexceptflag,
    ::fesetround, ::fetestexcept;
using ::asctime, ::clock, ::ctime, ::difftime, ::gmtime, ::localtime, ::mktime, ::strftime, ::time;

template <bool, class = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;

// The type in which a mathematical function takes mixed arguments.
template <class T, bool = __is_integral(T), bool = __is_floating_point(T)> struct __real_of {};
template <class T> struct __real_of<T, true, false> { using type = double; };
template <class T> struct __real_of<T, false, true> { using type = T; };
template <class... T> using __promoted = decltype((typename __real_of<T>::type() + ...));

#define __TIDY_UNARY(name)                                                                         \
    using ::name, ::name##f;                                                                       \
    constexpr float name(float x) { return __builtin_##name##f(x); }                               \
    constexpr long double name(long double x) { return __builtin_##name##l(x); }                   \
    template <class T> enable_if_t<__is_integral(T), double> name(T);
#define __TIDY_BINARY(name)                                                                        \
    using ::name, ::name##f;                                                                       \
    constexpr float name(float x, float y) { return __builtin_##name##f(x, y); }                   \
    constexpr long double name(long double x, long double y) { return __builtin_##name##l(x, y); } \
    template <class A, class B> __promoted<A, B> name(A, B);
#define __TIDY_ROUNDING(Result, name)                                                              \
    using ::name, ::name##f;                                                                       \
    constexpr Result name(float x) { return __builtin_##name##f(x); }                              \
    template <class T> enable_if_t<__is_integral(T), Result> name(T);
#define __TIDY_TEST(name)                                                                          \
    constexpr bool name(float x) { return __builtin_##name(x); }                                   \
    constexpr bool name(double x) { return __builtin_##name(x); }                                  \
    constexpr bool name(long double x) { return __builtin_##name(x); }                             \
    template <class T> enable_if_t<__is_integral(T), bool> name(T);

__TIDY_UNARY(acos) __TIDY_UNARY(acosh) __TIDY_UNARY(asin) __TIDY_UNARY(asinh) __TIDY_UNARY(atan)
__TIDY_UNARY(atanh) __TIDY_UNARY(cbrt) __TIDY_UNARY(ceil) __TIDY_UNARY(cos) __TIDY_UNARY(cosh)
__TIDY_UNARY(erf) __TIDY_UNARY(erfc) __TIDY_UNARY(exp) __TIDY_UNARY(exp2) __TIDY_UNARY(expm1)
__TIDY_UNARY(fabs) __TIDY_UNARY(floor) __TIDY_UNARY(lgamma) __TIDY_UNARY(log) __TIDY_UNARY(log10)
__TIDY_UNARY(log1p) __TIDY_UNARY(log2) __TIDY_UNARY(logb) __TIDY_UNARY(nearbyint) __TIDY_UNARY(rint)
__TIDY_UNARY(round) __TIDY_UNARY(sin) __TIDY_UNARY(sinh) __TIDY_UNARY(sqrt) __TIDY_UNARY(tan)
__TIDY_UNARY(tanh) __TIDY_UNARY(tgamma) __TIDY_UNARY(trunc)
__TIDY_BINARY(atan2) __TIDY_BINARY(copysign) __TIDY_BINARY(fdim) __TIDY_BINARY(fmax)
__TIDY_BINARY(fmin) __TIDY_BINARY(fmod) __TIDY_BINARY(hypot) __TIDY_BINARY(nextafter)
__TIDY_BINARY(pow) __TIDY_BINARY(remainder)
__TIDY_ROUNDING(int, ilogb) __TIDY_ROUNDING(long, lrint) __TIDY_ROUNDING(long, lround)
__TIDY_ROUNDING(long long, llrint) __TIDY_ROUNDING(long long, llround)
__TIDY_TEST(isfinite) __TIDY_TEST(isinf) __TIDY_TEST(isnan) __TIDY_TEST(isnormal) __TIDY_TEST(signbit)

using ::abs, ::fma, ::fmaf, ::frexp, ::ldexp, ::modf, ::nan, ::nanf, ::nexttoward, ::remquo, ::scalbln, ::scalbn;
long abs(long);
long long abs(long long);
constexpr float abs(float x) { return __builtin_fabsf(x); }
constexpr double abs(double x) { return __builtin_fabs(x); }
constexpr long double abs(long double x) { return __builtin_fabsl(x); }
constexpr float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
constexpr float ldexp(float x, int power) { return __builtin_ldexpf(x, power); }
float frexp(float, int *), modf(float, float *);
long double frexp(long double, int *), modf(long double, long double *), ldexp(long double, int);
template <class T> enable_if_t<__is_integral(T), double> frexp(T, int *);
template <class T> enable_if_t<__is_integral(T), double> ldexp(T, int);
template <class A, class B, class C> __promoted<A, B, C> fma(A, B, C);
template <class T> int fpclassify(T);
} // namespace std

// As <math.h> and <stdlib.h> do in C++.
using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh,
    std::cbrt, std::ceil, std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp,
    std::exp2, std::expm1, std::fabs, std::fdim, std::floor, std::fma, std::fmax, std::fmin,
    std::fmod, std::fpclassify, std::frexp, std::hypot, std::ilogb, std::isfinite, std::isinf,
    std::isnan, std::isnormal, std::ldexp, std::lgamma, std::llrint, std::llround, std::log,
    std::log10, std::log1p, std::log2, std::logb, std::lrint, std::lround, std::modf,
    std::nearbyint, std::nextafter, std::pow, std::remainder, std::rint, std::round, std::signbit,
    std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::tgamma, std::trunc, std::nullptr_t;
// clang-format on
