// The stand-ins for the C++ library and Thrust, and the way back to the installed libraries.
#include "tests/frontend/c/reading.h"

#include "analyzer/frontend/c/host/toolkit.h"
#include "common/path.h"

#include <stdlib.h>
#include <sys/stat.h>

static void open_with_trace(void)
{
    reading_open();
    setenv("CUBLAS_TIDY_TRACE", "trace", 1);
    unsetenv("CUBLAS_TIDY_LIBRARIES");
}

TestSuite(stand_ins, .init = open_with_trace, .fini = sandbox_close);

#define FALLS_BACK "needs the installed libraries"

static void expect_same_functions(const char *path, const char *text)
{
    const IrUnit *quick = read_text(path, text);
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
    cr_expect_not(is_damaged(quick));
    setenv("CUBLAS_TIDY_LIBRARIES", "installed", 1);
    const IrUnit *installed = read_text(path, text);
    cr_expect_str_eq(dump(quick), dump(installed));
    cr_assert_eq(quick->functions.count, installed->functions.count);
    for (size_t i = 0; i < quick->functions.count; i++)
        cr_expect_str_eq(quick->functions.items[i]->key, installed->functions.items[i]->key);
}

// A unit of one kind may call a function in a unit of the other, and index its arrays.
Test(stand_ins, types_have_the_sizes_and_link_names_of_the_installed_ones)
{
    static const char *const types[] = {"array<int, 3>",
                                        "atomic<int>",
                                        "chrono::milliseconds",
                                        "chrono::steady_clock::time_point",
                                        "complex<float>",
                                        "condition_variable",
                                        "default_random_engine",
                                        "deque<int>",
                                        "filesystem::directory_entry",
                                        "filesystem::path",
                                        "fstream",
                                        "function<void(int)>",
                                        "ifstream",
                                        "istringstream",
                                        "list<int>",
                                        "map<int, long>",
                                        "map<int, long>::iterator",
                                        "mt19937",
                                        "mutex",
                                        "normal_distribution<float>",
                                        "ofstream",
                                        "optional<int>",
                                        "ostream",
                                        "ostringstream",
                                        "pair<char, long>",
                                        "priority_queue<int>",
                                        "promise<int>",
                                        "queue<int>",
                                        "ranlux24_base",
                                        "regex",
                                        "smatch",
                                        "runtime_error",
                                        "set<int>",
                                        "shared_ptr<int>",
                                        "string",
                                        "string_view",
                                        "stringstream",
                                        "thread",
                                        "tuple<char, long, int>",
                                        "uniform_real_distribution<float>",
                                        "unique_ptr<int[]>",
                                        "unique_ptr<int, void (*)(int *)>",
                                        "unordered_map<int, long>",
                                        "unordered_set<int>",
                                        "vector<bool>",
                                        "vector<int>",
                                        "vector<int>::const_iterator",
                                        "weak_ptr<int>"};
    Text text = {.arena = test_arena};
    text_add(&text, "#include <bits/stdc++.h>\n");
    for (size_t i = 0; i < LENGTH(types); i++)
        text_printf(&text, "long f%zu(std::%s *) { return sizeof(std::%s); }\n", i, types[i],
                    types[i]);
    expect_same_functions("a.cpp", text_string(&text));
}

Test(stand_ins, code_is_lowered_as_with_the_installed_library)
{
    expect_same_functions(
        "a.cpp",
        "#include <algorithm>\n#include <functional>\n#include <iostream>\n#include <limits>\n"
        "#include <memory>\n#include <numeric>\n#include <tuple>\n#include <vector>\n"
        "long f(int n, std::shared_ptr<float> p) {\n"
        "  std::vector<float> v(n, 1), w(v.begin(), v.end() - 1);\n"
        "  auto u = std::make_unique<float[]>(std::max(n, 4));\n"
        "  std::copy(v.begin(), v.end(), u.get());\n"
        "  std::function<int(int)> g = [&](int i) { return i + v.size(); };\n"
        "  auto [a, b] = std::make_tuple(g(1), p.get());\n"
        "  const int k = std::max({2, 9, 4}) + std::lcm(4, 6), table[k] = {};\n"
        "  u.reset();\n  std::cout << \"n = \" << n << std::endl;\n"
        "  return a + std::numeric_limits<int>::max() + std::numeric_limits<short>::min(); }\n");
}

Test(stand_ins, thrust_links_to_the_installed_thrust)
{
    unsetenv("CUBLAS_TIDY_TOOLKIT");
    if (!toolkit_find(test_arena, NULL).root)
        cr_skip_test("no CUDA toolkit is installed");
    expect_same_functions("a.cu",
                          "#include <thrust/device_vector.h>\n#include <thrust/host_vector.h>\n"
                          "long f(thrust::device_vector<float> &v, thrust::device_ptr<int> p, "
                          "thrust::host_vector<int> &h)\n"
                          "{ return v.size() + sizeof v + sizeof p + sizeof h; }\n");
}

Test(stand_ins, libcudacxx_has_the_sizes_and_constants_of_the_installed_one)
{
    unsetenv("CUBLAS_TIDY_TOOLKIT");
    const char *include = toolkit_find(test_arena, NULL).include;
    if (!include || !path_exists(path_join(test_arena, include, "cccl/cuda/std/tuple")))
        cr_skip_test("no libcu++ is installed");
    expect_same_functions(
        "a.cu",
        "#include <cuda/std/array>\n#include <cuda/std/complex>\n"
        "#include <cuda/std/limits>\n#include <cuda/std/tuple>\n"
        "using Z = cuda::std::complex<float>;\n"
        "long f(Z *z, cuda::std::array<int, 3> &a, cuda::std::tuple<char, long, int> &t) {\n"
        "  constexpr int n = cuda::std::get<1>(cuda::std::make_tuple(2, 5));\n"
        "  *z = Z(1, 2);\n"
        "  return sizeof a + sizeof t + alignof(Z) + n +\n"
        "         cuda::std::numeric_limits<short>::max(); }\n");
}

Test(stand_ins, the_built_in_headers_of_hip_need_nothing_more)
{
    cr_expect_not(is_damaged(read_text("a.cpp", "#include <hip/hip_runtime.h>\n#include <vector>\n"
                                                "void f(std::vector<int> &) { hipFree(0); }\n")));
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
}

Test(stand_ins, a_header_of_the_project_is_not_taken_for_google_benchmark)
{
    sandbox_write("benchmark/benchmark.h", "struct Timer { int laps; };\n");
    cr_expect_not(is_damaged(read_text(
        "a.cpp", "#include \"benchmark/benchmark.h\"\nint f(Timer t) { return t.laps; }\n")));
}

Test(stand_ins, common_uses_of_thrust_cub_and_cooperative_groups_need_nothing_more)
{
    unsetenv("CUBLAS_TIDY_TOOLKIT");
    if (!toolkit_find(test_arena, NULL).root)
        cr_skip_test("no CUDA toolkit is installed");
    const IrUnit *unit = read_text(
        "a.cu",
        "#include <cooperative_groups.h>\n#include <cub/cub.cuh>\n#include "
        "<thrust/transform_reduce.h>\n"
        "namespace cg = cooperative_groups;\n"
        "__global__ void k(float *x) { using Sum = cub::BlockReduce<float, 64>;\n"
        "  __shared__ Sum::TempStorage room; x[0] = Sum(room).Sum(x[1]);\n"
        "  x[2] = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), x[3], "
        "cg::plus<float>()); }\n"
        "float g(thrust::default_random_engine &e) {\n"
        "  return thrust::random::normal_distribution<float>(0, 1)(e); }\n"
        "int f(int *p, int n, cudaStream_t s) { auto d = thrust::device_pointer_cast(p);\n"
        "  thrust::fill(thrust::cuda::par.on(s), d, d + n, 1);\n"
        "  return thrust::reduce(thrust::device, d, d + n, 0) + thrust::reduce(d, d + n) +\n"
        "    thrust::transform_reduce(d, d + n, thrust::square<int>(), 0, thrust::plus<int>()); "
        "}\n");
    cr_expect_not(is_damaged(unit), "%s", sandbox_read("trace"));
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
}

Test(stand_ins, what_they_lack_is_read_with_the_installed_library)
{
    static const char *const programs[] = {
        "#include <bitset>\nint f() { return std::bitset<3>().size(); }\n",
        "#include <bitset>\nusing namespace std;\nint f() { return bitset<3>().size(); }\n",
        "#include <list>\nvoid f(std::list<int> &l) { l.unique(); }\n",
        "#include <ext/numeric_traits.h>\nint f() { return 1; }\n",
        "#include <cstddef>\nint f() { return std::to_integer<int>(std::byte{1}); }\n",
        // These clash with headers that they never asked for.
        "double y1;\ndouble f() { return y1; }\n",
        "namespace std {}\nusing namespace std;\nint queue[3];\nint f() { return queue[1]; }\n",
        "int f(int EOF) { return EOF; }\n",
    };
    for (size_t i = 0; i < LENGTH(programs); i++) {
        sandbox_write("trace", "");
        const IrUnit *unit = read_text("a.cpp", programs[i]);
        expect_contains(sandbox_read("trace"), FALLS_BACK);
        cr_expect(unit->functions.count == 1 && !is_damaged(unit) && !unit->missing_headers.count,
                  "%s", programs[i]);
    }
}

Test(stand_ins, a_missing_header_of_the_project_is_no_reason_to_give_them_up)
{
    read_text("a.cpp", "#include <vector>\n#include \"lost.h\"\n"
                       "int f(std::vector<Thing> &v) { return std::max(v[0].width(), 1); }\n");
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
}

Test(stand_ins, spans_and_concepts_are_read_as_with_the_installed_library)
{
    expect_same_functions(
        "a.cpp",
        "#include <array>\n#include <concepts>\n#include <span>\n#include <vector>\n"
        "template <std::floating_point T> T *at(std::span<T> s, int i) { return s.data() + i; }\n"
        "long count(std::span<const float> s) { return s.size() + sizeof s; }\n"
        "long f(std::vector<float> &v, std::array<float, 3> &a, float *p) {\n"
        "    std::span<float> s(p, 8);\n"
        "    return count(v) + count(a) + count(s.subspan(2)) + *at(s, 1) + s[0];\n}\n");
}

Test(stand_ins, only_a_rare_view_needs_the_installed_library)
{
    cr_expect_not(is_damaged(read_text(
        "a.cpp", "#include <ranges>\n#include <vector>\n"
                 "float f(std::vector<int> &v) { float sum = 0;\n"
                 "  auto some = v | std::views::drop(1) | std::views::transform([](int i) { return "
                 "i / 2.f; });\n"
                 "  for (int i : std::views::iota(0, 4)) sum += some[i] + *some.begin();\n"
                 "  return sum; }\n")));
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
    cr_expect_not(
        is_damaged(read_text("a.cpp", "#include <ranges>\n"
                                      "long f() { return std::views::single(4).size(); }\n")));
    expect_contains(sandbox_read("trace"), FALLS_BACK);
}

#define BUNDLED_FRAMEWORK "#define TEST(a, b) void bundled_##b()\n#define EXPECT_THAT(a, b)\n"

Test(stand_ins, a_bundled_test_framework_is_not_read)
{
    sandbox_write("gtest/gtest.h", BUNDLED_FRAMEWORK);
    const IrUnit *unit =
        read_text("a.cpp", "#include \"gtest/gtest.h\"\nTEST(a, b) { EXPECT_EQ(1, 2); }\n");
    cr_assert(unit->functions.count == 1 && !is_damaged(unit));
    cr_expect_str_eq(unit->functions.items[0]->name, "a_b_Test::TestBody");
}

Test(stand_ins, a_test_that_needs_more_gets_the_real_framework)
{
    static const char *const bodies[] = {"EXPECT_THAT(1, 2);", "testing::rare();"};
    sandbox_write("gtest/gtest.h", BUNDLED_FRAMEWORK "namespace testing { void rare(); }\n");
    for (size_t i = 0; i < LENGTH(bodies); i++) {
        const IrUnit *unit = read_text(
            "a.cpp", string_format(test_arena, "#include \"gtest/gtest.h\"\nTEST(a, b) { %s }\n",
                                   bodies[i]));
        cr_assert(unit->functions.count == 1 && !is_damaged(unit));
        cr_expect_str_eq(unit->functions.items[0]->name, "bundled_b");
    }
}

Test(stand_ins, a_missing_header_costs_one_more_parse)
{
    const IrUnit *unit = read_text("a.cpp", "#include <lost/lost.h>\n"
                                            "struct A : public ::lost::inner::Base { const "
                                            "lost::List<int> &all(const lost::json &); };\n"
                                            "void f(int n) { assert(n > 0); }\n");
    cr_expect_not(is_damaged(unit));
    expect_contains(sandbox_read("trace"), "parse 2");
    expect_lacks(sandbox_read("trace"), "parse 3");
}

// Reads a.cu and b.cu, and expects them to need one precompiled header.
static void expect_one_prelude(bool shares_narrow_floats)
{
    mkdir("cache", 0700);
    for (const char *name = "ab"; *name; name++) {
        Source source = source_at(string_format(test_arena, "%c.cu", *name), "");
        source.cache_folder = "cache";
        source.shares_narrow_floats = shares_narrow_floats;
        cr_expect_not(is_damaged(read_source(source)));
    }
    cr_expect_str_eq(sandbox_run("ls cache | grep -c -v files").out, "1\n");
}

Test(stand_ins, sources_with_different_includes_share_a_precompiled_header)
{
    sandbox_write("a.cu", "#include <vector>\n#include <cublas_v2.h>\n" GEMM_FUNCTION);
    sandbox_write("b.cu", "#include <map>\n#include <cuda_fp16.h>\nstd::map<int, __half> m;\n");
    expect_one_prelude(true);
}

Test(stand_ins, so_do_sources_that_need_the_installed_library)
{
    sandbox_write(
        "a.cu", "#include <complex.h>\n#include <vector>\n#include <cublas_v2.h>\n" GEMM_FUNCTION);
    sandbox_write("b.cu", "#include <list>\n#include <map>\n#include <complex.h>\nstd::map<int, "
                          "std::list<int>> m;\n");
    expect_one_prelude(false);
}

Test(stand_ins, the_narrow_floats_are_whole_where_a_macro_alone_names_them)
{
    unsetenv("CUBLAS_TIDY_TOOLKIT");
    const IrUnit *unit = read_text("a.cpp", "#include <cublas_v2.h>\n#define REAL __half\n"
                                            "long f() { return sizeof(REAL); }\n");
    cr_expect_not(is_damaged(unit));
    expect_lacks(sandbox_read("trace"), "parse 2");
    expect_lacks(sandbox_read("trace"), FALLS_BACK);
}
