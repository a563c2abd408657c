// The contract against answers recorded from cuBLAS 13.1 on an H200.
#include "common/list.h"
#include "common/table.h"
#include "tests/rules/call.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(oracle, .init = sandbox_open, .fini = sandbox_close);

static char *rows_of(const char *name)
{
    const char *text =
        sandbox_read(string_format(test_arena, SOURCE_DIR "/testdata/oracle/%s", name));
    return string_copy(test_arena, strchr(text, '\n') + 1);
}

Test(oracle, gemm_is_refused_exactly_where_cublas_refused_it)
{
    static const char *const columns[] = {"transa", "transb", "m", "n", "k", "lda", "ldb", "ldc"};
    Numbers calls[] = {
        call_of("cublasSgemm_v2", ""),
        call_of("cublasSgemmStridedBatched", "batchCount=2"),
        call_of("cublasGemmEx", "computeType=CUBLAS_COMPUTE_32F"),
    };
    int rows = 0, wrong = 0;
    for (char *rest = rows_of("gemm-status.tsv"); rest && *rest; rows++) {
        for (size_t column = 0; column < LENGTH(columns); column++) {
            const char *field = strsep(&rest, "\t");
            int64_t value =
                column < 2 ? flag_from_letter(ROLE_OP, *field) : strtoll(field, NULL, 10);
            for (size_t i = 0; i < LENGTH(calls); i++)
                calls[i].values[routine_param_named(calls[i].routine, columns[column])] = value;
        }
        for (size_t i = 0; i < LENGTH(calls); i++) {
            bool was_refused = !string_equal(strsep(&rest, "\t\n"), "0");
            if (call_refusal(&calls[i]).is_refused != was_refused && wrong++ < 5)
                cr_expect_fail("%s differs on line %d", calls[i].routine->symbol, rows + 2);
        }
    }
    cr_expect_eq(rows, 16384);
    cr_expect_eq(wrong, 0);
}

static const char *const computes[] = {
    "16F", "16F_PEDANTIC", "32F", "32F_PEDANTIC", "32F_FAST_16F", "32F_FAST_16BF", "32F_FAST_TF32",
    "64F", "64F_PEDANTIC", "32I", "32I_PEDANTIC",
};
static const DataType tried[] = {DATA_R_8I,  DATA_R_8U,   DATA_R_32I, DATA_R_8F_E4M3,
                                 DATA_R_16F, DATA_R_16BF, DATA_R_32F, DATA_R_64F,
                                 DATA_C_8I,  DATA_C_16F,  DATA_C_32F, DATA_C_64F};

Test(oracle, gemm_ex_takes_exactly_the_types_that_cublas_took)
{
    Table recorded = {.arena = test_arena};
    for (char *rest = rows_of("gemmex-accepted-types.tsv"); rest && *rest;) {
        char *row = strsep(&rest, "\n");
        table_put(&recorded, row, row);
    }

    const size_t count = LENGTH(tried);
    int accepted = 0;
    for (size_t i = 0; i < LENGTH(computes); i++) {
        const char *compute = string_format(test_arena, "CUBLAS_COMPUTE_%s", computes[i]);
        Numbers call =
            call_of("cublasGemmEx", string_format(test_arena, "computeType=%s", compute));
        const ParamIndex types[] = {operand_named(&call, "A")->type_param,
                                    operand_named(&call, "B")->type_param,
                                    operand_named(&call, "C")->type_param};
        for (size_t choice = 0; choice < count * count * count; choice++) {
            Text row = {.arena = test_arena};
            text_add(&row, compute);
            for (size_t each = 0, rest = choice; each < LENGTH(types); each++, rest /= count) {
                call.values[types[each]] = data_type_to_cuda(tried[rest % count]);
                text_printf(&row, "\t%s", data_type_name(tried[rest % count]));
            }
            Answer expected = table_get(&recorded, text_string(&row)) ? ANSWER_YES : ANSWER_NO;
            if (routine_supports_types(&call) != expected)
                cr_assert_fail("differs on %s", text_string(&row));
            accepted += expected == ANSWER_YES;
        }
    }
    cr_expect_eq(accepted, 48);
}
