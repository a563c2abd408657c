// The functions of headers that a source cannot use are not parsed.
#include "tests/frontend/c/reading.h"

TestSuite(unused, .init = reading_open, .fini = sandbox_close);

// The names of the functions of a.cpp, which includes a.h. None may be damaged.
static const char *functions_of(const char *header, const char *code, const char *wanted)
{
    sandbox_write("a.h", header);
    sandbox_write("a.cpp", string_format(test_arena, "#include \"a.h\"\n%s\n", code));
    Source source = source_at("a.cpp", "");
    StringList wanted_names = string_split(test_arena, wanted, " "), names = {0};
    source.wanted_functions = &wanted_names;
    const IrUnit *unit = read_source(source);
    cr_expect_not(is_damaged(unit), "%s", header);
    list_each (IrFunction *const, function, &unit->functions)
        list_push(test_arena, &names, (*function)->name);
    list_sort(&names, compare_strings);
    return strings_join(test_arena, names, " ");
}

Test(unused, only_what_the_source_leads_to_is_read)
{
    const char *header = "inline int c() { return 1; }\n"
                         "static int b() { return c(); }\n"
                         "template <class T> T d(T x) { return lost(x); }\n"
                         "inline int e() {\n#if 1\n#pragma unroll\nfor (;;) d(b());\n#endif\n}\n"
                         "inline int in_macro() { return 2; }\n#define TWO in_macro()\n"
                         "inline int w() { return 3; }\n";
    cr_expect_str_eq(functions_of(header, "int a() { return b() + TWO; }", ""), "a b c in_macro");
    cr_expect_str_eq(functions_of(header, "static void a() {}", "w"), "a in_macro w");
}

Test(unused, a_function_stays_if_it_can_run_without_being_named)
{
    static const char *const headers[][2] = {
        {"int f() { return 1; }", "f"},
        {"template <class T> void f();\ntemplate <> inline void f<int>() {}", "f"},
        {"struct S { void f(); };\ninline void S::f() {}", "S::f"},
        {"struct S {};\ninline int operator+(S, S) { return 1; }", "operator+"},
        {"struct S {};\ninline int *begin(S) { return 0; }", "begin"},
        {"__attribute__((constructor)) static void f() {}", "f"},
        {"#define FIRST __attribute__((constructor))\nFIRST static void f() {}", "f"},
        {"#define DEFINE(name) void name##1()\nstatic DEFINE(f) {}", "f1"},
        {"inline void f() {\n#define N 1\n}\nint n[N];", "f"},
        {"#include <cublas_v2.h>\ninline void f(cublasHandle_t h) { cublasCreate(&h); }", "f"},
    };
    for (size_t i = 0; i < LENGTH(headers); i++)
        cr_expect_str_eq(functions_of(headers[i][0], "", ""), headers[i][1], "%s", headers[i][0]);
}

Test(unused, a_name_that_a_macro_pastes_together_is_found)
{
    cr_expect_str_eq(functions_of("inline int get_n(long) { return 4; }\n"
                                  "#define GET(name) get_##name(1)\n",
                                  "int a() { return GET(n); }", ""),
                     "a get_n");
}
