// contract-generator TABLES.c HEADERS.c FILE.contract...
// Runs at build time. docs/contract.md describes the language that it reads.
#include "rules/generator/model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// In the order in which they are defined, so that files may come in any order.
typedef enum { STAGE_VOCABULARY, STAGE_TABLES, STAGE_ROUTINES, STAGE_COUNT } Stage;

static const struct {
    const char *word;
    Stage stage;
    void (*define)(const Entry *entry);
} kinds[] = {
    {"precision", STAGE_VOCABULARY, define_precision},
    {"header", STAGE_VOCABULARY, define_header},
    {"enum", STAGE_VOCABULARY, define_enum},
    {"verbatim", STAGE_VOCABULARY, define_verbatim},
    {"object", STAGE_VOCABULARY, define_object},
    {"combinations", STAGE_TABLES, define_combinations},
    {"helpers", STAGE_ROUTINES, define_helpers},
    {"exempt", STAGE_ROUTINES, define_exemptions},
    {"family", STAGE_ROUTINES, define_family},
};

static void define_entry(Entry entry, Stage stage)
{
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (take_if(&entry.head, kinds[i].word)) {
            if (kinds[i].stage == stage)
                kinds[i].define(&entry);
            return;
        }
    fail(&entry.head, "`%s` is not a kind of entry", peek(&entry.head));
}

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(((const Routine *)a)->symbol, ((const Routine *)b)->symbol);
}

static void sort_routines(const char *program)
{
    Routine *sorted = model.routines.items;
    if (!sorted)
        fail(&(Line){.file = program}, "no routine is stated");
    qsort(sorted, model.routines.count, sizeof *sorted, compare_symbols);
    for (size_t i = 1; i < model.routines.count; i++)
        if (compare_symbols(&sorted[i - 1], &sorted[i]) == 0)
            fail(&(Line){.file = program}, "%s is stated twice", sorted[i].symbol);
}

static void write_file(const char *path, void (*emit)(FILE *out))
{
    FILE *out = fopen(path, "w");
    if (out) {
        fputs("// Generated from rules/contracts. Do not edit.\n", out);
        emit(out);
    }
    if (!out || fclose(out) != 0)
        fail(&(Line){.file = path}, "%s", strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fprintf(stderr, "usage: %s TABLES.c HEADERS.c FILE.contract...\n", argv[0]);
        return EXIT_FAILURE;
    }
    arena = arena_create();
    model.precisions = model.combinations = model.constants_by_name = (Table){.arena = arena};

    EntryList entries = {0};
    for (int i = 3; i < argc; i++)
        read_entries(argv[i], &entries);
    for (Stage stage = STAGE_VOCABULARY; stage < STAGE_COUNT; stage++)
        list_each (const Entry, entry, &entries)
            define_entry(*entry, stage);
    sort_routines(argv[0]);

    write_file(argv[1], emit_tables);
    write_file(argv[2], emit_headers);
    arena_destroy(arena);
    return EXIT_SUCCESS;
}
