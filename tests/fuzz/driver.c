// The driver's readers: its own command line, compilers' commands, the compile database, and the
// index of a source file.
#include "analyzer/driver/inputs/database.h"
#include "analyzer/driver/options/options.h"
#include "analyzer/driver/tree/index.h"
#include "analyzer/frontend/c/host/flags.h"
#include "common/path.h"
#include "common/source/command.h"
#include "common/source/tokens.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

// The fuzzer makes up paths, and options files at absolute ones would be read.
static void read_command(Arena *arena, StringList words)
{
    list_each (const char *const, word, &words)
        if (strchr(*word, '/'))
            return;
    Command command = command_read(arena, words, "/nonexistent");
    CompileFlags given = command_flags(arena, &command, LANGUAGE_CUDA);
    Flags flags = flags_for_clang(arena, &given);
    // These reach clang as whole words, where anything else would be a flag of the input's choice.
    list_each (const char *const, macro, &flags.macros)
        if (!word_is_among(*macro, "-D* -U*") || strlen(*macro) == 2)
            abort();
    command_flags(arena, &command, LANGUAGE_FORTRAN);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    char *text = string_slice(arena, (const char *)data, size);

    Names names = names_create(arena);
    index_of(&names, 0, string_slice(arena, text, size));

    Database database = database_parse(arena, "db", (FileContents){.bytes = text, .size = size});
    list_each (const DatabaseEntry, entry, &database.entries)
        read_command(arena, entry->words);

    StringList words = command_split(arena, text);
    read_command(arena, words);
    list_push(arena, &words, NULL);
    options_parse(arena, words.items);
    arena_destroy(arena);
    return 0;
}
