// The contract against the headers of an installed toolkit, or of the one at $CUDA_PATH.
#include "common/list.h"
#include "common/table.h"
#include "rules/declarations.h"
#include "rules/libraries.h"
#include "rules/tables.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(headers, .init = sandbox_open, .fini = sandbox_close);

#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// cublas.h and cublas_v2.h exclude each other, and the macros of the second would hide names.
#define EVERY_HEADER                                                                               \
    "#include <cublas.h>\n#include <cublasLt.h>\n#define CUBLAS_V2_H_\n#include <cublasXt.h>\n"

#define SOLVER_HEADER EVERY_HEADER "#include <cusolverDn.h>\n"

enum { STATED_VERSION = 130300 }; // of cuBLAS; older headers may lack a name
enum { STATED_SOLVER_VERSION = 12004 };

static void require_cxx(void)
{
    if (sandbox_run("command -v c++").status != 0)
        cr_skip_test("there is no C++ compiler");
}

static const char *toolkit_headers(void)
{
    const char *root = getenv("CUDA_PATH");
    const char *folder = string_format(test_arena, "%s/include", root ? root : "/usr/local/cuda");
    if (access(string_format(test_arena, "%s/cublasLt.h", folder), R_OK) != 0)
        cr_skip_test("there are no cuBLAS headers in %s; set CUDA_PATH", folder);
    require_cxx();
    return folder;
}

static const char *compile(const char *source, const char *flags)
{
    sandbox_write("unit.cpp", source);
    Outcome outcome = sandbox_run("c++ -w -I'%s' %s unit.cpp", toolkit_headers(), flags);
    cr_assert_eq(outcome.status, 0, "%.4000s", outcome.err);
    return outcome.out;
}

typedef struct {
    StringList functions, enumerators;
    Table following; // from each of those names to the text after its first mention
} Declared;

static Declared scan(const char *text)
{
    Declared declared = {.following = {.arena = test_arena}};
    while (*text) {
        size_t length = strspn(text, WORD);
        const char *word = text;
        text += length ? length : 1;
        bool is_function = library_of_name(word) && *text == '(';
        if (!is_function && !string_starts_with(word, "CUBLAS") &&
            !string_starts_with(word, "CUSOLVER") && !string_starts_with(word, "CUDA_"))
            continue;
        const char *name = string_slice(test_arena, word, length);
        if (table_get(&declared.following, name))
            continue;
        table_put(&declared.following, name, (void *)text);
        StringList *list = is_function ? &declared.functions : &declared.enumerators;
        list_push(test_arena, list, name);
    }
    return declared;
}

static bool is_exempt(const char *symbol)
{
    for (size_t i = 0; i < exemption_count; i++)
        if (string_equal(exemptions[i].symbol, symbol))
            return true;
    return false;
}

// Types cannot tell m from n, so no parameter may bear the name that another has in the header.
static void expect_same_order(const Routine *routine, const char *parameters)
{
    for (ParamIndex i = 0; i < routine->arity; i++) {
        const char *end = parameters + strcspn(parameters, ",)[");
        const char *start = end;
        while (strchr(WORD, start[-1]))
            start--;
        const char *name = string_slice(test_arena, start, (size_t)(end - start));
        ParamIndex ours = routine_param_named(routine, name);
        if (ours != NO_PARAM && ours != i)
            cr_expect_fail("%s has %s in another place", routine->symbol, name);
        parameters = end + strcspn(end, ",)") + 1;
    }
}

static bool only_tunes(const char *enumerator)
{
    static const char *const prefixes[] = {"CUBLASLT_MATMUL_TILE_", "CUBLASLT_MATMUL_STAGES_",
                                           "CUBLASLT_CLUSTER_SHAPE_", "CUBLASLT_SEARCH_RESERVED_"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (string_starts_with(enumerator, prefixes[i]))
            return true;
    return string_ends_with(enumerator, "_END");
}

Test(headers, every_function_has_a_contract_or_a_reason)
{
    Declared real = scan(compile(EVERY_HEADER, "-E -P"));
    cr_assert_gt(real.functions.count, 700);
    list_each (const char *const, symbol, &real.functions) {
        const Routine *routine = routine_by_symbol(*symbol);
        if (routine)
            expect_same_order(routine, table_get(&real.following, *symbol));
        else
            cr_expect(is_exempt(*symbol), "%s has neither a contract nor a reason", *symbol);
    }
    int64_t value;
    list_each (const char *const, name, &real.enumerators)
        if (string_starts_with(*name, "CUBLAS") && !only_tunes(*name))
            cr_expect(constant_named(*name, &value), "%s is not declared", *name);
}

// For `int f(long x);`, a cast that compiles only if the real f has that very type.
static void add_type_check(Text *checks, const Declared *real, const char *line)
{
    if (string_starts_with(line, "extern \"C++\" "))
        line += strlen("extern \"C++\" ");
    if (!string_ends_with(line, ");") || string_starts_with(line, "typedef"))
        return;
    const char *open = strchr(line, '('), *end = open - (open[-1] == ' '), *start = end;
    while (strchr(WORD, start[-1]))
        start--;
    const char *name = string_slice(test_arena, start, (size_t)(end - start));
    text_printf(checks, "#if %d || CUBLAS_VERSION >= %d\n", !!table_get(&real->following, name),
                STATED_VERSION);
    text_printf(checks, "(void)static_cast<%.*s(*)%.*s>(%s);\n#endif\n", (int)(start - line), line,
                (int)strlen(open) - 1, open, name);
}

static bool is_of_another_library(const char *enumerator)
{
    for (size_t i = 0; declared_headers[i].name; i++)
        if (strstr(declared_headers[i].bytes, string_format(test_arena, "    %s = ", enumerator)))
            return library_of_name(declared_headers[i].name) > checked_libraries;
    return false;
}

Test(headers, declarations_and_constants_are_the_real_ones)
{
    Declared real = scan(compile(EVERY_HEADER, "-E -P"));
    Text checks = {.arena = test_arena};
    text_add(&checks, EVERY_HEADER "void check() {\n");
    for (size_t i = 0; declared_headers[i].name; i++)
        if (string_starts_with(declared_headers[i].name, "cublas"))
            for (char *rest = string_copy(test_arena, declared_headers[i].bytes); rest;)
                add_type_check(&checks, &real, strsep(&rest, "\n"));
    for (size_t i = 0; i < constant_count; i++) {
        const char *name = constants[i].name;
        if (is_of_another_library(name))
            continue;
        if (strstr(name, "ATOMIC_SYNC") && !table_get(&real.following, name))
            continue; // cuBLAS 13 dropped them
        text_printf(&checks, "#if %d || CUBLAS_VERSION >= %d\nstatic_assert(%s == %ld);\n#endif\n",
                    !!table_get(&real.following, name), STATED_VERSION, name,
                    (long)constants[i].value);
    }
    text_add(&checks, "}\n");
    cr_assert_not_null(strstr(text_string(&checks), ">(cublasLtMatmul);"));
    compile(text_string(&checks), "-std=c++17 -fsyntax-only");
}

Test(headers, the_macros_of_cublas_v2_are_the_real_ones)
{
    Declared real = scan(compile(EVERY_HEADER, "-E -P"));
    const char *ours = embedded_find(declared_headers, "cublas_v2.h")->bytes;
    int count = 0;
    for (char *rest = string_copy(test_arena, compile("#include <cublas_v2.h>\n", "-E -dM"));
         rest;) {
        const char *line = strsep(&rest, "\n");
        // Six of the real macros, such as cublasSrotg_64, stand for functions that do not exist.
        if (string_starts_with(line, "#define cublas") &&
            table_get(&real.following, strrchr(line, ' ') + 1) && ++count)
            cr_expect(strstr(ours, string_format(test_arena, "%s\n", line)), "missing: %s", line);
    }
    for (size_t i = 0; i < routine_count; i++)
        count -= routines[i].library == checked_libraries &&
                 !string_equal(routines[i].spelling, routines[i].symbol);
    cr_expect_eq(count, 0);
}

static Declared real_solver_header(void)
{
    if (access(string_format(test_arena, "%s/cusolverDn.h", toolkit_headers()), R_OK) != 0)
        cr_skip_test("there is no cusolverDn.h in %s; set CUDA_PATH", toolkit_headers());
    return scan(compile(SOLVER_HEADER, "-E -P"));
}

Test(headers, every_function_of_cusolver_has_a_contract_or_a_reason)
{
    Declared real = real_solver_header();
    size_t count = 0;
    list_each (const char *const, symbol, &real.functions) {
        const Routine *routine = routine_by_symbol(*symbol);
        if (!string_starts_with(*symbol, "cusolver"))
            continue;
        count++;
        if (routine)
            expect_same_order(routine, table_get(&real.following, *symbol));
        else
            cr_expect(is_exempt(*symbol), "%s has neither a contract nor a reason", *symbol);
    }
    cr_expect_gt(count, 300);
    int64_t value;
    list_each (const char *const, name, &real.enumerators)
        cr_expect(!string_starts_with(*name, "CUSOLVER") || constant_named(*name, &value),
                  "%s is not declared", *name);
}

// The real header leaves `const` off many inputs, so the types are compared without it.
Test(headers, declarations_and_constants_of_cusolver_are_the_real_ones)
{
    Declared real = real_solver_header();
    Text checks = {.arena = test_arena};
    text_add(
        &checks, SOLVER_HEADER
        "#include <type_traits>\n"
        "template <class T> struct Bare { using type = T; };\n"
        "template <class T> using bare = typename Bare<T>::type;\n"
        "template <class T> struct Bare<const T> : Bare<T> {};\n"
        "template <class T> struct Bare<T *> { using type = bare<T> *; };\n"
        "template <class R, class... A> struct Bare<R(A...)> { using type = R(bare<A>...); };\n");
    for (const Routine *routine = routines; routine < routines + routine_count; routine++) {
        if (!string_equal(routine->library->name, "cuSOLVER"))
            continue;
        text_printf(&checks, "#if %d || CUSOLVER_VERSION >= %d\n",
                    !!table_get(&real.following, routine->symbol), STATED_SOLVER_VERSION);
        text_printf(&checks, "static_assert(std::is_same_v<bare<decltype(%s)>, bare<%s(",
                    routine->symbol, routine->c_result);
        for (ParamIndex i = 0; i < routine->arity; i++)
            text_printf(&checks, "%s%s", i ? ", " : "", routine->params[i].c_type);
        text_add(&checks, ")>>);\n#endif\n");
    }
    for (size_t i = 0; i < constant_count; i++)
        if (table_get(&real.following, constants[i].name) &&
            is_of_another_library(constants[i].name))
            text_printf(&checks, "static_assert(%s == %ld);\n", constants[i].name,
                        (long)constants[i].value);
    cr_assert_not_null(strstr(text_string(&checks), "decltype(cusolverDnXgesvd_bufferSize)"));
    compile(text_string(&checks), "-std=c++17 -fsyntax-only");
}

Test(headers, the_stand_ins_are_valid_c_and_cxx)
{
    require_cxx();
    for (size_t i = 0; declared_headers[i].name; i++)
        sandbox_write(declared_headers[i].name, declared_headers[i].bytes);
    sandbox_write("cuda_runtime.h", "typedef struct CUstream_st *cudaStream_t;\n");
    sandbox_write("cuComplex.h", "#pragma once\ntypedef struct { float x, y; } cuComplex;\n"
                                 "typedef struct { double x, y; } cuDoubleComplex;\n");
    sandbox_write("hip/hip_runtime_api.h", "#include <cuda_runtime.h>\n#include <stddef.h>\n");
    sandbox_write("hip/hip_complex.h", "#include <cuComplex.h>\n");
    sandbox_write("cuda_fp16.h", "struct __half;\n");
    sandbox_write("cuda_bf16.h", "struct __nv_bfloat16;\n");
    Outcome outcome =
        sandbox_run("for header in cublas.h cublasXt.h cublasLt.h cusolverDn.h hipblas.h; do "
                    "for language in c c++; do echo \"#include <$header>\" | "
                    "c++ -x $language -Wall -Werror -I. -fsyntax-only - || exit; "
                    "done; done");
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
}
