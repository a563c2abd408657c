// Which files of a tree are parsed, and with which folders and macros. Nothing here parses.
#include "analyzer/driver/tree/plan.h"
#include "tests/driver/programs.h"

TestSuite(planning, .init = sandbox_open, .fini = sandbox_close);

static Tree *tree;

static FileList units_for(const char *arguments)
{
    StringList words = command_split(test_arena, arguments);
    list_push(test_arena, &words, NULL);
    Options *options = arena_array(test_arena, Options, 1);
    *options = options_parse(test_arena, words.items);
    Inputs inputs = inputs_find(test_arena, options, policy_create(test_arena, &options->policy));
    tree = tree_read(test_arena, &inputs);
    return plan_units(tree, options);
}

// Each unit's path, with any flags and macros that it is given.
static const char *plan_of(const char *arguments)
{
    Text text = {.arena = test_arena};
    FileList units = units_for(arguments);
    list_each (File *const, unit, &units) {
        Source source = plan_source(tree, *unit, NULL);
        text_printf(&text, "%s%s", text.length ? " " : "", source.path);
        StringList flags = flags_spelling(test_arena, &source.flags);
        list_each (const char *const, flag, &flags)
            text_printf(&text, "[%s]", *flag);
        list_each (const char *const, macro, &source.assumed_macros)
            text_printf(&text, "(%s)", *macro);
    }
    return text_string(&text);
}

#define expect_plan(arguments, plan)                                                               \
    cr_expect_str_eq(plan_of(arguments), plan, "%s", plan_of(arguments))

Test(planning, callers_callees_and_globals_matter)
{
    sandbox_write("wrap.c", WRAPPER);
    sandbox_write("call.c", "extern int n; void middle(void) { wrap(0, n, get(), 0, 0, 4); }");
    sandbox_write("top.c", "int main(void) { middle(); }");
    sandbox_write("get.c", "float *get(void) { return malloc(size()); }");
    sandbox_write("size.c", "int size(void) { return 4; }");
    sandbox_write("n.c", "int n = 4;");
    sandbox_write(
        "other.c",
        "// wrap(), cublasSgemm()\nchar *s = \"cublasSgemm(\"; int f(void) { return size(); }");
    sandbox_write("private.c", "static float *get(void) { return 0; }");
    expect_plan(".", "call.c get.c n.c size.c top.c wrap.c");
    cr_expect_eq(units_for("--all-files .").count, 8);
}

Test(planning, separate_programs_stay_apart)
{
    const char *program = "void init(void); void run(void); int main(void) { init(); run(); }";
    sandbox_write("blas/main.c", program);
    sandbox_write("blas/init.c", "void init(void) {}");
    sandbox_write("blas/run.c", "void run(void) { cublasSscal(0, 0, 0, 0, 0); }");
    sandbox_write("blas/tool.c", "void run(void) {} void init(void) {} int main(void) { run(); }");
    sandbox_write("fft/main.c", program);
    sandbox_write("fft/run.c", "void init(void) {} void run(void) {}");
    expect_plan(".", "blas/init.c blas/main.c blas/run.c");
}

Test(planning, classes_templates_and_operators)
{
    sandbox_write("m.h", "namespace n { template <class T> class M : public B<T>, C { public:\n"
                         "M(int); void apply(); M operator*(M &); Pool pool; };\n"
                         "struct Base { virtual void step() {} }; }");
    sandbox_write("apply.cpp",
                  "#include \"m.h\"\ntemplate <> void n::M<float>::apply() { cublasSscal(); }");
    sandbox_write(
        "make.cpp",
        "#include \"m.h\"\ntemplate <class T> n::M<T>::M(int a) : x{a}, y{a} { cudaMalloc(); }");
    sandbox_write("use.cpp", "#include \"m.h\"\nvoid f(n::M<float> m) { m.apply(); }");
    sandbox_write(
        "far/derived.cpp",
        "#include \"../m.h\"\nstruct D : n::Base { void step() override { cublasSscal(); } };");
    sandbox_write("step.cpp", "#include \"m.h\"\nvoid g(n::Base *b) { b->step(); }");
    sandbox_write("idle.cpp", "#include \"m.h\"\nvoid h(n::Base *b) {}");
    expect_plan(".", "apply.cpp far/derived.cpp make.cpp step.cpp use.cpp");
}

Test(planning, macros_pointers_and_unbalanced_branches)
{
    sandbox_write("blas.h", "#define CALL(t) cublas##t##scal\n");
    sandbox_write("a.c",
                  "#include \"blas.h\"\n#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\n"
                  "void g(void) { CALL(S)(); }\nvoid (*hook)(void) = g;");
    sandbox_write("b.c", "extern void (*hook)(void);\nint main(void) { hook(); }");
    sandbox_write("c.c", "#include \"blas.h\"\nvoid h(void) { f(); }");
    expect_plan(".", "a.c b.c");
}

Test(planning, every_allocator_is_read_however_many)
{
    Text main = {.arena = test_arena};
    text_add(&main, "int main(void) { cublasSscal();");
    for (int i = 0; i < 100; i++) {
        sandbox_write(string_format(test_arena, "%d.c", i),
                      string_format(test_arena, "void get%d(void) { cudaMalloc(); }", i));
        text_printf(&main, "get%d();", i);
    }
    sandbox_write("main.c", text_string(&main));
    cr_expect_eq(units_for(".").count, 101);
}

Test(planning, other_callees_are_bounded_nearest_first)
{
    sandbox_write("main.c", "int main(void) { cublasSscal(); f0(); }");
    for (int i = 0; i < 50; i++)
        sandbox_write(string_format(test_arena, "%02d.c", i),
                      string_format(test_arena, "void f%d(void) { f%d(); }", i, i + 1));
    expect_contains(plan_of("."), "31.c 32.c main.c");
    cr_expect_eq(units_for("--all-files --shard=51/51 .").count, 51);
}

Test(planning, include_folders_are_found_nearest_first)
{
    sandbox_write("p/src/a.c", "#include \"util.h\"\n#include <lib/api.h>\n#include <stdio.h>\n"
                               "#include \"cublas_v2.h\"\n" RIGHT);
    sandbox_write("p/include/util.h", "");
    sandbox_write("a/util.h", "");
    sandbox_write("third/lib/api.h", "");
    sandbox_write("stubs/stdio.h", "");
    sandbox_write("stubs/cublas_v2.h", "");
    expect_plan(".", "p/src/a.c[-iquotep/include][-Ithird]");
    expect_plan("p/src/a.c", "p/src/a.c[-iquotep/include]");
    expect_plan(". -- -Ia", "p/src/a.c[-Ia][-Ithird]");
    expect_plan(". -- cc", "p/src/a.c");
}

Test(planning, a_guard_holds_for_its_program_only)
{
    sandbox_write("one/wrap.c", "#ifdef GPU\n" WRAPPER "#endif\n");
    sandbox_write("one/call.c", CALLER("f", "4"));
    sandbox_write("two/a.c", RIGHT);
    expect_plan(".", "one/call.c(GPU) one/wrap.c(GPU) two/a.c");
}

Test(planning, headers_are_read_through_one_includer_or_alone)
{
    sandbox_write("a.c", "#include \"used.h\"\n");
    sandbox_write("b.c", "#include \"used.h\"\n");
    sandbox_write("impl.c", "#define IMPLEMENTATION\n#include \"single.h\"\n");
    sandbox_write("c.c", "#include \"single.h\"\nvoid f(void) { wrap(); }");
    sandbox_write("single.h", "#ifdef IMPLEMENTATION\n" WRAPPER "#endif\n");
    sandbox_write("used.h", RIGHT);
    sandbox_write("inner.h", "static " RIGHT);
    sandbox_write("outer.h", "#include \"inner.h\"\n");
    sandbox_write("plain.h", "int f(cublasHandle_t h);");
    expect_plan(".", "a.c c.c impl.c outer.h");
}

Test(planning, links_pipes_and_hidden_folders_do_no_harm)
{
    sandbox_write("t/z/a.c", RIGHT);
    sandbox_write("t/.git/b.c", RIGHT);
    sandbox_write("neighbour.c", RIGHT);
    sandbox_run("cd t; ln -s . self; ln -s .. up; ln -s z alias; ln -s x.c x.c; ln -s none y.c; "
                "mkfifo pipe.c");
    expect_plan("t t/z/a.c", "t/z/a.c");
}

Test(planning, a_function_of_a_header_that_leads_to_cublas_is_wanted_though_nothing_calls_it)
{
    sandbox_write("wrap.cpp", "#include \"a.h\"\n" WRAPPER);
    sandbox_write("a.h", "void wrap(void *, int, float *, float *, float *, int);\n"
                         "inline void inner() { wrap(0, 4, 0, 0, 0, 3); }\n"
                         "inline void outer() { inner(); }\ninline void other() {}\n");
    File *unit = units_for(".").items[0];
    const StringList *wanted = plan_source(tree, unit, NULL).wanted_functions;
    cr_expect_str_eq(strings_join(test_arena, *wanted, " "), "inner outer");
}

Test(planning, a_name_that_cannot_link_brings_in_no_file)
{
    sandbox_write("a/wrap.cpp", "#include \"lost.h\"\n" WRAPPER
                                "void f(Plan p) { wrap(0, p.execute(), 0, 0, 0, 4); }");
    sandbox_write("a/loop.c", "void g(int m) { for (; m < 4; m++) cublasSscal(0, m, 0, 0, 1); }");
    sandbox_write("b/execute.cpp", "int execute() { return 1; }");
    sandbox_write("b/module.cpp", "MODULE(name, m) {}");
    expect_plan(".", "a/loop.c a/wrap.cpp");
}

Test(planning, a_bundled_library_brings_in_no_file_by_a_common_name)
{
    sandbox_write("own.h", "#include <memory>\nstruct Own { int name(); };\n"
                           "inline int size(std::shared_ptr<Own> p) { return p.get()->name(); }");
    sandbox_write("own.cpp", "#include \"own.h\"\nint Own::name() { return 4; }");
    sandbox_write("wrap.cpp",
                  "#include \"own.h\"\n" WRAPPER "void f() { wrap(0, size(0), 0, 0, 0, 4); }");
    sandbox_write("bundled/holder.cpp", "DECLARE_HOLDER(T, std::shared_ptr<T>);");
    sandbox_write("bundled/method.cpp", "struct Test { int get() { return 1; } };");
    sandbox_write("other.h", "struct Other { int name(); };");
    sandbox_write("other.cpp", "#include \"other.h\"\nint Other::name() { return 1; }");
    expect_plan(".", "own.cpp wrap.cpp");
}
