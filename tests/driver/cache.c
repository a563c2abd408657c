// The cache, as a user meets it.
#include "analyzer/driver/work/cache.h"
#include "tests/driver/programs.h"

static void open_with_program(void)
{
    sandbox_open();
    sandbox_write("a.c", "#include \"ld.h\"\n#ifndef LD\n#define LD 4\n#endif\n" GEMM("LD"));
}

TestSuite(cache, .init = open_with_program, .fini = sandbox_close);

#define ENTRIES "\"$XDG_CACHE_HOME\"/cublas-tidy/*/ir-*"

static Outcome expect_run(const char *arguments, int status, const char *origin)
{
    Outcome outcome = sandbox_run("cublas-tidy -v %s", arguments);
    expect_status(outcome, status);
    expect_contains(outcome.err, origin);
    return outcome;
}

Test(cache, a_warm_run_gives_the_same_without_libclang)
{
    Outcome cold = expect_run("a.c -- -DLD=3", 1, "a.c: parsing");
    cr_expect_str_eq(expect_run("a.c -- -DLD=3", 1, "a.c: from the cache").out, cold.out);
    expect_lacks(sandbox_run("LD_DEBUG=files cublas-tidy a.c -- -DLD=3").err, "libclang");
    expect_contains(sandbox_run("LD_DEBUG=files cublas-tidy a.c").err, "libclang");
}

Test(cache, no_change_is_answered_from_it)
{
    expect_run("a.c", 0, "parsing");
    expect_run("a.c -- -DLD=3", 1, "parsing");
    sandbox_write("ld.h", "#define LD 3\n");
    expect_run("a.c", 1, "parsing");
    sandbox_run("cp -p ld.h old; echo '#define LD 5' >ld.h; touch -r old ld.h");
    expect_run("a.c", 0, "parsing");
    sandbox_run("touch a.c ld.h");
    expect_run("a.c", 0, "from the cache");
}

Test(cache, an_analysis_is_kept_whole_and_only_for_the_same_question)
{
    const char *all = "cublas-tidy --coverage --format=json " SOURCE_DIR
                      "/testdata/examples/*.c*f " SOURCE_DIR "/testdata/examples/*.c";
    Outcome cold = sandbox_run("%s", all);
    const char *inode = "ls -i \"$XDG_CACHE_HOME\"/cublas-tidy/*/analysis-*";
    const char *written = sandbox_run("%s", inode).out;
    Outcome warm = sandbox_run("%s", all);
    expect_contains(written, "analysis-");
    cr_expect_str_eq(sandbox_run("%s", inode).out, written);
    cr_expect_str_eq(warm.out, cold.out);
    cr_expect_str_eq(warm.err, cold.err);

    sandbox_write("b.c",
                  RIGHT "void f(void *h) { float x[99] = {0}; multiply(h, x, x + 20, x + 40); }");
    expect_run("b.c", 1, "parsing");
    expect_run("--unified-memory b.c", 0, "from the cache");
    expect_run("b.c", 1, "from the cache");
}

static void expect_analysed(int status, const char *counts)
{
    Outcome outcome = sandbox_run("cublas-tidy -v .");
    cr_expect_eq(outcome.status, status, "%s", outcome.err);
    expect_contains(outcome.err, counts);
    cr_expect_str_eq(outcome.out, sandbox_run("cublas-tidy --no-cache -j1 .").out);
}

#define SCALES(size)                                                                               \
    "#include <cublas_v2.h>\n"                                                                     \
    "int rows(void);\n"                                                                            \
    "void scale(cublasHandle_t h, float *by) { float *x; cudaMalloc((void **)&x, " size ");\n"     \
    "    cublasSscal(h, rows(), by, x, 1); }\n"

Test(cache, only_the_functions_that_reach_a_change_are_analysed_again)
{
    sandbox_run("rm *.c");
    sandbox_write("one/scale.c", SCALES("40"));
    sandbox_write("one/rows.c", "int rows(void) { return 10; }");
    sandbox_write("two/scale.c", SCALES("80"));
    sandbox_write("two/rows.c", "int rows(void) { return 20; }");
    expect_analysed(0, "analysed 2 of 2");
    expect_analysed(0, "analysed 0 of 2");
    sandbox_write("two/rows.c", "int rows(void) { return 21; }");
    expect_analysed(1, "analysed 1 of 2");
    sandbox_write("two/rows.c", "int rows(void) { return 20; }");
    expect_analysed(0, "analysed 0 of 2");
    // With its own gone, the name means the other folder's function.
    sandbox_write("one/rows.c", "int other(void) { return 10; }");
    expect_analysed(1, " of 2");
}

// `pick` may be what the pointer leads to, but the run of `scale` cannot tell and never gets there.
Test(cache, an_edit_of_code_that_a_run_did_not_meet_matters_only_by_its_effects)
{
    sandbox_run("rm *.c");
    sandbox_write("scale.c",
                  "#include <cublas_v2.h>\nint pick(float *x);\n"
                  "void scale(cublasHandle_t h, float *by, int (**hooks)(float *), int i) {\n"
                  "    float *x; cudaMalloc((void **)&x, 40); cudaMemset(x, 0, 40);\n"
                  "    hooks[0] = pick; hooks[i](x); cublasSscal(h, 10, by, x, 1); }\n");
    sandbox_write("pick.c", "int pick(float *x) { return 1; }");
    expect_analysed(0, "analysed 1 of 1");
    sandbox_write("pick.c", "\nint pick(float *x) { int n = 2; return n + 1; }");
    expect_analysed(0, "analysed 0 of 1");
    sandbox_write("pick.c",
                  "#include <cuda_runtime.h>\nint pick(float *x) { return cudaFree(x); }");
    expect_analysed(0, "analysed 1 of 1");
}

Test(cache, a_constant_of_a_file_that_has_no_function)
{
    sandbox_run("rm *.c");
    sandbox_write("scale.c", SCALES("40") "extern const int N;\nint rows(void) { return N; }\n");
    sandbox_write("n.c", "const int N = 10;");
    expect_analysed(0, "analysed 1 of 1");
    sandbox_write("n.c", "const int N = 11;");
    expect_analysed(1, "analysed 1 of 1");
}

Test(cache, a_header_that_comes_to_hide_another)
{
    sandbox_write("second/ld.h", "#define LD 4\n");
    sandbox_write("first/other.h", "");
    expect_run("a.c -- -Ifirst -Isecond", 0, "parsing");
    sandbox_write("first/ld.h", "#define LD 3\n");
    expect_run("a.c -- -Ifirst -Isecond", 1, "parsing");
}

// After `prepare`, a.c is right by what `lines` find. After `change` it is wrong.
typedef struct {
    const char *lines, *flags, *prepare, *change;
} Change;

#define SET_LD "echo '#define LD 3' >"
#define IF_FOUND(test) "#if " test "\n#define LD 3\n#endif"

static void expect_noticed(const Change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Change *change = &changes[i];
        sandbox_write(string_format(test_arena, "%zu/a.c", i),
                      string_format(test_arena, "%s\n#ifndef LD\n#define LD 4\n#endif\n" GEMM("LD"),
                                    change->lines));
        const char *run = string_format(
            test_arena, "cd %zu; CPATH=cpath cublas-tidy -v a.c -- cc %s", i, change->flags);
        // Nothing is kept of a file that was written within a tick of the clock.
        sandbox_run("cd %zu; mkdir one two cpath; %s\nsleep 0.05; cd ..; %s", i, change->prepare,
                    run);
        Outcome before = sandbox_run("%s", run);
        expect_status(before, 0);
        expect_contains(before.err, "from the cache");
        cr_expect_eq(sandbox_run("cd %zu; %s; cd ..; %s", i, change->change, run).status, 1,
                     "`%s` went unnoticed by:\n%s", change->change, change->lines);
    }
}

Test(cache, a_header_that_appears_in_the_project)
{
    static const Change changes[] = {
        {"#include \"ld.h\"", "", "", SET_LD "LD.h"},
        {"#include \"sub\\ld.h\"", "", "", "mkdir Sub; " SET_LD "Sub/ld.h"},
        {IF_FOUND("__has_include(\"ld.h\")"), "", "", "touch ld.h"},
        {IF_FOUND("!__has_include(\"ld.h\")"), "", "touch ld.h", "rm ld.h"},
        {"#define HAS(x) __has_include(x)\n" IF_FOUND("HAS(<ld.h>)"), "-Ione", "",
         "touch one/ld.h"},

        {"#define H \"ld.h\"\n#include H", "-Ione -Itwo", "touch two/ld.h", SET_LD "one/ld.h"},
        {"#define S(x) #x\n#include S(ld.h)", "-Ione -Itwo", "touch two/ld.h", SET_LD "one/ld.h"},
        {"#define S(x) #x\n#include S(ld.h)", "-Itwo", "touch two/ld.h", SET_LD "ld.h"},
        {"#define S(x) #x\n#include S(sub/ld.h)", "-Ione", "",
         "mkdir one/sub; " SET_LD "one/sub/ld.h"},
        {"#include H", "-Ione -Itwo '-DH=<ld.h>'", "touch two/ld.h", SET_LD "one/ld.h"},
        {"#define H <sub/ld.h>\n#include H", "-Ione -Itwo",
         "mkdir one/sub two/sub; touch two/sub/ld.h", SET_LD "one/sub/ld.h"},
        {"#include <ld.h>", "-Ione -Itwo", "echo '#include_next <ld.h>' >one/ld.h",
         SET_LD "two/ld.h"},
        {"enum { N =\n#embed \"n\"\n};\n#define LD N", "", "printf '\\4' >n", "printf '\\3' >n"},
        {"", "-include ld.h -Ione", "", SET_LD "one/ld.h"},
        {"#include \"link/ld.h\"", "", "touch one/ld.h; ln -s one link; " SET_LD "two/ld.h",
         "ln -sfn two link"},
    };
    expect_noticed(changes, LENGTH(changes));
}

Test(cache, a_test_for_a_header_whose_name_is_computed_is_never_kept)
{
    static const char *const tests[] = {
        "#define S(x) #x\n" IF_FOUND("__has_include(S(ld.h))"),
        "#define S(x) #x\n#define HAS(x) __has_include(x)\n#define HAS_PLAIN(x) "
        "HAS(S(x))\n" IF_FOUND("HAS_PLAIN(ld.h)"),
    };
    for (size_t i = 0; i < LENGTH(tests); i++) {
        sandbox_write("b.c",
                      string_format(test_arena, "%s\n#ifndef LD\n#define LD 4\n#endif\n" GEMM("LD"),
                                    tests[i]));
        expect_status(sandbox_run("rm -f ld.h; sleep 0.05; cublas-tidy b.c"), 0);
        expect_status(sandbox_run("touch ld.h; cublas-tidy b.c"), 1);
    }
}

Test(cache, a_header_that_appears_in_a_library)
{
    static const Change changes[] = {
        {"#include <lib.h>", "-isystem one", "touch one/lib.h", SET_LD "one/lib.h"},
        {"#include <lib.h>", "-isystem one -isystem two",
         "echo '#include \"ld.h\"' >one/lib.h; touch two/ld.h", SET_LD "one/ld.h"},
        {"#include <lib.h>", "-isystem one",
         "printf '" IF_FOUND("__has_include(<ld.h>)") "' >one/lib.h", "touch one/ld.h"},
        {"#include <lib.h>", "-isystem one",
         "mkdir one/sub; printf '" IF_FOUND("__has_include(<sub/ld.h>)") "' >one/lib.h",
         "touch one/sub/ld.h"},
        {"#include <lib.h>", "-Ione -isystem two",
         "echo '#include <ld.h>' >two/lib.h; touch two/ld.h", SET_LD "one/ld.h"},
        {"#include <math.h>", "-isystem one", "", SET_LD "one/math.h"},
        {"#include <ld.h>", "", "", SET_LD "cpath/ld.h"},
    };
    expect_noticed(changes, LENGTH(changes));
}

// Read once, it makes LD 4; read twice, 3.
#define ONCE "printf '#pragma once\\n#ifdef SEEN\\n#define LD 3\\n#endif\\n#define SEEN\\n' >"
#define BOTH(a, b) "#include <" a ">\n#include <" b ">"

Test(cache, a_link_that_becomes_a_copy)
{
    static const Change changes[] = {
        {BOTH("p.h", "q.h"), "-I.", ONCE "p.h; ln -s p.h q.h", "rm q.h; cp p.h q.h"},
        {BOTH("p.h", "q.h"), "-I.", ONCE "p.h; ln p.h q.h", "rm q.h; cp p.h q.h"},
        {BOTH("one/p.h", "link/p.h"), "-I.", ONCE "one/p.h; ln -s one link",
         "rm link; cp -a one link"},
        {BOTH("p.h", "q.h"), "-isystem one", ONCE "one/p.h; ln -s p.h one/q.h",
         "rm one/q.h; cp one/p.h one/q.h"},
        // A folder that is also the system's comes after the others.
        {"#include <ld.h>", "-Ilink -Itwo -isystem one",
         SET_LD "one/ld.h; touch two/ld.h; ln -s one link", "rm link; cp -a one link"},
        {"#include <lib.h>", "-isystem one -isystem link",
         "printf '" IF_FOUND("__has_include_next(<lib.h>)") "' >one/lib.h; ln -s one link",
         "rm link; cp -a one link"},
    };
    expect_noticed(changes, LENGTH(changes));
}

Test(cache, a_fresh_checkout_is_answered_from_it)
{
    sandbox_run("mkdir -p t/real; mv a.c t; touch t/real/ld.h; ln -s real t/link; sleep 0.05");
    expect_run("t/a.c -- -It/link", 0, "parsing");
    sandbox_run("mv t old; cp -dR old t");
    expect_run("t/a.c -- -It/link", 0, "from the cache");
}

Test(cache, a_file_that_nothing_looks_for_changes_nothing)
{
    sandbox_write("ld.h", "#include <stdio.h>\n#define HERE \".\"\n#define LOG \"run.log\"\n");
    expect_run("a.c", 0, "parsing");
    sandbox_run("sleep 0.05; cublas-tidy a.c; touch other.h a.o .a.c.swp run.log");
    expect_run("a.c", 0, "from the cache");
}

Test(cache, a_change_of_configuration_or_options_file_is_heeded)
{
    sandbox_write("flags", "-DLD=4");
    expect_run("a.c -- @flags", 0, "parsing");
    sandbox_write("flags", "-DLD=3");
    expect_run("a.c -- @flags", 1, "parsing");
    sandbox_write(".cublas-tidy", "flags: -DLD=2");
    expect_contains(expect_run("a.c", 1, "parsing").out, "(2)");
    sandbox_write(".cublas-tidy", "flags: -DLD=2\nchecks: -leading-dimension");
    expect_lacks(sandbox_run("cublas-tidy a.c").out, "cublas-leading-dimension");
}

Test(cache, another_build_of_the_tool_starts_afresh)
{
    sandbox_run("mkdir bin; cp " BUILD_DIR "/bin/cublas-tidy bin; ln -s " BUILD_DIR "/lib lib; "
                "bin/cublas-tidy a.c");
    expect_contains(sandbox_run("bin/cublas-tidy -v a.c").err, "from the cache");
    expect_contains(sandbox_run("echo >>bin/cublas-tidy; bin/cublas-tidy -v a.c").err, "parsing");
}

Test(cache, damaged_entries_are_replaced)
{
    const char *const damage[] = {"truncate -s 100 $e", ": >$e", "rm $e; mkfifo $e",
                                  "printf xyz | dd of=$e bs=1 seek=300 conv=notrunc"};
    Outcome clean = expect_run("a.c -- -DLD=3", 1, "parsing");
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        expect_status(sandbox_run("e=$(ls " ENTRIES ") && %s", damage[i]), 0);
        cr_expect_str_eq(expect_run("a.c -- -DLD=3", 1, "parsing").out, clean.out);
    }
    expect_run("a.c -- -DLD=3", 1, "from the cache");
}

Test(cache, it_is_private_and_optional)
{
    expect_run("--no-cache a.c", 0, "parsing");
    expect_status(sandbox_run("test -e \"$XDG_CACHE_HOME\""), 1);
    expect_run("--cache-dir=c a.c", 0, "parsing");
    cr_expect_str_eq(sandbox_run("stat -c %%a c/*").out, "700\n");
    sandbox_run("chmod 777 c/*");
    expect_run("--cache-dir=c a.c", 0, "cache: none");
    expect_run("--cache-dir=a.c/below a.c", 0, "cache: none");
}

Test(cache, its_folder_cannot_be_swapped_during_a_run)
{
    sandbox_run("mkdir -m 777 shared");
    Cache *cache = cache_open(test_arena, "shared", "");
    cr_assert_not_null(cache);
    expect_status(sandbox_run("cd shared; f=$(ls); mv $f moved; mkdir -m 777 $f"), 0);
    const char *answer = "answer";
    cache_store_reports(cache, (Hash){0}, (Hash){0}, (Bytes){answer, answer + strlen(answer)});
    expect_status(sandbox_run("rmdir shared/v* && ls shared/moved/analysis-*"), 0);
}

// Each is a small file system, which only this command sees.
Test(cache, a_full_or_read_only_disk_costs_only_time)
{
    static const char *const disks[] = {"size=4k", "size=100k", "nr_inodes=3", "nr_inodes=5", "ro"};
    if (sandbox_run("mkdir disk; unshare -Urm mount -t tmpfs none disk").status != 0)
        cr_skip_test("this user may not mount a file system in a namespace");
    Outcome clean = sandbox_run("cublas-tidy --no-cache a.c -- -DLD=3");
    for (size_t i = 0; i < LENGTH(disks); i++) {
        Outcome outcome =
            sandbox_run("unshare -Urm sh -c 'mount -t tmpfs -o %s none disk && "
                        "export TMPDIR=disk XDG_CACHE_HOME=$PWD/disk && "
                        "{ cublas-tidy -q a.c -- -DLD=3; cublas-tidy -q a.c -- -DLD=3; }'",
                        disks[i]);
        expect_status(outcome, 1);
        cr_expect_str_eq(outcome.out, string_format(test_arena, "%s%s", clean.out, clean.out));
        cr_expect_str_empty(outcome.err);
    }
}

// A kill leaves a file cut short under a temporary name, or one of a pair without the other.
Test(cache, what_a_kill_or_a_bad_disk_leaves_is_never_used)
{
    static const char *const damage[] = {
        "for f in *; do head -c 99 $f >$f.1.tmp; mv $f $f.lock; done",
        "rm ir-* *.files",
        "rm ir-* pch-*[0-9a-f]",
        "for f in *; do truncate -s -9 $f; done",
        "for f in *; do printf xyz | dd of=$f bs=1 seek=60 conv=notrunc; done",
    };
    Outcome clean = expect_run("--cache-dir=c a.c -- -DLD=3", 1, "parsing");
    for (size_t i = 0; i < LENGTH(damage); i++) {
        expect_status(sandbox_run("cd c/* && rm -f *.tmp *.lock && %s", damage[i]), 0);
        cr_expect_str_eq(expect_run("--cache-dir=c a.c -- -DLD=3", 1, "parsing").out, clean.out);
    }
}

Test(cache, a_limit_on_file_sizes_costs_only_time)
{
    Outcome outcome = sandbox_run("ulimit -f 0; cublas-tidy a.c -- -DLD=3 >/dev/null 2>&1");
    expect_status(outcome, 1);
    expect_run("a.c -- -DLD=3", 1, "parsing");
}

Test(cache, the_oldest_go_first_and_nothing_else_does)
{
    expect_run("--cache-dir=c a.c", 0, "parsing");
    sandbox_run("cd c/*; truncate -s 900M old ../mine; touch -d 2001-01-01 old ../mine");
    expect_run("--cache-dir=c --cache-size=500 a.c -- -DLD=5", 0, "parsing");
    expect_status(sandbox_run("test -e c/mine && ! test -e c/*/old"), 0);
    expect_run("--cache-dir=c a.c", 0, "from the cache");
}

Test(cache, its_size_holds_when_nothing_is_added)
{
    sandbox_run("sleep 0.05; cublas-tidy --cache-dir=c a.c");
    sandbox_run("cd c/*; truncate -s 900M old; touch -d 2001-01-01 old");
    expect_run("--cache-dir=c --cache-size=500 a.c", 0, "from the cache");
    expect_status(sandbox_run("test -e c/*/old"), 1);
}

Test(cache, runs_at_the_same_time_agree)
{
    expect_status(
        sandbox_run("for i in 1 2 3 4; do cublas-tidy a.c -- -DLD=3 >$i 2>&1 & done; wait; "
                    "grep -q cublas- 1 && cmp 1 2 && cmp 1 3 && cmp 1 4"),
        0);
}

Test(cache, another_configuration_reuses_the_reports_of_code_that_is_the_same)
{
    sandbox_write("two/wrap.c", WRAPPER);
    sandbox_write("two/call.c", "#ifdef SMALL\n#define N 8\n#else\n#define N 48\n#endif\n"
                                "void wrap(void *, int, float *, float *, float *, int);\n"
                                "void f(void *h, float *a, float *c) {\n"
                                "    cudaMalloc((void **)&c, N); cudaMemset(c, 0, N);\n"
                                "    wrap(h, 4, a, a, c, 4);\n"
                                "#ifdef SMALL\n    cublasSscal(h, 1, a, c, 1);\n#else\n"
                                "    cublasSscal(h, 2, a, c, 1);\n#endif\n}\n");
    Outcome outcome = sandbox_run("cublas-tidy -v --no-cache two");
    expect_contains(outcome.err, "analysed 2 of 2 functions anew");
    expect_contains(outcome.err, "analysed 1 of 2 functions anew");
    expect_contains(outcome.out, "-DSMALL");
}
