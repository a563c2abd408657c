// <ratio>, <chrono>, <atomic>, <mutex>, <condition_variable>, <thread> and <future>.
#pragma once

// clang-format off
namespace std {
template <intmax_t n, intmax_t d = 1> struct ratio { static constexpr intmax_t num = n, den = d; };
using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;

namespace chrono {
template <class Count, class Period = ratio<1>> class duration {
    Count ticks;
  public:
    using rep = Count;
    using period = Period;
    duration() = default;
    template <class C, enable_if_t<__is_convertible(const C &, Count), int> = 0>
    constexpr explicit duration(const C &count) : ticks(count) {}
    template <class C, class P> duration(const duration<C, P> &);
    Count count() const;
    static duration zero() noexcept;
    duration &operator+=(const duration &), &operator-=(const duration &), &operator*=(const Count &),
        &operator/=(const Count &);
    template <class C> enable_if_t<__is_arithmetic(C), duration<decltype(ticks * C()), Period>> operator*(const C &) const;
    template <class C> enable_if_t<__is_arithmetic(C), duration<decltype(ticks * C()), Period>> operator/(const C &) const;
    template <class C, class P> using sum = duration<decltype(ticks + C()),
        conditional_t<(P::num * Period::den < Period::num * P::den), P, Period>>;
    template <class C, class P> sum<C, P> operator+(const duration<C, P> &) const;
    template <class C, class P> sum<C, P> operator-(const duration<C, P> &) const;
    __TIDY_COMPARE(const duration &);
};
using nanoseconds = duration<int64_t, nano>;
using microseconds = duration<int64_t, micro>;
using milliseconds = duration<int64_t, milli>;
using seconds = duration<int64_t>;
using minutes = duration<int64_t, ratio<60>>;
using hours = duration<int64_t, ratio<3600>>;
template <class To, class C, class P> To duration_cast(const duration<C, P> &);

template <class Clock, class Duration = typename Clock::duration> class time_point {
    Duration since;
  public:
    time_point();
    explicit time_point(const Duration &);
    template <class D> time_point(const time_point<Clock, D> &);
    Duration time_since_epoch() const, operator-(const time_point &) const;
    time_point operator+(const Duration &) const, operator-(const Duration &) const;
    __TIDY_COMPARE(const time_point &);
};
template <class To, class Clock, class D> time_point<Clock, To> time_point_cast(const time_point<Clock, D> &);

#define __TIDY_CLOCK(Name)                                                                         \
    struct Name {                                                                                  \
        using duration = nanoseconds;                                                              \
        using rep = int64_t;                                                                       \
        using period = nano;                                                                       \
        using time_point = chrono::time_point<Name, duration>;                                     \
        static time_point now() noexcept;                                                          \
        static time_t to_time_t(const time_point &) noexcept;                                      \
    };
inline namespace _V2 {
__TIDY_CLOCK(system_clock) __TIDY_CLOCK(steady_clock)
using high_resolution_clock = system_clock;
}
} // namespace chrono

inline namespace literals {
inline namespace chrono_literals {
chrono::nanoseconds operator""ns(unsigned long long);
chrono::microseconds operator""us(unsigned long long);
chrono::milliseconds operator""ms(unsigned long long);
chrono::seconds operator""s(unsigned long long);
}
}
namespace chrono { using namespace chrono_literals; }

enum memory_order {
    memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release,
    memory_order_acq_rel, memory_order_seq_cst
};
void atomic_thread_fence(memory_order) noexcept;
template <class T> struct atomic {
    atomic() noexcept = default;
    constexpr atomic(T start) noexcept : held(start) {}
    atomic(const atomic &) = delete;
    operator T() const noexcept;
    T operator=(T) noexcept, operator++() noexcept, operator++(int) noexcept, operator--() noexcept,
        operator--(int) noexcept, operator+=(T) noexcept, operator-=(T) noexcept,
        load(memory_order = memory_order_seq_cst) const noexcept,
        exchange(T, memory_order = memory_order_seq_cst) noexcept,
        fetch_add(T, memory_order = memory_order_seq_cst) noexcept,
        fetch_sub(T, memory_order = memory_order_seq_cst) noexcept;
    void store(T, memory_order = memory_order_seq_cst) noexcept;
    template <class... O> bool compare_exchange_weak(T &, T, O...) noexcept;
    template <class... O> bool compare_exchange_strong(T &, T, O...) noexcept;
  private:
    T held;
};
using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_size_t = atomic<size_t>;

#define __TIDY_MUTEX(Name)                                                                         \
    class Name {                                                                                   \
        pthread_mutex_t state{};                                                                   \
      public:                                                                                      \
        Name() noexcept = default;                                                                 \
        Name(const Name &) = delete;                                                               \
        void lock(), unlock();                                                                     \
        bool try_lock() noexcept;                                                                  \
    };
__TIDY_MUTEX(mutex) __TIDY_MUTEX(recursive_mutex)
template <class M> class lock_guard {
    M &held;
  public:
    explicit lock_guard(M &);
    ~lock_guard();
};
template <class... M> class scoped_lock {
    void *held[sizeof...(M)];
  public:
    explicit scoped_lock(M &...);
    ~scoped_lock();
};
template <class M> class unique_lock {
    M *held;
    bool owns;
  public:
    unique_lock() noexcept;
    explicit unique_lock(M &);
    unique_lock(unique_lock &&) noexcept;
    ~unique_lock();
    void lock(), unlock();
};
struct once_flag {
    constexpr once_flag() noexcept = default;
  private:
    int state = 0;
};
template <class F, class... A> void call_once(once_flag &, F &&, A &&...);

class condition_variable {
    pthread_cond_t state;
  public:
    condition_variable() noexcept;
    ~condition_variable();
    void notify_one() noexcept, notify_all() noexcept, wait(unique_lock<mutex> &);
    template <class F> void wait(unique_lock<mutex> &, F);
    template <class D, class F> bool wait_for(unique_lock<mutex> &, const D &, F);
};

class thread {
    pthread_t handle;
  public:
    class id {
        pthread_t handle;
      public:
        id() noexcept;
        __TIDY_COMPARE(id);
    };
    thread() noexcept;
    thread(thread &&) noexcept;
    template <class F, class... A, enable_if_t<!__is_same(__remove_cvref(F), thread), int> = 0> explicit thread(F &&, A &&...);
    ~thread();
    thread &operator=(thread &&) noexcept;
    bool joinable() const noexcept;
    void join(), detach();
    id get_id() const noexcept;
    static unsigned hardware_concurrency() noexcept;
};
__TIDY_PRINT(thread::id)
namespace this_thread {
thread::id get_id() noexcept;
void yield() noexcept;
template <class C, class P> void sleep_for(const chrono::duration<C, P> &);
}

enum class launch { async = 1, deferred = 2 };
enum class future_status { ready, timeout, deferred };
template <class T> class future {
    void *room[2];
  public:
    future() noexcept;
    future(future &&) noexcept;
    future &operator=(future &&) noexcept;
    T get();
    void wait() const;
    template <class C, class P> future_status wait_for(const chrono::duration<C, P> &) const;
    bool valid() const noexcept;
};
template <class T> class promise {
    void *room[3];
  public:
    promise();
    promise(promise &&) noexcept;
    ~promise();
    promise &operator=(promise &&) noexcept;
    future<T> get_future();
    template <class... V> void set_value(V &&...);
};
template <class F, class... A> future<invoke_result_t<__decay(F), __decay(A)...>> async(launch, F &&, A &&...);
template <class F, class... A> future<invoke_result_t<__decay(F), __decay(A)...>> async(F &&, A &&...);
} // namespace std
// clang-format on
