// Workers that go wrong.
#include "analyzer/driver/work/workers.h"
#include "tests/driver/programs.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

TestSuite(workers, .init = sandbox_open, .fini = sandbox_close, .timeout = 120);

enum { JOB_CRASH, JOB_SPIN, JOB_SLEEP, JOB_GROW, JOB_QUIT, JOB_LARGE, JOB_COUNT };
enum { LARGE = 1 << 20 };

static const char *outcomes[JOB_COUNT];

static bool misbehave(Workers *workers, size_t job, Text *result)
{
    (void)workers;
    if (job == JOB_CRASH)
        raise(SIGKILL);
    if (job == JOB_QUIT)
        _exit(3);
    if (job == JOB_GROW)
        memset(arena_allocate(result->arena, 200, LARGE), 1, (size_t)200 * LARGE);
    if (job == JOB_SLEEP || job == JOB_GROW)
        pause();
    for (volatile bool spins = job == JOB_SPIN; spins;)
        continue;
    text_printf(result, "%*s", LARGE, "");
    return true;
}

static void record(Workers *workers, size_t job, Bytes result, const char *failure)
{
    (void)workers;
    outcomes[job] = failure ? string_copy(test_arena, failure)
                            : string_format(test_arena, "%td bytes", result.end - result.next);
}

Test(workers, each_failure_is_named_and_costs_one_job)
{
    workers_run(&(Workers){"the parser", 4, .seconds = 1, .megabytes = 100, .work = misbehave,
                           .finish = record},
                JOB_COUNT);
    expect_contains(outcomes[JOB_CRASH], "crashed");
    expect_contains(outcomes[JOB_SPIN], "--time-limit");
    expect_contains(outcomes[JOB_SLEEP], "--time-limit");
    expect_contains(outcomes[JOB_GROW], "--memory-limit");
    expect_contains(outcomes[JOB_QUIT], "status 3");
    cr_expect_str_eq(outcomes[JOB_LARGE], "1048576 bytes");
}

// Together the jobs take longer than the limit. The third spoils its process, and the fifth hangs.
static bool count_jobs_slowly(Workers *workers, size_t job, Text *result)
{
    (void)workers;
    static int jobs_done;
    jobs_done++;
    while (job == 4 || clock() < jobs_done * CLOCKS_PER_SEC * 2 / 5)
        continue;
    text_printf(result, "%*s", jobs_done, "");
    return job != 2;
}

Test(workers, one_takes_job_after_job_and_each_has_its_own_clock)
{
    workers_run(&(Workers){"the analysis", 1, .seconds = 1, .megabytes = 100,
                           .work = count_jobs_slowly, .finish = record},
                JOB_COUNT);
    cr_expect_str_eq(outcomes[2], "3 bytes");
    cr_expect_str_eq(outcomes[3], "1 bytes");
    expect_contains(outcomes[4], "the analysis took over 1 s");
    cr_expect_str_eq(outcomes[5], "1 bytes");
}

static int lifeline[2];

static bool announce_and_wait(Workers *workers, size_t job, Text *result)
{
    (void)workers, (void)job, (void)result;
    if (write(lifeline[1], "!", 1) == 1)
        pause();
    return true;
}

Test(workers, none_outlives_its_parent)
{
    cr_assert_eq(pipe(lifeline), 0);
    pid_t parent = fork();
    if (parent == 0) {
        workers_run(
            &(Workers){"the parser", 1, 100, 100, .work = announce_and_wait, .finish = record}, 1);
        _exit(0);
    }
    close(lifeline[1]);
    char byte;
    cr_assert_eq(read(lifeline[0], &byte, 1), 1);
    kill(parent, SIGKILL);
    waitpid(parent, NULL, 0);
    cr_expect_eq(read(lifeline[0], &byte, 1), 0); // the end comes when the last writer has gone
}

Test(workers, a_file_that_defeats_libclang_is_named_and_the_rest_are_checked)
{
    Text text = {.arena = test_arena};
    text_add(&text, "#define M0 1+\n");
    for (int i = 1; i < 40; i++)
        text_printf(&text, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    text_add(&text, "int x = M39 1;\nstatic " RIGHT);
    sandbox_write("bomb.c", text_string(&text));
    sandbox_write("bad.c", WRONG);
    Outcome outcome = sandbox_run("cublas-tidy --time-limit=2 .");
    expect_status(outcome, 2);
    expect_contains(outcome.err, "error: bomb.c: ");
    expect_contains(outcome.out, "bad.c:4:");
}
