// Calls behind conditions: which macros are assumed, and what is said of the calls still hidden.
#include "tests/frontend/c/reading.h"

TestSuite(guards, .init = reading_open, .fini = sandbox_close);

#define CALL GEMM_FUNCTION

static const char *guards_with(const char *flags, const char *text)
{
    sandbox_write("a.c", text);
    Source source = source_at("a.c", flags);
    return words(clang_guard_macros(test_arena, &source));
}

#define expect_guards(text, macros) cr_expect_str_eq(guards_with("", text), macros)

Test(guards, the_least_that_shows_the_call_is_assumed)
{
    expect_guards("#ifdef GPU\n" CALL "#endif\n", "GPU");
    expect_guards("#ifndef GPU\n#else\n" CALL "#endif\n", "GPU");
    expect_guards("#if defined(A) && B\n" CALL "#endif\n", "A B");
    expect_guards("#if defined A && !defined B\n" CALL "#endif\n", "A");
    expect_guards("#ifdef A\n#if B\n" CALL "#endif\n#endif\n", "B A");
    expect_guards("#if USE_HIP || USE_CUDA\n" CALL "#endif\n", "USE_CUDA");
    expect_guards("#if MKL\n#elif GPU\n" CALL "#endif\n", "GPU");
    expect_guards("#if LEVEL >= 3\n" CALL "#endif\n", "LEVEL=3");
    expect_guards("#define NV 2\n#if KIND == NV\n" CALL "#endif\n", "KIND=NV");
    expect_guards("#ifndef GPU\n#define GPU 0\n#endif\n#if GPU\n" CALL "#endif\n", "GPU");
    expect_guards("#if WITH\n#define HAVE\n#endif\n#ifdef HAVE\n" CALL "#endif\n", "WITH");
    expect_guards("#ifdef GPU\n#define GEMM cublasSgemm\n#endif\nvoid f() { GEMM(1); }", "GPU");
}

Test(guards, nothing_is_assumed_without_need_or_against_the_source)
{
    expect_guards("#ifdef DEBUG\nint x;\n#endif\n" CALL, "");
    expect_guards("#ifndef CPU_ONLY\n" CALL "#endif\n", "");
    expect_guards("#if 0\n" CALL "#endif\n", "");
    expect_guards("#define GPU 0\n#if GPU\n" CALL "#endif\n", "");
    expect_guards("#ifdef _WIN32\n" CALL "#endif\n", "");
    expect_guards("#if CUDART_VERSION >= 9000\n" CALL "#endif\n", "");
    expect_guards("#ifdef HALF\n" CALL "#else\n" CALL "#endif\n", "");
    expect_guards("#ifdef GPU\n// " GEMM_CALL "\nchar *s = \"" GEMM_CALL "\";\n#endif\n", "");
    cr_expect_str_eq(guards_with("-DGPU=0", "#if GPU\n" CALL "#endif\n"), "");
    cr_expect_str_eq(guards_with("-U GPU", "#if GPU\n" CALL "#endif\n"), "");
}

Test(guards, a_guard_may_be_on_an_include_or_a_directive)
{
    sandbox_write("gpu.h", "#ifndef GPU_H\n#define GPU_H\n" CALL "#endif\n");
    expect_guards("#ifdef GPU\n#include \"gpu.h\"\n#endif\n", "GPU");
    expect_guards("#ifdef ACC\n#pragma acc data copy(a)\n#endif\n" CALL, "ACC");
    expect_guards("#ifdef ACC\n#pragma acc data copy(a)\n#endif\n", "");
}

Test(guards, a_call_needs_the_guard_of_its_header_too)
{
    sandbox_write("gpu.h", "#ifdef GPU\n#include <cublas_v2.h>\ntypedef int Size;\n#endif\n");
    expect_guards("#include \"gpu.h\"\n" CALL, "GPU");
    expect_guards("#include \"gpu.h\"\n", "");
    expect_guards("#include \"gpu.h\"\n#if 0\n" CALL "#endif\n", "");
    expect_guards("#include \"gpu.h\"\n#include <cublas_v2.h>\n" CALL, "");
    expect_guards("#ifdef HIP\n#include <hipblas/hipblas.h>\n#endif\n" CALL, "");
}

Test(guards, a_guarded_call_is_read_and_its_macro_named)
{
    const IrUnit *unit = read_text("a.c", "#ifdef GPU\n#include <cublas_v2.h>\n" CALL "#endif\n");
    expect_gemms(unit, 1);
    cr_expect_str_eq(words(unit->assumed_macros), "GPU");
}

Test(guards, under_a_compile_database_it_is_unread)
{
    sandbox_write("a.c", "#ifdef GPU\n" CALL "#endif\n");
    Source source = source_at("a.c", "");
    source.may_assume_macros = false;
    const IrUnit *unit = read_source(source);
    cr_assert_eq(unit->unread_calls.count, 1);
    cr_expect_str_eq(unit->unread_calls.items[0].name, "cublasSgemm");
    cr_expect_str_eq(unit->unread_calls.items[0].reason, "behind `#ifdef GPU`");
    cr_expect_eq(unit->unread_calls.items[0].location.line, 2);
}

Test(guards, other_files_macros_count_where_tested_and_harmless)
{
    sandbox_write("a.c", "#ifdef GPU\nint x;\n#endif\n#ifndef OTHER\n" CALL "#endif\n");
    Source source = source_at("a.c", "");
    source.assumed_macros = (StringList){(const char *[]){"GPU", "OTHER", "UNUSED"}, 3, 3};
    cr_expect_str_eq(words(read_source(source)->assumed_macros), "GPU");
}

static const char *reasons(const char *text)
{
    const IrUnit *unit =
        read_text("a.cpp", string_format(test_arena, "#include <cublas_v2.h>\n%s", text));
    StringList all = {0};
    list_each (const IrUnreadCall, call, &unit->unread_calls)
        list_push(test_arena, &all, call->reason);
    return words(all);
}

Test(guards, every_lost_call_has_a_reason)
{
    cr_expect_str_eq(reasons("#if 0\n" CALL "#endif\n"), "behind `#if 0`");
    cr_expect_str_eq(reasons("#ifndef A\n" CALL "#else\n" CALL "#endif\n"),
                     "behind the `#else` of `#ifndef A`");
    cr_expect_str_eq(reasons("#if CUDART_VERSION < 9000\n" CALL "#endif\n"),
                     "behind `#if CUDART_VERSION < 9000`");
    cr_expect_str_eq(reasons("#undef cublasSgemm\n#define cublasSgemm(...)\n" CALL),
                     "its name is a macro for something else");
    cr_expect_str_eq(reasons("#define GO " GEMM_CALL "\n#if 0\nvoid f() { GO; }\n#endif\n"),
                     "behind `#if 0`");
    cr_expect_str_eq(reasons("int f(int, ] { " GEMM_CALL "; }"),
                     "in code that could not be parsed");
}

Test(guards, a_lost_call_in_clean_code_is_not_blamed_on_the_parse)
{
    cr_expect_str_eq(
        reasons("template <int N> void f(cublasHandle_t h, int n, float *a, float *c)\n"
                "{ if constexpr (N) " GEMM_CALL "; }\nvoid g() { f<0>(0, 1, 0, 0); }"),
        "in code that is never instantiated or run");
    cr_expect_str_eq(reasons("void f(cublasHandle_t h) { cublasSscal(h, 1); }"),
                     "it has the wrong number of arguments");
}

Test(guards, what_is_read_or_is_no_call_is_not_unread)
{
    cr_expect_str_eq(reasons("#define UNUSED " GEMM_CALL "\n"), "");
    cr_expect_str_eq(reasons("#if 0\nvoid f() { cublasCreate(&h); }\n#endif\n"), "");
    cr_expect_str_eq(reasons("cublasStatus_t cublasSscal(cublasHandle_t, int, const float *, "
                             "float *, int);\n"),
                     "");
    cr_expect_str_eq(reasons("#define TWICE(x) x; x\n#define GO(t) cublas##t##scal(h, 1, a, a, 1)\n"
                             "#define SCAL cublasSscal\n"
                             "void f(cublasHandle_t h, float *a) {\n"
                             "  TWICE(cublasSscal(h, 1, a, a, 1)); GO(S); TWICE(GO(S));\n"
                             "  SCAL(h, 1, a, a, 1); ::cublasSscal(h, 1, a, a, 1);\n}\n"),
                     "");
}

Test(guards, the_macros_that_a_build_might_define_are_listed)
{
    sandbox_write("a.h",
                  "#ifndef A_H\n#define A_H\n#ifndef ROWS\n#define ROWS 1\n#endif\n#endif\n");
    sandbox_write("b.h", "#if !defined(B_H)\n#define B_H 1\nextern int b;\n#endif\n");
    sandbox_write("c.h", "#ifndef COLUMNS\n#define COLUMNS 1\n#endif\n");
    sandbox_write("a.c", "#include \"a.h\"\n#include \"b.h\"\n#include \"c.h\"\n#include \"a.h\"\n"
                         "#define OWN\n#define ALIAS LEVEL\n"
                         "#if defined BIG || ALIAS > 2 || BIG\n#ifdef UNREACHED\n#endif\n#endif\n"
                         "#ifdef OWN\n#elif defined LATER\n#endif\n"
                         "#if _WIN32 || __CUDACC__ || NDEBUG || !defined M_PI || ON || OFF\n"
                         "#endif\n" GEMM_FUNCTION);
    Source source = source_at("a.c", "-DON -UOFF");
    cr_expect_str_eq(words(read_source(source)->undefined_macros), "ROWS COLUMNS BIG LEVEL");
    source.may_assume_macros = false;
    cr_expect_str_eq(words(read_source(source)->undefined_macros), "");
    sandbox_run("rm b.h");
    cr_expect_str_eq(words(read_source(source)->undefined_macros), "ROWS COLUMNS BIG LEVEL");
}
