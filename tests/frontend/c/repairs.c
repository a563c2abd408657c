// Fragments, wrong extensions and missing headers.
#include "tests/frontend/c/reading.h"

#include <stdlib.h>

TestSuite(repairs, .init = reading_open, .fini = sandbox_close);

#define PARAMETERS "cublasHandle_t h, int n, float *a, float *c"
#define LOST "#include <cublas_v2.h>\n#include \"lost.h\"\n"

static const IrUnit *expect_whole(const char *path, const char *text)
{
    const IrUnit *unit = read_text(path, text);
    expect_gemms(unit, 1);
    cr_expect_not(is_damaged(unit), "%s", dump(unit));
    return unit;
}

// The call is read, with a value for each argument, but no one may rely on what is absent.
static const IrUnit *expect_rescued(const char *path, const char *text)
{
    const IrUnit *unit = read_text(path, text);
    expect_gemms(unit, 1);
    cr_expect(is_damaged(unit), "%s", dump(unit));
    list_each (const IrArgument, argument, &first_call(unit, "cublasSgemm")->call->arguments)
        cr_expect_neq(argument->value->kind, IR_UNKNOWN, "%s", dump(unit));
    return unit;
}

Test(repairs, forgotten_includes_are_implied)
{
    const char *text = "int f(cublasHandle_t h, int64_t n) { bool b = true; float *c;\n"
                       "float *a = (float *)malloc(n); cudaMalloc((void **)&c, n);\n"
                       "assert(n > 0); printf(\"%d\", CblasTrans); " GEMM_CALL "; return b; }\n";
    expect_whole("a.c", text);
    expect_whole("a.cpp", text);
    expect_whole("a.cu", text);
    expect_whole("b.cpp", "void f(" PARAMETERS ") { std::vector<float> v(n); vector<int> w(n);\n"
                          "cout << n << endl; " GEMM_CALL "; }\n");
}

Test(repairs, the_legacy_api_is_told_by_its_arguments)
{
    const IrUnit *unit = read_text("a.c", "void f(float *x) { cublasSscal(4, 2.0f, x, 1); }\n");
    cr_expect_str_eq(first_call(unit, "cublasSscal")->call->name, "cublasSscal");
    cr_expect_not(is_damaged(unit));
}

Test(repairs, the_language_is_the_one_that_the_code_needs)
{
    expect_whole("a.c", "namespace x {\n" GEMM_FUNCTION "}\n");
    expect_whole("b.c", "void f(" PARAMETERS ", int &r) { " GEMM_CALL "; }\n");
    expect_whole("c.h", "#pragma once\nclass A { " GEMM_FUNCTION "};\n");
    expect_whole("d.c", "__global__ void k(float *a) { a[threadIdx.x] = 0; }\n"
                        "void g(float *a) { k<<<1, 1>>>(a); }\n" GEMM_FUNCTION);
    expect_whole("e.cpp", "#ifdef __CUDACC__\n" GEMM_FUNCTION "#endif\n");
    expect_whole("f.c", "int class, new; float *g(void *p) { return p; }\n" GEMM_FUNCTION);
}

Test(repairs, bare_statements_get_a_function)
{
    const char *text = "#define N 4\ncublasHandle_t h; float *a, *c; int n = N;\n"
                       "cublasCreate(&h);\ncudaMalloc((void **)&a, n);\n"
                       "for (int i = 0; i < n; i++) { n--; }\n" GEMM_CALL ";\n";
    cr_expect_eq(first_call(expect_whole("a.c", text), "cublasSgemm")->location.line, 6);
    expect_whole("a.cpp", text);
    expect_rescued("b.c", GEMM_CALL ";");
    expect_rescued("b.cu", "cublasStatus_t status = " GEMM_CALL ";\nif (status) puts(\"no\");\n");
    expect_rescued("c.c", "void f(" PARAMETERS ") {\n...\n" GEMM_CALL ";\n...\n}\n");
}

Test(repairs, missing_headers_are_named_and_templates_still_instantiate)
{
    const IrUnit *unit = expect_whole(
        "a.cpp", LOST "#include <far/away.hpp>\n#include \"../up.h\"\n#include \"/no/such.h\"\n"
                      "#define NAME \"computed.h\"\n#include NAME\n"
                      "#if 0\n#include \"unused.h\"\n#endif\n"
                      "#if __has_include(<optional.h>)\n#include <optional.h>\n#endif\n"
                      "template <class T> void f(cublasHandle_t h, int n, T *a, T *c) { " GEMM_CALL
                      "; }\nvoid g(float *p) { f(0, 1, p, p); }\n");
    cr_expect_str_eq(words(unit->missing_headers),
                     "lost.h far/away.hpp ../up.h computed.h /no/such.h");
}

Test(repairs, includes_written_for_another_machine_are_found)
{
    sandbox_write("sub/gemm.h", GEMM_FUNCTION);
    const IrUnit *unit =
        expect_whole("a.c", "#include \"/no/cuda/include/cublas_v2.h\"\n"
                            "#include \"Sub\\GEMM.h\"\n#include \"Sub\\other.h\"\n");
    cr_expect_str_eq(words(unit->missing_headers), "Sub\\other.h");
}

Test(repairs, check_macros_are_guessed)
{
    const IrUnit *unit = expect_whole(
        "a.cpp", LOST "void f(" PARAMETERS ") { CHECK_EQ(n, 7) << \"n\" << n; ASSERT(n < 9);\n"
                      "if (!a) LOG(FATAL) << \"a\"; checkErrors(" GEMM_CALL "); }\n");
    expect_contains(dump(unit), "n == 7");
    expect_contains(dump(unit), "n < 9");
    unit = expect_whole("a.c", LOST "void f(" PARAMETERS ") { CHECK(" GEMM_CALL "); }\n");
    expect_lacks(dump(unit), "branch");
}

Test(repairs, a_check_of_a_status_is_not_taken_for_an_assertion)
{
    const IrUnit *unit = read_text("a.cpp", LOST "void f(" PARAMETERS ") { int status = " GEMM_CALL
                                                 "; CHECK(status); }\n");
    expect_gemms(unit, 1);
    expect_lacks(dump(unit), "branch");
}

Test(repairs, export_macros_are_dropped)
{
    expect_whole("a.c", LOST "MY_API void MY_CALL f(" PARAMETERS ") { " GEMM_CALL "; }\n");
    expect_whole("a.cpp", LOST "class MY_API A { " GEMM_FUNCTION "};\nREGISTER(A, \"a\");\n");
}

Test(repairs, unknown_classes_keep_their_methods)
{
    expect_rescued("a.cpp", LOST "void Layer::run(float *a) const { " GEMM_CALL "; }\n");
    expect_rescued("b.cpp", LOST "net::Layer::Layer(float *a) { this->x = 1; " GEMM_CALL "; }\n");
    expect_rescued("c.cpp", LOST "struct A : public Base { void f() { " GEMM_CALL "; } };\n");
    expect_rescued("d.cpp", LOST "TEST(Gemm, Works) { " GEMM_CALL "; }\n");
}

Test(repairs, a_template_survives_unknown_types_and_members)
{
    const IrUnit *unit = read_text(
        "a.cpp", LOST "template <class T> void f(cublasHandle_t h, const Config &config, T *a) {\n"
                      "boost::shared_ptr<T> p; lib::List<T> list; int n = config.shape().dim(0);\n"
                      "T *c = allocate<T>(n); if (config.mode == FAST) " GEMM_CALL "; }\n"
                      "void g(Config &config, float *a) { f(0, config, a); }\n");
    expect_gemms(unit, 1);
}

Test(repairs, statements_on_unknown_values_keep_their_bodies)
{
    expect_rescued("a.c", LOST "void f(void) { switch (mode) { case ON_GPU: " GEMM_CALL "; } }\n");
    expect_rescued("b.c", LOST "void f(void) { for (i = 0; i < n; i++) " GEMM_CALL "; }\n");
    expect_rescued("a.cpp", LOST "void f() { for (auto &blob : blobs) " GEMM_CALL "; }\n");
    expect_rescued("b.cpp", LOST "void f(Tensor t) { float *a = t.data<float>(), *c = a;\n"
                                 "int n = lib::narrow<int>(t.size()); lazy::" GEMM_CALL "; }\n");
}

Test(repairs, a_guessed_type_has_no_size)
{
    const char *text = LOST "void f(cublasHandle_t h, index_t n, matrix m) { real *a;\n"
                            "cudaMalloc((void **)&a, 4 * sizeof(real)); float *c = m.data;\n"
                            "for (index_t i = 0; i < m.rows; i++) " GEMM_CALL "; }\n";
    for (int is_cxx = 0; is_cxx < 2; is_cxx++) {
        const IrUnit *unit = read_text(is_cxx ? "a.cpp" : "a.c", text);
        expect_gemms(unit, 1);
        const IrExpr *size = first_call(unit, "cudaMalloc")->call->arguments.items[1].value;
        cr_expect_neq(size->kind, IR_INTEGER, "%s", dump(unit));
        expect_lacks(dump(unit), "800");
    }
}

// The gaps of that kind in the unit, each as `variable:name`, with `*` for every variable.
static const char *gaps_in(const char *path, const char *text, GapKind kind)
{
    const IrUnit *unit = read_text(path, text);
    expect_gemms(unit, 1);
    StringList gaps = {0};
    list_each (IrFunction *, function, &unit->functions)
        list_each (const IrBlock, block, &(*function)->blocks)
            list_each (const IrInstruction, each, &block->instructions)
                if (each->kind == IR_HAVOC && each->gap == kind)
                    list_push(test_arena, &gaps,
                              string_format(test_arena, "%s:%s",
                                            !each->address ? "*"
                                            : each->address->kind == IR_FIELD
                                                ? each->address->name
                                                : each->address->variable->name,
                                            each->text));
    return words(gaps);
}

#define BODY(statements) LOST "void f(" PARAMETERS ") {\n" statements "\n" GEMM_CALL "; }\n"

Test(repairs, a_missing_include_among_statements_is_a_gap)
{
    static const char *const cases[][3] = {
        {"a.c", BODY(""), ""},
        {"a.c", BODY("n = 1;\n#include \"gen/n.inc\""), "*:gen/n.inc"},
        {"a.cu", BODY("if (n)\n#include <n.inc>"), "*:n.inc"},
        {"a.c", BODY("#define NAME \"n.inc\"\n#include NAME"), "*:n.inc"},
        {"a.c", BODY("#include UNSET"), "*:UNSET"},
        {"a.c", BODY("#if 0\n#include \"n.inc\"\n#endif"), ""},
        {"a.c", BODY("#include <stddef.h>"), ""},
        {"a.c", BODY("n =\n#include \"n.inc\"\n;"), "*:n.inc"},
        {"a.cpp",
         LOST "namespace x { struct A {\n#include \"members.inc\"\nvoid f(" PARAMETERS
              ") const {\n#include \"n.inc\"\n" GEMM_CALL "; } }; }\n",
         "*:n.inc"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        cr_expect_str_eq(gaps_in(cases[i][0], cases[i][1], GAP_INCLUDE), cases[i][2], "%s",
                         cases[i][1]);
}

Test(repairs, a_declaration_with_a_missing_part_gives_no_number)
{
    static const char *const cases[][2] = {
        {"static const float table[] = { 1,\n#include \"t.inc\"\n};", "sizeof(table)"},
        {"enum {\n#include \"kinds.def\"\nKINDS };", "KINDS"},
        {"static const int rows = 2 *\n#include \"rows.inc\"\n+ 1;", "rows"},
    };
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
        const IrUnit *unit =
            read_text(i % 2 ? "a.cpp" : "a.c",
                      string_format(test_arena,
                                    LOST "%s\nvoid f(" PARAMETERS
                                         ") { cudaMalloc((void **)&a, %s);\n" GEMM_CALL "; }\n",
                                    cases[i / 2][0], cases[i / 2][1]));
        expect_gemms(unit, 1);
        const IrExpr *size = first_call(unit, "cudaMalloc")->call->arguments.items[1].value;
        cr_expect_neq(size->kind, IR_INTEGER, "%s", dump(unit));
        list_each (IrVariable *, global, &unit->globals)
            cr_expect_not((*global)->is_defined, "%s", dump(unit));
    }
}

Test(repairs, a_missing_file_may_write_the_statics_before_it)
{
    const IrUnit *unit =
        read_text("a.c", "static int before;\n#include \"lost.h\"\nstatic int after;\n"
                         "int f(void) { return before + after; }\n");
    cr_assert_eq(unit->globals.count, 2);
    list_each (IrVariable *, global, &unit->globals)
        cr_expect_eq((*global)->is_internal, string_equal((*global)->name, "after"));
}

Test(repairs, an_unknown_macro_may_change_what_it_mentions)
{
    static const char *const cases[][2] = {
        {BODY("CLAMP(n, 100);"), "n:CLAMP"},
        {BODY("LEAVE_IF(n > 9 && !c);"), "n:LEAVE_IF c:LEAVE_IF"},
        {BODY("FOR_EACH(n, 4) { a++; }"),
         ":FOR_EACH n:FOR_EACH"}, // the first is whether it goes on
        {BODY("CHECK_AND_LIMIT(n, abs(*a));"), "n:CHECK_AND_LIMIT"},
        {BODY("SET_UP();"), "*:SET_UP"},
        {BODY("SET_UP;"), "*:SET_UP"},
        {BODY("#define STEP(x) CLAMP(n, x)\nSTEP(1);"), "*:STEP"},
        {BODY("a[INDEX(n, n)] = 0; NOTE(\"n\"); CHECK_LAST_ERROR(); report(n);"), ""},
    };
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
        const char *gaps = gaps_in(i % 2 ? "a.cpp" : "a.c", cases[i / 2][0], GAP_MACRO);
        cr_expect_str_eq(gaps, cases[i / 2][1], "%zu: `%s` in:\n%s", i, gaps, cases[i / 2][0]);
    }
    const char *method = LOST "struct A { int rows; void f(" PARAMETERS
                              ") { LEAVE_IF(rows > 9); " GEMM_CALL "; } };";
    cr_expect_str_eq(gaps_in("a.cpp", method, GAP_MACRO), "rows:LEAVE_IF");
}

Test(repairs, a_launch_that_a_formatter_has_split_is_joined)
{
    expect_whole("a.cu", "#include <cublas_v2.h>\n__global__ void k(float *a) {}\n"
                         "void f(" PARAMETERS ") { k << <n >> 1, 32 >> >(a); " GEMM_CALL "; }\n");
}

Test(repairs, what_the_text_shows_plainly_is_guessed_in_one_go)
{
    setenv("CUBLAS_TIDY_TRACE", "trace", 1);
    expect_rescued("a.cpp",
                   LOST "void f(" PARAMETERS ", const Settings &s) {\n"
                        "boost::shared_ptr<int> p; boost::files::remove_all(\"x\");\n"
                        "LOG_EVERY_N(WARNING, 9) << n; n = s.shape().width() + MARGIN;\n" GEMM_CALL
                        "; }\n");
    expect_lacks(sandbox_read("trace"), "parse 3");
}

Test(repairs, a_foreseen_method_hides_no_function_and_damages_no_other)
{
    const IrUnit *unit = read_text(
        "a.cpp", LOST
        "#include <vector>\nint size() { return 77; }\n"
        "struct A : public Lost { int f(std::vector<int> &v) { return size() + v.size(); } };\n");
    cr_expect_eq(count_calls(unit, "size"), 1, "%s", dump(unit));
    cr_expect_not(is_damaged(unit), "%s", dump(unit));
}

Test(repairs, a_library_of_templates_may_have_a_capital_and_take_numbers)
{
    expect_rescued("a.cpp", LOST "typedef Algebra::Matrix<float, Algebra::Dynamic, 3> Matrix;\n"
                                 "void f(cublasHandle_t h, Matrix &m, float *a, float *c) {\n"
                                 "int n = m.rows(); " GEMM_CALL "; }\n");
    cr_expect(strstr(dump(read_text("b.cpp", LOST "using Row = Algebra::Matrix<float, 1, 3>;\n"
                                                  "int f(Row &r) { return r.cols(); }\n")),
                     "::cols"));
}
