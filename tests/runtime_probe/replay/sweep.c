// Holds the contract table to what cuBLAS and cuSOLVER answered on a GPU.
#include "tests/runtime_probe/gpu/kit/sweep.h"

#include "rules/libraries.h"
#include "rules/tables.h"
#include "tests/runtime_probe/gpu/kit/calls.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(sweep, .init = sandbox_open, .fini = sandbox_close);

static void expect_agreement(const char *stem, const char *record, const char *explanations)
{
    Judgement judgement = sweep_judge(test_arena, library_of_name(stem), sandbox_read(record),
                                      sandbox_read(explanations));
    list_each (const char *, line, &judgement.unexplained)
        cr_expect_fail("%s; see testdata/sweep/README.md", *line);
    list_each (const char *, pattern, &judgement.idle_explanations)
        cr_expect_fail("this explains nothing: %s", *pattern);
}

Test(sweep, leaves_no_disagreement_unexplained)
{
    expect_agreement("cublas", SOURCE_DIR "/testdata/sweep/record.tsv",
                     SOURCE_DIR "/testdata/sweep/explained.txt");
}

Test(sweep, leaves_no_disagreement_with_cusolver_unexplained)
{
    expect_agreement("cusolver", SOURCE_DIR "/testdata/sweep/cusolver.tsv",
                     SOURCE_DIR "/testdata/sweep/cusolver-explained.txt");
}

// A limit that no drawn call meets would otherwise show only on a GPU, by ending the sweep.
Test(sweep, has_a_valid_call_for_each_solver_and_size)
{
    const CheckedLibrary *cusolver = library_of_name("cusolver");
    Random random = {1};
    for (const Routine *routine = routines; routine < routines + routine_count; routine++) {
        if (routine->library != cusolver || !library_sweeps(cusolver, routine))
            continue;
        for (Sizes sizes = 0; sizes < SIZES_COUNT; sizes++) {
            Numbers call = call_at_random(&random, routine, sizes, HABITS_USUAL);
            cr_expect(call_is_within_limits(&call), "%s", routine->symbol);
        }
    }
}

Test(sweep, sees_each_kind_of_disagreement)
{
#define CALL "cublasSger_v2\tcall\tm=2 n=3 incx=1 incy=1 lda=2\t"
    static const char *const cases[][2] = {
        {CALL "clean A=24:caught", "never swept"},
        {CALL "clean A=20", "was given 20 bytes of A, and the contract asks for 24"},
        {CALL "clean A=24:untouched", "last element of A untouched"},
        {CALL "refused-7", "valid call refused-7"},
        {CALL "alarm: it overran", "valid call alarm"},
        {CALL "clean\ncublasSger_v2\tvary\tlda=3 lda=1\taccepted", "invalid lda=1 accepted"},
        {CALL "clean\ncublasSger_v2\tvary\tlda=1 m=1,lda=1\trefused-7",
         "valid m=1,lda=1 refused-7"},
        {CALL "wrote x=0x0 A=2x3", "never swept"},
        {CALL "wrote A=3x3", "wrote more of A: 3x3, not 2x3"},
        {CALL "wrote A=2x2", "wrote less of A"},
        {CALL "wrote A=outside", "wrote more of A"},
        {CALL "wrote x=1x1", "wrote more of x"},
        {"cublasSger_v2\tcall\tq=1\tclean", "not understood"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_contains(
            sweep_judge(test_arena, checked_libraries, cases[i][0], "").unexplained.items[0],
            cases[i][1]);
}
