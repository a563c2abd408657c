#include "rules/listing.h"

#include "common/list.h"
#include "common/text.h"
#include "rules/tables.h"

#include <string.h>

static const struct {
    const char *word, *header;
} apis[] = {
    [API_V2] = {"v2", "cublas_v2.h"},
    [API_LEGACY] = {"legacy", "cublas.h"},
    [API_XT] = {"Xt", "cublasXt.h"},
    [API_LT] = {"Lt", "cublasLt.h"},
};

void routines_print(FILE *out)
{
    for (Api api = API_V2; api <= API_LT; api++)
        for (const Routine *routine = routines; routine < routines + routine_count; routine++)
            if (routine->api == api)
                fprintf(out, "%-52s %-6s %s\n", routine->spelling, apis[api].word, routine->family);
}

// The family that follows `previous` in the alphabet, among those with operands; or NULL.
static const char *next_family(Api api, const char *previous)
{
    const char *next = NULL;
    for (const Routine *routine = routines; routine < routines + routine_count; routine++)
        if (routine->api == api && routine->operand_count &&
            strcmp(routine->family, previous) > 0 && (!next || strcmp(routine->family, next) < 0))
            next = routine->family;
    return next;
}

static void print_family(FILE *out, Api api, const char *family)
{
    bool has_wide_forms = false;
    fprintf(out, "| %s |", family);
    for (const Routine *routine = routines; routine < routines + routine_count; routine++) {
        if (routine->api != api || !string_equal(routine->family, family))
            continue;
        if (string_ends_with(routine->symbol, "_64"))
            has_wide_forms = true;
        else
            fprintf(out, " `%s`", routine->spelling);
    }
    fprintf(out, " | %s |\n", has_wide_forms ? "yes" : "no");
}

static void print_api(FILE *out, Api api)
{
    fprintf(out, "\n## %s\n\n| Family | Routines | `_64` forms |\n|---|---|---|\n",
            apis[api].header);
    for (const char *family = next_family(api, ""); family; family = next_family(api, family))
        print_family(out, api, family);
    fputs("\nWithout operands:", out);
    for (const Routine *routine = routines; routine < routines + routine_count; routine++)
        if (routine->api == api && !routine->operand_count)
            fprintf(out, " `%s`", routine->spelling);
    fputc('\n', out);
}

void routines_print_page(FILE *out)
{
    fprintf(out,
            "# Routines\n\n"
            "The %zu routines that both programs know. `cublas-tidy --list-routines` prints them "
            "one to a line.\nThis page is generated from the [contract](contract.md).\n",
            routine_count);
    for (Api api = API_V2; api <= API_LT; api++)
        print_api(out, api);
    fputs("\n## Functions that need no contract\n\n| Function | Because it |\n|---|---|\n", out);
    for (size_t i = 0; i < exemption_count; i++)
        fprintf(out, "| `%s` | %s |\n", exemptions[i].symbol, exemptions[i].reason);
}
