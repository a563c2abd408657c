// A long run shows its progress, and an interrupted one keeps what it did.
#include "analyzer/driver/options/messages.h"
#include "analyzer/driver/work/report_cache.h"
#include "tests/driver/programs.h"

#include <criterion/redirect.h>
#include <stdlib.h>

TestSuite(long_runs, .init = sandbox_open, .fini = sandbox_close);

static void step_every_ten_seconds(const Options *options, size_t workers)
{
    Progress progress = progress_begin(options, "files parsed", workers);
    progress.total = 5;
    for (int i = 1; i <= 5; i++)
        progress_step(&progress, "a.c", 10 * i);
    progress_end(&progress);
}

Test(long_runs, a_log_gets_a_line_now_and_then)
{
    cr_redirect_stderr();
    step_every_ten_seconds(&(Options){0}, 1);
    step_every_ten_seconds(&(Options){0}, 4);
    step_every_ten_seconds(&(Options){.is_quiet = true}, 1);
    cr_expect_stderr_eq_str("cublas-tidy: 2 of 5 files parsed\ncublas-tidy: 4 of 5 files parsed\n");
}

Test(long_runs, verbose_names_only_the_slow_jobs)
{
    cr_redirect_stderr();
    Progress progress = progress_begin(&(Options){.is_verbose = true}, "files parsed", 1);
    progress_step(&progress, "quick.c", 0.5);
    progress_step(&progress, "slow.c", 3);
    progress_step(&progress, "quick_too.c", 3.5);
    progress_end(&progress);
    cr_expect_stderr_eq_str("cublas-tidy: slow.c: took 2.5 s\n");
}

Test(long_runs, the_next_run_goes_on_from_an_interrupted_one)
{
    Text text = {.arena = test_arena};
    text_add(&text, "#include <cublas_v2.h>\n");
    for (int i = 0; i < 200; i++)
        text_printf(&text, "#define multiply multiply%d\n" RIGHT "#undef multiply\n", i);
    sandbox_write("a.c", text_string(&text));
    sandbox_run("cublas-tidy -j1 --cache-dir kept a.c & "
                "until ls kept/*/analysis-???????????????????????????????? || ! kill -0 $!; "
                "do :; done; kill -9 $!; wait");
    Outcome resumed = sandbox_run("cublas-tidy -v --coverage --cache-dir kept a.c");
    expect_contains(resumed.err, "a.c: from the cache");
    expect_contains(resumed.err, " of 200 functions anew");
    expect_lacks(resumed.err, "analysed 200 of");
    cr_expect_str_eq(resumed.out, sandbox_run("cublas-tidy --coverage --no-cache a.c").out);
}

Test(long_runs, checkpoints_come_as_the_reports_grow_by_a_tenth)
{
    ReportCache cache = {.by_key.arena = test_arena};
    Bytes last = {0};
    size_t checkpoints = 0;
    for (uint64_t i = 1; i <= 1000; i++) {
        static const char report[] = "a report";
        Text text = {.arena = test_arena};
        report_cache_encode(&text, (Hash){i, 0}, (Bytes){report, report + sizeof report});
        report_cache_load(&cache, (Bytes){text.bytes, text.bytes + text.length});
        Bytes checkpoint = report_cache_checkpoint(test_arena, &cache);
        checkpoints += checkpoint.next != NULL;
        last = checkpoint.next ? checkpoint : last;
    }
    ReportCache resumed = {.by_key.arena = test_arena};
    report_cache_load(&resumed, last);
    cr_expect_not_null(report_cache_find(&resumed, (Hash){900, 0}));
    cr_expect_lt(checkpoints, 70);
}

Test(long_runs, unused_templates_are_not_parsed_unless_they_call_cublas)
{
    Text text = {.arena = test_arena};
    text_add(&text, "#include <lost.h>\n");
    for (int i = 0; i < 1000; i++)
        text_printf(&text, "template <class T> T twice%d(T x) { return x * lost_factor; }\n", i);
    sandbox_write("many.h", text_string(&text));
    sandbox_write("a.cpp", "#include \"many.h\"\n#include <cublas_v2.h>\n" RIGHT);
    expect_status(sandbox_run("CUBLAS_TIDY_TRACE=trace cublas-tidy a.cpp"), 0);
    expect_lacks(sandbox_read("trace"), "parse 2");
    sandbox_write("a.cpp",
                  "#include \"many.h\"\n#include <cublas_v2.h>\n"
                  "template <class T> void scale(cublasHandle_t h, float *by) {\n"
                  "    float *x; cudaMalloc((void **)&x, 8); cublasSscal(h, 3, by, x, 1); }\n");
    expect_contains(sandbox_run("cublas-tidy a.cpp").out, "[cublas-out-of-bounds]");
}

// A long typed test. Its instance for float scales `first` elements of 8, and that for double
// `second`, through another wrapper.
static Outcome check_typed_test(const char *first, int second)
{
    Text text = {.arena = test_arena};
    text_add(&text, "#include <cublas_v2.h>\n#include <cuda_runtime.h>\n"
                    "cublasHandle_t h;\nfloat one = 1;\nvoid begin() { cublasCreate(&h); }\n"
                    "void scale(float *x, int n) { cublasSscal(h, n, &one, x, 1); }\n"
                    "void scale(double *x, int n) { cublasSscal(h, n, &one, (float *)x, 1); }\n"
                    "template <class T> void test(float noise) {\n  int steps = 0;\n");
    for (int i = 0; i < 11000; i++)
        text_add(&text, "  steps++;\n");
    text_printf(&text,
                "  T *x; begin(); cudaMalloc(&x, 32); cudaMemset(x, 0, 32);\n"
                "  scale(x, sizeof(T) == 4 ? %s : %d); }\n"
                "template void test<float>(float);\ntemplate void test<double>(float);\n",
                first, second);
    sandbox_write("a.cpp", text_string(&text));
    return sandbox_run("cublas-tidy --coverage --checks=-*,cublas-out-of-bounds a.cpp");
}

Test(long_runs, every_instance_of_a_template_runs_if_the_first_is_decided)
{
    expect_contains(check_typed_test("8", 9).out, "[cublas-out-of-bounds]");
}

Test(long_runs, an_instance_that_is_left_out_leaves_its_calls_undecided)
{
    Outcome outcome = check_typed_test("(int)(noise * noise)", 8);
    expect_contains(outcome.out, "budget");
    expect_contains(outcome.err, "0 proved, 0 conditional, 2 undecided");
}

// Three long tests that reach a call through the same chain of wrappers. The first two scale
// `first` elements of 8, and the third 9.
static Outcome check_sibling_tests(const char *first)
{
    Text text = {.arena = test_arena};
    text_add(&text, "#include <cublas_v2.h>\n#include <cuda_runtime.h>\n"
                    "cublasHandle_t h;\nfloat one = 1;\nvoid begin() { cublasCreate(&h); }\n"
                    "void scale(float *x, int n) { cublasSscal(h, n, &one, x, 1); }\n"
                    "void layer(float *x, int n) { scale(x, n); }\n"
                    "void net(float *x, int n) { layer(x, n); }\n");
    for (int test = 0; test < 3; test++) {
        text_printf(&text, "void test%d(float noise) {\n  int steps = 0;\n", test);
        for (int i = 0; i < 11000; i++)
            text_add(&text, "  steps++;\n");
        text_printf(&text,
                    "  float *x; begin(); cudaMalloc(&x, 32); cudaMemset(x, 0, 32);\n"
                    "  net(x, %s); }\n",
                    test < 2 ? first : "9");
    }
    sandbox_write("a.cpp", text_string(&text));
    return sandbox_run("cublas-tidy --coverage --checks=-*,cublas-out-of-bounds a.cpp");
}

Test(long_runs, every_test_runs_if_the_first_are_decided)
{
    expect_contains(check_sibling_tests("8").out, "[cublas-out-of-bounds]");
}

Test(long_runs, a_test_that_is_left_out_leaves_its_calls_undecided)
{
    expect_contains(check_sibling_tests("(int)(noise * noise)").err,
                    "0 faulty, 0 proved, 0 conditional, 1 undecided");
}
