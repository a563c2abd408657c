// <complex> and <random>.
#pragma once

// clang-format off
namespace std {
template <class T> class complex {
    T parts[2];
  public:
    using value_type = T;
    constexpr complex(T real = T(), T imaginary = T()) : parts{real, imaginary} {}
    template <class U> complex(const complex<U> &);
    constexpr T real() const { return parts[0]; }
    constexpr T imag() const { return parts[1]; }
    void real(T), imag(T);
    complex &operator=(T), &operator+=(T), &operator-=(T), &operator*=(T), &operator/=(T);
    template <class U> complex &operator+=(const complex<U> &);
    template <class U> complex &operator-=(const complex<U> &);
    template <class U> complex &operator*=(const complex<U> &);
    template <class U> complex &operator/=(const complex<U> &);
};
#define __TIDY_ON_TWO_COMPLEX(Result, name)                                                        \
    template <class T> Result name(const complex<T> &, const complex<T> &);                        \
    template <class T> Result name(const complex<T> &, const T &);                                 \
    template <class T> Result name(const T &, const complex<T> &);
#define __TIDY_ON_COMPLEX(Result, name) template <class T> Result name(const complex<T> &);
#define __TIDY_COMPLEX_FUNCTIONS \
    __TIDY_ON_TWO_COMPLEX(complex<T>, operator+) __TIDY_ON_TWO_COMPLEX(complex<T>, operator-) \
    __TIDY_ON_TWO_COMPLEX(complex<T>, operator*) __TIDY_ON_TWO_COMPLEX(complex<T>, operator/) \
    __TIDY_ON_TWO_COMPLEX(bool, operator==) __TIDY_ON_TWO_COMPLEX(bool, operator!=) __TIDY_ON_TWO_COMPLEX(complex<T>, pow) \
    __TIDY_ON_COMPLEX(T, abs) __TIDY_ON_COMPLEX(T, arg) __TIDY_ON_COMPLEX(T, imag) __TIDY_ON_COMPLEX(T, norm) \
    __TIDY_ON_COMPLEX(T, real) __TIDY_ON_COMPLEX(complex<T>, conj) __TIDY_ON_COMPLEX(complex<T>, cos) \
    __TIDY_ON_COMPLEX(complex<T>, exp) __TIDY_ON_COMPLEX(complex<T>, log) __TIDY_ON_COMPLEX(complex<T>, sin) \
    __TIDY_ON_COMPLEX(complex<T>, sqrt) __TIDY_ON_COMPLEX(complex<T>, operator-)
__TIDY_COMPLEX_FUNCTIONS
template <class T> __promoted<T> real(T);
template <class T> __promoted<T> imag(T);
template <class T> complex<T> polar(const T &, const T & = T());
template <class C, class T> basic_ostream<C> &operator<<(basic_ostream<C> &, const complex<T> &);

class random_device {
    void *room[625];
  public:
    using result_type = unsigned;
    random_device();
    ~random_device();
    unsigned operator()();
};
class seed_seq {
    void *room[3];
  public:
    template <class T> seed_seq(initializer_list<T>);
};

#define __TIDY_ENGINE(Name, words, largest)                                                        \
    class Name {                                                                                   \
        T state[words];                                                                            \
      public:                                                                                      \
        using result_type = T;                                                                     \
        Name();                                                                                    \
        explicit Name(T);                                                                          \
        explicit Name(seed_seq &);                                                                 \
        void seed(), seed(T), discard(unsigned long long);                                         \
        T operator()();                                                                            \
        static constexpr T max() { return largest; }                                               \
    }
template <class T, T a, T c, T m> __TIDY_ENGINE(linear_congruential_engine, 1, m - 1);
template <class T, size_t w, size_t n, size_t m, size_t r, T a, size_t u, T d, size_t s, T b, size_t t, T c, size_t l, T f>
__TIDY_ENGINE(mersenne_twister_engine, n + 1, ~T() >> (8 * sizeof(T) - w));
template <class T, size_t w, size_t s, size_t r> __TIDY_ENGINE(subtract_with_carry_engine, r + 2, ~T() >> (8 * sizeof(T) - w));
using ranlux24_base = subtract_with_carry_engine<uint_fast32_t, 24, 10, 24>;
using ranlux48_base = subtract_with_carry_engine<uint_fast64_t, 48, 5, 12>;
using minstd_rand0 = linear_congruential_engine<uint_fast32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<uint_fast32_t, 48271, 0, 2147483647>;
using default_random_engine = minstd_rand0;
using mt19937 = mersenne_twister_engine<uint_fast32_t, 32, 624, 397, 31, 0x9908b0df, 11, 0xffffffff, 7,
    0x9d2c5680, 15, 0xefc60000, 18, 1812433253>;
using mt19937_64 = mersenne_twister_engine<uint_fast64_t, 64, 312, 156, 31, 0xb5026f5aa96619e9, 29,
    0x5555555555555555, 17, 0x71d67fffeda60000, 37, 0xfff7eee000000000, 43, 6364136223846793005>;

#define __TIDY_DISTRIBUTION(Name, Result, Parameter, count, ...)                                   \
    class Name {                                                                                   \
        Parameter state[count];                                                                    \
      public:                                                                                      \
        using result_type = Result;                                                                \
        Name();                                                                                    \
        explicit Name(Parameter, Parameter = 1);                                                   \
        template <class G> Result operator()(G &);                                                 \
        void reset();                                                                              \
        __VA_ARGS__                                                                                \
    }
template <class T = int> __TIDY_DISTRIBUTION(uniform_int_distribution, T, T, 2);
template <class T = double> __TIDY_DISTRIBUTION(uniform_real_distribution, T, T, 2);
template <class T = double> __TIDY_DISTRIBUTION(normal_distribution, T, T, 4);
template <class T = double> __TIDY_DISTRIBUTION(lognormal_distribution, T, T, 6);
template <class T = double> __TIDY_DISTRIBUTION(gamma_distribution, T, T, 8);
template <class T = double> __TIDY_DISTRIBUTION(exponential_distribution, T, T, 1);
template <class T = int> __TIDY_DISTRIBUTION(poisson_distribution, T, double, 12);
template <class T = int> __TIDY_DISTRIBUTION(discrete_distribution, T, double, 6,
    template <class I, class = __element<I>> discrete_distribution(I, I);
    discrete_distribution(initializer_list<double>););
__TIDY_DISTRIBUTION(bernoulli_distribution, bool, double, 1);
} // namespace std
// clang-format on
