// The part of libcu++ that mirrors the C++ library. Its classes are not that library's, since code
// overloads on both.
#pragma once

#include <__tidy_std.h>

#ifdef __CUDA__
#pragma clang force_cuda_host_device begin
#endif

// clang-format off
namespace cuda::std {
using namespace ::std;

inline namespace __4 {
template <class T> using remove_cvref_t = __remove_cvref(T);

template <class T> class alignas(2 * sizeof(T)) complex {
    T parts[2];
  public:
    using value_type = T;
    constexpr complex(const T &real = T(), const T &imaginary = T()) : parts{real, imaginary} {}
    template <class U> complex(const complex<U> &);
    template <class U> complex(const ::std::complex<U> &);
    operator ::std::complex<T>() const;
    constexpr T real() const { return parts[0]; }
    constexpr T imag() const { return parts[1]; }
    void real(T), imag(T);
    complex &operator=(const T &), &operator+=(const T &), &operator-=(const T &), &operator*=(const T &), &operator/=(const T &);
    template <class U> complex &operator+=(const complex<U> &);
    template <class U> complex &operator-=(const complex<U> &);
    template <class U> complex &operator*=(const complex<U> &);
    template <class U> complex &operator/=(const complex<U> &);
};
using ::std::abs, ::std::cos, ::std::exp, ::std::log, ::std::pow, ::std::sin, ::std::sqrt;
__TIDY_COMPLEX_FUNCTIONS

template <class T, size_t count> struct array {
    using value_type = T;
    T __elems_[count ? count : 1];
    constexpr size_t size() const noexcept { return count; }
    constexpr T &operator[](size_t i) noexcept { return __elems_[i]; }
    constexpr const T &operator[](size_t i) const noexcept { return __elems_[i]; }
    T *data() noexcept, *begin() noexcept, *end() noexcept;
    const T *data() const noexcept, *begin() const noexcept, *end() const noexcept;
    void fill(const T &);
};
template <class T, class... U> array(T, U...) -> array<T, 1 + sizeof...(U)>;

template <class A, class B> struct pair {
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(const A &a, const B &b) : first(a), second(b) {}
};
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return {a, b}; }

// The first element comes first in memory.
template <size_t, class T> struct __leaf { T part; };
template <class, class...> struct __leaves;
template <size_t... i, class... T> struct __leaves<index_sequence<i...>, T...> : __leaf<i, T>... {};
template <class... T> struct tuple {
    __leaves<index_sequence_for<T...>, T...> parts;
    constexpr tuple() : parts{} {}
    template <int some = sizeof...(T), enable_if_t<(some > 0), int> = 0> constexpr tuple(const T &...given) : parts{{given}...} {}
    template <class... U> tuple(const tuple<U...> &);
    template <class... U> tuple &operator=(const tuple<U...> &);
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class... T> constexpr tuple<__stored<T>...> make_tuple(T &&...parts) { return {parts...}; }
template <class... T> tuple<T &...> tie(T &...) noexcept;
template <size_t i, class... T> constexpr auto &get(tuple<T...> &whole) noexcept {
    return whole.parts.__leaf<i, __type_pack_element<i, T...>>::part;
}
template <size_t i, class... T> constexpr auto &get(const tuple<T...> &whole) noexcept {
    return whole.parts.__leaf<i, __type_pack_element<i, T...>>::part;
}
template <size_t i, class... T> constexpr __type_pack_element<i, T...> &&get(tuple<T...> &&whole) noexcept {
    return static_cast<__type_pack_element<i, T...> &&>(get<i>(whole));
}
} // namespace __4
} // namespace cuda::std

// For structured bindings.
template <class... T> struct std::tuple_size<cuda::std::tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t i, class... T> struct std::tuple_element<i, cuda::std::tuple<T...>> { using type = __type_pack_element<i, T...>; };
// clang-format on

#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif
