// Thrust's containers and pointers, and the algorithms that fill them.
#pragma once

#include <cuda_runtime.h>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <vector>

// clang-format off
namespace thrust {

template <class T> struct device_ptr;

template <class T> struct device_reference {
    T *target;
    operator std::remove_const_t<T>() const;
    device_reference &operator=(const T &), &operator+=(const T &), &operator*=(const T &);
    device_ptr<T> operator&() const;
};

template <class T> struct device_ptr {
    T *target;
    device_ptr();
    template <class U> explicit device_ptr(U *);
    template <class U> device_ptr(const device_ptr<U> &);
    T *get() const;
    device_reference<T> operator*() const, operator[](ptrdiff_t) const;
    device_ptr operator+(ptrdiff_t) const, operator-(ptrdiff_t) const;
    device_ptr &operator++(), &operator+=(ptrdiff_t);
    ptrdiff_t operator-(const device_ptr &) const;
    bool operator==(const device_ptr &) const, operator!=(const device_ptr &) const;
};

template <class T> struct device_allocator;
template <class T> struct universal_allocator;

#define __TIDY_THRUST_VECTOR(Name, Allocator, Pointer, Reference)                                  \
    template <class T, class A = Allocator<T>> class Name {                                        \
        T *elements;                                                                               \
        size_t count, room, padding;                                                               \
      public:                                                                                      \
        using value_type = T;                                                                      \
        using size_type = size_t;                                                                  \
        using pointer = Pointer(T);                                                                \
        using iterator = Pointer(T);                                                               \
        using const_iterator = Pointer(const T);                                                   \
        Name();                                                                                    \
        explicit Name(size_t);                                                                     \
        Name(size_t, const T &);                                                                   \
        Name(const Name &);                                                                        \
        Name(Name &&);                                                                             \
        Name(std::initializer_list<T>);                                                            \
        template <template <class...> class V, class U, class B> Name(const V<U, B> &);            \
        template <class I, class = std::enable_if_t<!std::is_integral<I>::value>> Name(I, I);      \
        ~Name();                                                                                   \
        Name &operator=(const Name &), &operator=(Name &&);                                        \
        template <template <class...> class V, class U, class B> Name &operator=(const V<U, B> &); \
        size_t size() const, capacity() const;                                                     \
        bool empty() const;                                                                        \
        void resize(size_t), resize(size_t, const T &), reserve(size_t), clear(), shrink_to_fit(); \
        void push_back(const T &), swap(Name &);                                                   \
        template <class I, class J> void assign(I, J);                                             \
        iterator data(), begin(), end();                                                           \
        const_iterator data() const, begin() const, end() const, cbegin() const, cend() const;     \
        Reference(T) operator[](size_t);                                                           \
        Reference(const T) operator[](size_t) const;                                               \
        Reference(T) front();                                                                      \
        Reference(T) back();                                                                       \
    }

#define __TIDY_DEVICE_POINTER(T) device_ptr<T>
#define __TIDY_DEVICE_REFERENCE(T) device_reference<T>
#define __TIDY_HOST_POINTER(T) T *
#define __TIDY_HOST_REFERENCE(T) T &
__TIDY_THRUST_VECTOR(device_vector, device_allocator, __TIDY_DEVICE_POINTER, __TIDY_DEVICE_REFERENCE);
__TIDY_THRUST_VECTOR(universal_vector, universal_allocator, __TIDY_DEVICE_POINTER, __TIDY_HOST_REFERENCE);
__TIDY_THRUST_VECTOR(host_vector, std::allocator, __TIDY_HOST_POINTER, __TIDY_HOST_REFERENCE);

template <class T> T *raw_pointer_cast(T *);
template <class T> T *raw_pointer_cast(const device_ptr<T> &);
template <class T> device_ptr<T> device_pointer_cast(T *);
template <class T> device_ptr<T> device_malloc(size_t);
template <class T> void device_free(device_ptr<T>);

template <class T> struct complex {
    T parts[2];
    __host__ __device__ complex(T = T(), T = T());
    __host__ __device__ T real() const, imag() const;
};
template <class Stream, class T> Stream &operator<<(Stream &, const complex<T> &);
#define __TIDY_THRUST_COMPLEX(symbol)                                                              \
    template <class T, class U> __host__ __device__ complex<T> operator symbol(const complex<T> &, const U &); \
    template <class T> __host__ __device__ complex<T> operator symbol(double, const complex<T> &); \
    template <class T, class U> __host__ __device__ complex<T> &operator symbol##=(complex<T> &, const U &);
__TIDY_THRUST_COMPLEX(+) __TIDY_THRUST_COMPLEX(-) __TIDY_THRUST_COMPLEX(*) __TIDY_THRUST_COMPLEX(/)
template <class T> __host__ __device__ complex<T> conj(const complex<T> &);
template <class T> __host__ __device__ T abs(const complex<T> &);
template <class T> __host__ __device__ T norm(const complex<T> &);

template <class A, class R> struct unary_function {};
template <class A, class B, class R> struct binary_function {};
#define __TIDY_THRUST_FUNCTOR(name, Result)                                                        \
    template <class T = void> struct name {                                                        \
        template <class... U> __host__ __device__ Result operator()(const U &...) const;           \
    };
__TIDY_THRUST_FUNCTOR(plus, T) __TIDY_THRUST_FUNCTOR(minus, T) __TIDY_THRUST_FUNCTOR(multiplies, T)
__TIDY_THRUST_FUNCTOR(divides, T) __TIDY_THRUST_FUNCTOR(negate, T) __TIDY_THRUST_FUNCTOR(square, T)
__TIDY_THRUST_FUNCTOR(maximum, T) __TIDY_THRUST_FUNCTOR(minimum, T) __TIDY_THRUST_FUNCTOR(equal_to, bool)
__TIDY_THRUST_FUNCTOR(less, bool) __TIDY_THRUST_FUNCTOR(greater, bool) __TIDY_THRUST_FUNCTOR(logical_not, bool)

#define __TIDY_THRUST_ITERATOR(Name)                                                               \
    struct Name {                                                                                  \
        template <class... A> __host__ __device__ explicit Name(A...);                             \
        __host__ __device__ Name operator+(ptrdiff_t) const;                                       \
        __host__ __device__ ptrdiff_t operator-(const Name &) const;                               \
    }
template <class T> __TIDY_THRUST_ITERATOR(counting_iterator);
template <class T> __TIDY_THRUST_ITERATOR(constant_iterator);
template <class T = void> __TIDY_THRUST_ITERATOR(discard_iterator);
template <class F, class I> __TIDY_THRUST_ITERATOR(transform_iterator);
template <class I, class J> __TIDY_THRUST_ITERATOR(permutation_iterator);
template <class Iterators> __TIDY_THRUST_ITERATOR(zip_iterator);
template <class I> struct iterator_difference { using type = ptrdiff_t; };
using std::get, std::make_pair, std::make_tuple, std::pair, std::tie, std::tuple;
template <class... I> zip_iterator<tuple<I...>> make_zip_iterator(tuple<I...>);
template <class I, class J, class... K> zip_iterator<tuple<I, J, K...>> make_zip_iterator(I, J, K...);
template <class T> counting_iterator(T) -> counting_iterator<T>;
template <class T> constant_iterator(T) -> constant_iterator<T>;
template <class T> counting_iterator<T> make_counting_iterator(T);
template <class T> constant_iterator<T> make_constant_iterator(T);
template <class I, class F> transform_iterator<F, I> make_transform_iterator(I, F);
template <class I, class J> permutation_iterator<I, J> make_permutation_iterator(I, J);
discard_iterator<> make_discard_iterator();

namespace random {
struct default_random_engine {
    __host__ __device__ explicit default_random_engine(unsigned = 1);
    __host__ __device__ void discard(unsigned long long);
};
#define __TIDY_THRUST_DISTRIBUTION(Name)                                                           \
    template <class T> struct Name {                                                               \
        __host__ __device__ explicit Name(T = 0, T = 1);                                           \
        template <class G> __host__ __device__ T operator()(G &);                                  \
    }
__TIDY_THRUST_DISTRIBUTION(uniform_real_distribution);
__TIDY_THRUST_DISTRIBUTION(uniform_int_distribution);
__TIDY_THRUST_DISTRIBUTION(normal_distribution);
}
using namespace random;

struct execution_policy { execution_policy on(cudaStream_t) const; };
constexpr execution_policy host{}, device{}, seq{};
namespace cuda { constexpr execution_policy par{}, par_nosync{}; }

// An algorithm, with and without a policy.
#define __TIDY_THRUST_ALGORITHM(Parameters, Result, name, ...)                                     \
    template <__TIDY_THRUST_LIST Parameters, class = std::enable_if_t<!__is_same(I, execution_policy)>> \
    Result name(__VA_ARGS__);                                                                      \
    template <__TIDY_THRUST_LIST Parameters> Result name(const execution_policy &, __VA_ARGS__);
#define __TIDY_THRUST_LIST(...) __VA_ARGS__
__TIDY_THRUST_ALGORITHM((class I, class O), O, copy, I, I, O)
__TIDY_THRUST_ALGORITHM((class I, class N, class O), O, copy_n, I, N, O)
__TIDY_THRUST_ALGORITHM((class I, class T), void, fill, I, I, const T &)
__TIDY_THRUST_ALGORITHM((class I, class N, class T), I, fill_n, I, N, const T &)
__TIDY_THRUST_ALGORITHM((class I, class T), ptrdiff_t, count, I, I, const T &)
__TIDY_THRUST_ALGORITHM((class I, class F), ptrdiff_t, count_if, I, I, F)
__TIDY_THRUST_ALGORITHM((class I), double, reduce, I, I)
__TIDY_THRUST_ALGORITHM((class I, class T, class... F), T, reduce, I, I, T, F...)
__TIDY_THRUST_ALGORITHM((class I, class F, class T, class G), T, transform_reduce, I, I, F, T, G)
__TIDY_THRUST_ALGORITHM((class I, class J, class T, class... F), T, inner_product, I, I, J, T, F...)
__TIDY_THRUST_ALGORITHM((class I, class... F), I, min_element, I, I, F...)
template <class I> using both = pair<I, I>;
__TIDY_THRUST_ALGORITHM((class I, class... F), both<I>, minmax_element, I, I, F...)
__TIDY_THRUST_ALGORITHM((class I, class... F), I, max_element, I, I, F...)

// Those whose result is seldom used.
#define __TIDY_THRUST_ACTION(name) template <class... A> void name(A...);
__TIDY_THRUST_ACTION(exclusive_scan) __TIDY_THRUST_ACTION(for_each) __TIDY_THRUST_ACTION(gather)
__TIDY_THRUST_ACTION(generate) __TIDY_THRUST_ACTION(inclusive_scan) __TIDY_THRUST_ACTION(reduce_by_key)
__TIDY_THRUST_ACTION(scatter) __TIDY_THRUST_ACTION(sequence) __TIDY_THRUST_ACTION(sort)
__TIDY_THRUST_ACTION(sort_by_key) __TIDY_THRUST_ACTION(tabulate) __TIDY_THRUST_ACTION(transform)

} // namespace thrust
// clang-format on
