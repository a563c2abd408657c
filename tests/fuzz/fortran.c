// Reads the input as a tree of Fortran files, which form feeds separate.
#include "analyzer/fortran/fortran.h"
#include "analyzer/ir/dump.h"
#include "common/text.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const names[] = {"free.CUF", "fixed.F", "module.F90", "included.h"};
static char folder[] = "/tmp/fuzz-fortran-XXXXXX";
static char paths[LENGTH(names)][sizeof folder + sizeof "/included.h"];

static void remove_files(void)
{
    for (size_t i = 0; i < LENGTH(names); i++)
        unlink(paths[i]);
    rmdir(folder);
}

static void make_folder(void)
{
    if (!mkdtemp(folder))
        abort();
    for (size_t i = 0; i < LENGTH(names); i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    atexit(remove_files);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!paths[0][0])
        make_folder();
    Source sources[LENGTH(names)];
    for (size_t i = 0; i < LENGTH(names); i++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) : size;
        FILE *file = fopen(paths[i], "w");
        if (!file || fwrite(data, 1, length, file) != length || fclose(file) != 0)
            abort();
        data += length + (end != NULL);
        size -= length + (end != NULL);
        sources[i] = (Source){paths[i], LANGUAGE_FORTRAN, .may_assume_macros = true};
    }

    Arena *arena = arena_create();
    size_t count = LENGTH(names) - 1;
    const Lowered *results = fortran_read(arena, sources, count);
    for (size_t i = 0; i < count; i++)
        if (results[i].unit)
            ir_dump_unit(arena, results[i].unit);
    arena_destroy(arena);
    return 0;
}
