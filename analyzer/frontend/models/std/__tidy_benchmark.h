// Google Benchmark, as much as a benchmark's own code sees of it. The real header needs the
// installed C++ library, which takes seconds to parse.
#pragma once

#include <__tidy_std.h>
#include <assert.h>

// clang-format off
namespace benchmark {
using IterationCount = int64_t;
enum TimeUnit { kNanosecond, kMicrosecond, kMillisecond, kSecond };

struct Counter {
    enum Flags {
        kDefaults, kIsRate, kAvgThreads, kAvgThreadsRate, kIsIterationInvariant, kIsIterationInvariantRate,
        kAvgIterations = 8, kAvgIterationsRate
    };
    enum OneK { kIs1000 = 1000, kIs1024 = 1024 };
    double value;
    Counter(double = 0, Flags = kDefaults, OneK = kIs1000) noexcept;
    operator double &() noexcept;
};
struct UserCounters {
    template <class Name> Counter &operator[](const Name &) noexcept;
};

struct State {
    struct Value {};
    struct StateIterator {
        Value operator*() const noexcept;
        StateIterator &operator++() noexcept;
        bool operator!=(const StateIterator &) const noexcept;
    };
    StateIterator begin() noexcept, end() noexcept;
    bool KeepRunning() noexcept, KeepRunningBatch(IterationCount) noexcept;
    int64_t range(size_t = 0) const noexcept;
    IterationCount iterations() const noexcept;
    int threads() const noexcept, thread_index() const noexcept;
    void PauseTiming() noexcept, ResumeTiming() noexcept, SetIterationTime(double) noexcept,
        SetBytesProcessed(int64_t) noexcept, SetItemsProcessed(int64_t) noexcept, SetComplexityN(int64_t) noexcept;
    template <class Text> void SetLabel(const Text &) noexcept;
    template <class Text> void SkipWithError(const Text &) noexcept;
    IterationCount max_iterations;
    UserCounters counters;
};

struct Fixture {
    virtual ~Fixture();
    virtual void SetUp(const State &), TearDown(const State &), SetUp(State &), TearDown(State &);
};

template <class T> void DoNotOptimize(const T &) noexcept;
void ClobberMemory() noexcept, Initialize(int *, char **), Shutdown();
bool ReportUnrecognizedArguments(int, char **);
size_t RunSpecifiedBenchmarks();
std::vector<int64_t> CreateRange(int64_t, int64_t, int), CreateDenseRange(int64_t, int64_t, int);

namespace internal {
struct Benchmark {
    Benchmark *Arg(int64_t), *Args(std::initializer_list<int64_t>), *Args(const std::vector<int64_t> &),
        *ArgPair(int64_t, int64_t), *ArgName(const std::string &), *ArgNames(std::initializer_list<const char *>),
        *ArgsProduct(std::initializer_list<std::vector<int64_t>>), *Range(int64_t, int64_t),
        *Ranges(std::initializer_list<std::pair<int64_t, int64_t>>), *DenseRange(int64_t, int64_t, int = 1),
        *RangeMultiplier(int), *Apply(void (*)(Benchmark *)), *Name(const std::string &), *Unit(TimeUnit),
        *MinTime(double), *Iterations(IterationCount), *Repetitions(int), *Threads(int),
        *ReportAggregatesOnly(bool = true), *DisplayAggregatesOnly(bool = true), *UseRealTime(), *UseManualTime();
};
Benchmark *registered() noexcept;
}
} // namespace benchmark

// A benchmark is checked as a function that nothing calls. It needs a caller only to give it
// arguments, or to instantiate it if its name has a `<`. Any other caller would run it twice.
#define __TIDY_BENCHMARK_NUMBERED(name, number) name##number
#define __TIDY_BENCHMARK_NAME(name, number) __TIDY_BENCHMARK_NUMBERED(name, number)
#define __TIDY_REGISTER \
    static ::benchmark::internal::Benchmark *__TIDY_BENCHMARK_NAME(registered_, __COUNTER__) = ::benchmark::internal::registered()
#define __TIDY_BENCHMARK_CALL(...)                                                                 \
    static void __TIDY_BENCHMARK_NAME(benchmark_, __COUNTER__)(::benchmark::State &state) { __VA_ARGS__; } \
    __TIDY_REGISTER
#define BENCHMARK(...) __TIDY_BENCHMARK_CALL(if constexpr (__builtin_strchr(#__VA_ARGS__, '<') != nullptr) (__VA_ARGS__)(state))
#define BENCHMARK_CAPTURE(function, name, ...) __TIDY_BENCHMARK_CALL(function(state, __VA_ARGS__))
#define BENCHMARK_TEMPLATE(function, ...) __TIDY_BENCHMARK_CALL(function<__VA_ARGS__>(state))
#define BENCHMARK_DEFINE_F(Fixture, name)                                                          \
    struct Fixture##_##name##_Benchmark : Fixture {                                                \
        void BenchmarkCase(::benchmark::State &);                                                  \
    };                                                                                             \
    void Fixture##_##name##_Benchmark::BenchmarkCase
#define BENCHMARK_F(Fixture, name) BENCHMARK_DEFINE_F(Fixture, name)
#define BENCHMARK_REGISTER_F(Fixture, name) __TIDY_REGISTER
#define BENCHMARK_MAIN() int main(int, char **)
