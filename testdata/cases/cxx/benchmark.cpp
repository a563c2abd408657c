#include "../cases.h"

#include <benchmark/benchmark.h>

static void scaling(benchmark::State &state)
{
    int n = state.range(0);
    cublasHandle_t h = new_handle();
    float *x = matrix(n, 1);
    for (auto _ : state)
        cublasSscal(h, n, &one, x, 1); // verdict: proved
    state.SetBytesProcessed(state.iterations() * n * sizeof *x);
    state.counters["rate"] = benchmark::Counter(n, benchmark::Counter::kIsRate);
}
BENCHMARK(scaling)->RangeMultiplier(2)->Range(8, 64)->Args({1, 2})->Unit(benchmark::kMillisecond);

template <int count> static void by_template(benchmark::State &state)
{
    float *x = matrix(8, 1);
    while (state.KeepRunning())
        cublasSscal(new_handle(), count, &one, x, 1); // expect: out-of-bounds
}
BENCHMARK_TEMPLATE(by_template, 9);

template <class T> static void by_type(benchmark::State &)
{
    cublasSscal(new_handle(), sizeof(T), &one, matrix(8, 1), 1); // verdict: proved
}
BENCHMARK(by_type<double>);

static void with_arguments(benchmark::State &state, int count)
{
    float *x = matrix(8, 1);
    for (auto _ : state)
        cublasSscal(new_handle(), count, &one, x, 1); // verdict: proved
}
BENCHMARK_CAPTURE(with_arguments, all, 8);

struct Buffers : benchmark::Fixture {};

BENCHMARK_DEFINE_F(Buffers, scaling)(benchmark::State &)
{
    cublasSscal(new_handle(), 8, &one, matrix(8, 1), 1); // verdict: proved
}
BENCHMARK_REGISTER_F(Buffers, scaling)->UseManualTime();

BENCHMARK_MAIN();
