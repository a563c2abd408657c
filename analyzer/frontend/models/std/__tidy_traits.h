// <type_traits> and <limits>.
#pragma once

// clang-format off
namespace std {
template <class T, T v> struct integral_constant {
    static constexpr T value = v;
    using value_type = T;
    using type = integral_constant;
    constexpr operator T() const noexcept { return v; }
    constexpr T operator()() const noexcept { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class...> using void_t = void;
template <class T> __add_rvalue_reference(T) declval() noexcept;

template <bool, class A, class> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;

#define __TIDY_PROPERTY(name, holds)                                                               \
    template <class T> struct name : bool_constant<holds> {};                                      \
    template <class T> inline constexpr bool name##_v = holds;
#define __TIDY_RELATION(name, holds)                                                               \
    template <class T, class... U> struct name : bool_constant<holds> {};                          \
    template <class T, class... U> inline constexpr bool name##_v = holds;
#define __TIDY_BUILT_IN(name) __TIDY_PROPERTY(name, __##name(T))
#define __TIDY_CHANGE(name, result)                                                                \
    template <class T> struct name { using type = result; };                                       \
    template <class T> using name##_t = typename name<T>::type;

__TIDY_BUILT_IN(is_abstract) __TIDY_BUILT_IN(is_arithmetic) __TIDY_BUILT_IN(is_array)
__TIDY_BUILT_IN(is_class) __TIDY_BUILT_IN(is_const) __TIDY_BUILT_IN(is_destructible)
__TIDY_BUILT_IN(is_empty) __TIDY_BUILT_IN(is_enum) __TIDY_BUILT_IN(is_floating_point)
__TIDY_BUILT_IN(is_function) __TIDY_BUILT_IN(is_fundamental) __TIDY_BUILT_IN(is_integral)
__TIDY_BUILT_IN(is_lvalue_reference) __TIDY_BUILT_IN(is_object) __TIDY_BUILT_IN(is_pod)
__TIDY_BUILT_IN(is_pointer) __TIDY_BUILT_IN(is_polymorphic) __TIDY_BUILT_IN(is_reference)
__TIDY_BUILT_IN(is_rvalue_reference) __TIDY_BUILT_IN(is_scalar) __TIDY_BUILT_IN(is_signed)
__TIDY_BUILT_IN(is_standard_layout) __TIDY_BUILT_IN(is_trivial) __TIDY_BUILT_IN(is_trivially_copyable)
__TIDY_BUILT_IN(is_trivially_destructible) __TIDY_BUILT_IN(is_union) __TIDY_BUILT_IN(is_unsigned)
__TIDY_BUILT_IN(is_void) __TIDY_BUILT_IN(is_volatile)
__TIDY_PROPERTY(is_default_constructible, __is_constructible(T))
__TIDY_PROPERTY(is_copy_constructible, __is_constructible(T, __add_lvalue_reference(const T)))
__TIDY_PROPERTY(is_move_constructible, __is_constructible(T, __add_rvalue_reference(T)))
__TIDY_RELATION(is_assignable, __is_assignable(T, U...))
__TIDY_RELATION(is_base_of, __is_base_of(T, U...))
__TIDY_RELATION(is_constructible, __is_constructible(T, U...))
__TIDY_RELATION(is_nothrow_constructible, __is_nothrow_constructible(T, U...))
__TIDY_RELATION(is_trivially_constructible, __is_trivially_constructible(T, U...))
__TIDY_RELATION(is_convertible, __is_convertible(T, U...))
template <class A, class B> struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B> inline constexpr bool is_same_v = __is_same(A, B);

__TIDY_CHANGE(add_const, const T) __TIDY_CHANGE(add_lvalue_reference, __add_lvalue_reference(T))
__TIDY_CHANGE(add_pointer, __add_pointer(T)) __TIDY_CHANGE(decay, __decay(T))
__TIDY_CHANGE(make_signed, __make_signed(T)) __TIDY_CHANGE(make_unsigned, __make_unsigned(T))
__TIDY_CHANGE(remove_all_extents, __remove_all_extents(T)) __TIDY_CHANGE(remove_const, __remove_const(T))
__TIDY_CHANGE(remove_cv, __remove_cv(T)) __TIDY_CHANGE(remove_extent, __remove_extent(T))
__TIDY_CHANGE(remove_pointer, __remove_pointer(T)) __TIDY_CHANGE(remove_reference, __remove_reference_t(T))
__TIDY_CHANGE(underlying_type, __underlying_type(T))
template <class T> struct __same { using type = T; };
template <class T> using __not_deduced = typename __same<T>::type;

template <class... T> struct common_type {};
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class T> struct common_type<T> : decay<T> {};
template <class A, class B> struct common_type<A, B> : decay<decltype(true ? declval<A>() : declval<B>())> {};
template <class A, class B, class... T> struct common_type<A, B, T...> : common_type<common_type_t<A, B>, T...> {};

template <class F, class... A> using invoke_result_t = decltype(__builtin_invoke(declval<F>(), declval<A>()...));
template <class, class F, class... A> struct __call : false_type {};
template <class F, class... A> struct __call<void_t<invoke_result_t<F, A...>>, F, A...> : true_type {
    using type = invoke_result_t<F, A...>;
};
template <class F, class... A> struct invoke_result : __same<invoke_result_t<F, A...>> {};
template <class F, class... A> struct is_invocable : bool_constant<__call<void, F, A...>::value> {};
template <class F, class... A> inline constexpr bool is_invocable_v = __call<void, F, A...>::value;
template <class R, class F, class... A> constexpr auto __returns(int) -> decltype((void)declval<F>()(declval<A>()...), true) {
    return __is_void(R) || __is_convertible(decltype(declval<F>()(declval<A>()...)), R);
}
template <class...> constexpr bool __returns(...) { return false; }
template <class R, class F, class... A> inline constexpr bool is_invocable_r_v = __returns<R, F, A...>(0);
template <class> struct result_of;
template <class F, class... A> struct result_of<F(A...)> : invoke_result<F, A...> {};
template <class F> using result_of_t = typename result_of<F>::type;

enum float_round_style {
    round_indeterminate = -1, round_toward_zero, round_to_nearest, round_toward_infinity, round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
template <class T> struct numeric_limits {
    static constexpr bool is_specialized = __is_integral(T), is_integer = __is_integral(T), is_exact = is_integer,
        is_signed = is_integer && __is_signed(T), has_infinity = false, has_quiet_NaN = false, is_iec559 = false;
    static constexpr int digits = !is_integer ? 0 : __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed,
        digits10 = digits * 643 / 2136, max_digits10 = 0;
    static constexpr T max() noexcept {
        if constexpr (is_integer) return T(((T(1) << (digits - 1)) - 1) * 2 + 1); else return T();
    }
    static constexpr T min() noexcept { if constexpr (is_signed) return T(-max() - 1); else return T(); }
    static constexpr T lowest() noexcept { return min(); }
    static constexpr T epsilon() noexcept { return T(); }
    static constexpr T infinity() noexcept { return T(); }
    static constexpr T quiet_NaN() noexcept { return T(); }
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

#define __TIDY_LIMITS(T, PREFIX)                                                                   \
    template <> struct numeric_limits<T> {                                                         \
        static constexpr bool is_specialized = true, is_integer = false, is_exact = false,         \
            is_signed = true, has_infinity = true, has_quiet_NaN = true, is_iec559 = true;         \
        static constexpr int digits = PREFIX##MANT_DIG__, digits10 = PREFIX##DIG__,                \
            max_digits10 = PREFIX##DECIMAL_DIG__, max_exponent = PREFIX##MAX_EXP__,                \
            min_exponent = PREFIX##MIN_EXP__;                                                      \
        static constexpr float_round_style round_style = round_to_nearest;                         \
        static constexpr T max() noexcept { return PREFIX##MAX__; }                                \
        static constexpr T min() noexcept { return PREFIX##MIN__; }                                \
        static constexpr T lowest() noexcept { return -PREFIX##MAX__; }                            \
        static constexpr T epsilon() noexcept { return PREFIX##EPSILON__; }                        \
        static constexpr T denorm_min() noexcept { return PREFIX##DENORM_MIN__; }                  \
        static constexpr T infinity() noexcept { return __builtin_huge_val(); }                    \
        static constexpr T quiet_NaN() noexcept { return __builtin_nan(""); }                      \
        static constexpr T signaling_NaN() noexcept { return __builtin_nans(""); }                 \
    };
__TIDY_LIMITS(float, __FLT_) __TIDY_LIMITS(double, __DBL_) __TIDY_LIMITS(long double, __LDBL_)
} // namespace std
// clang-format on
