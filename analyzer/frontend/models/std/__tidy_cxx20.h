// What C++20 adds: <concepts>, <span>, <bit>, <numbers>, <format> and the common algorithms and
// views on ranges.
#pragma once

// clang-format off
namespace std {
__TIDY_CHANGE(remove_cvref, __remove_cvref(T)) __TIDY_CHANGE(type_identity, T)
template <class T> concept integral = __is_integral(T);
template <class T> concept floating_point = __is_floating_point(T);
template <class T> concept signed_integral = integral<T> && __is_signed(T);
template <class T> concept unsigned_integral = integral<T> && !signed_integral<T>;
template <class A, class B> concept same_as = __is_same(A, B);
template <class A, class B> concept convertible_to = __is_convertible(A, B);
template <class A, class B> concept derived_from = __is_base_of(B, A) && __is_convertible(A *, const B *);
template <class F, class... A> concept invocable = is_invocable_v<F, A...>;

inline constexpr size_t dynamic_extent = size_t(-1);
template <class T, size_t count = dynamic_extent> class span {
    T *room[count == dynamic_extent ? 2 : 1];
    template <class R> using Element = __remove_reference_t(decltype(*declval<R &>().data()));
  public:
    using element_type = T;
    using value_type = __remove_cv(T);
    using size_type = size_t;
    using iterator = __gnu_cxx::__normal_iterator<T *, span>;
    static constexpr size_t extent = count;
    span() noexcept;
    template <class I, class = __element<I>> span(I, size_t) noexcept;
    template <class I, class = __element<I>> span(I, I) noexcept;
    template <size_t n> span(__not_deduced<T> (&)[n]) noexcept;
    template <class R> requires __is_convertible(Element<R> (*)[], T (*)[]) && (!__is_same(__remove_cvref(R), span))
    span(R &&);
    size_t size() const noexcept, size_bytes() const noexcept;
    bool empty() const noexcept;
    T *data() const noexcept, &operator[](size_t) const noexcept, &front() const noexcept, &back() const noexcept;
    iterator begin() const noexcept, end() const noexcept;
    span<T> first(size_t) const noexcept, last(size_t) const noexcept,
        subspan(size_t, size_t = dynamic_extent) const noexcept;
};
template <class T, size_t n> span(T (&)[n]) -> span<T, n>;
template <class T, size_t n> span(array<T, n> &) -> span<T, n>;
template <class T, size_t n> span(const array<T, n> &) -> span<const T, n>;
template <class I, class End> span(I, End) -> span<__remove_reference_t(__element<I>)>;
template <class R> span(R &&) -> span<__remove_reference_t(decltype(*declval<R &>().data()))>;

template <class To, class From> constexpr To bit_cast(const From &from) noexcept { return __builtin_bit_cast(To, from); }
template <class T> int countl_zero(T) noexcept;
template <class T> int countr_zero(T) noexcept;
template <class T> int popcount(T) noexcept;
template <class C> ptrdiff_t ssize(const C &) noexcept;
template <class... A> string format(string_view, const A &...);
namespace numbers {
inline constexpr double e = 2.718281828459045, pi = 3.141592653589793, sqrt2 = 1.4142135623730951;
template <class T> inline constexpr T e_v = T(e);
template <class T> inline constexpr T pi_v = T(pi);
template <class T> inline constexpr T sqrt2_v = T(sqrt2);
}

// These are objects in the installed library too. A use of an `__unused_result` is an error, which
// sends the source to the installed library.
namespace ranges {
#define __TIDY_ALGORITHM(Result, name)                                                             \
    struct __##name##_fn { template <class R, class... A> Result operator()(R &&, A &&...) const; }; \
    inline constexpr __##name##_fn name{};
#define __TIDY_POSITION decltype(std::begin(declval<R &>()))
struct __unused_result {};
__TIDY_ALGORITHM(bool, all_of) __TIDY_ALGORITHM(bool, any_of) __TIDY_ALGORITHM(bool, none_of)
__TIDY_ALGORITHM(bool, equal) __TIDY_ALGORITHM(ptrdiff_t, count) __TIDY_ALGORITHM(ptrdiff_t, count_if)
__TIDY_ALGORITHM(__TIDY_POSITION, find) __TIDY_ALGORITHM(__TIDY_POSITION, find_if)
__TIDY_ALGORITHM(__TIDY_POSITION, max_element) __TIDY_ALGORITHM(__TIDY_POSITION, min_element)
__TIDY_ALGORITHM(__unused_result, copy) __TIDY_ALGORITHM(__unused_result, fill)
__TIDY_ALGORITHM(__unused_result, for_each) __TIDY_ALGORITHM(__unused_result, generate)
__TIDY_ALGORITHM(__unused_result, reverse) __TIDY_ALGORITHM(__unused_result, shuffle)
__TIDY_ALGORITHM(__unused_result, sort) __TIDY_ALGORITHM(__unused_result, transform)

// Every view is this one. A program names a view's type only by `auto`, so it need not link.
template <class Reference> class __view {
    void *room[2];
  public:
    class iterator {
        void *position;
      public:
        __TIDY_ITERATOR(iterator, Reference);
    };
    iterator begin(), end(), begin() const, end() const;
    size_t size() const;
    bool empty() const;
    Reference operator[](ptrdiff_t) const, front() const, back() const;
};
namespace views {
template <class R> using __item = decltype(*std::begin(declval<R &>()));
struct __selection { void *room; template <class R> __view<__item<R>> operator()(R &&) const; };
template <class R> __view<__item<R>> operator|(R &&, const __selection &);
struct __select_fn {
    template <class A> __selection operator()(A &&) const;
    template <class R, class A> __view<__item<R>> operator()(R &&, A &&) const;
};
template <class F> struct __mapping { F function; };
template <class R, class F> using __mapped = __view<decltype(declval<F &>()(declval<__item<R>>()))>;
template <class R, class F> __mapped<R, F> operator|(R &&, __mapping<F> &&);
struct __transform_fn {
    template <class F> __mapping<__decay(F)> operator()(F &&) const;
    template <class R, class F> __mapped<R, F> operator()(R &&, F &&) const;
};
struct __iota_fn { template <class T, class... End> __view<__decay(T)> operator()(T &&, End &&...) const; };
inline constexpr __selection all{}, reverse{};
inline constexpr __select_fn drop{}, drop_while{}, filter{}, take{}, take_while{};
inline constexpr __transform_fn transform{};
inline constexpr __iota_fn iota{};
}
}
namespace views = ranges::views;
} // namespace std
// clang-format on
