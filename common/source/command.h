// What a compiler's command line says about how to read its sources. Only flags on an allow-list
// get through, and nothing that the command names is ever run or loaded.
#pragma once

#include "common/source/flags.h"
#include "common/source/language.h"

typedef struct {
    CompileFlags flags;
    StringList operands; // sources, objects and the like

    bool has_language; // `-x`
    Language language;
    bool reads_c_as_cxx;        // as g++ does with a `.c` file
    bool has_per_thread_stream; // `--default-stream per-thread`

    bool has_compiler; // a whole command gives every macro, so none need be guessed
    const char *error;
} Command;

// Splits a line into words as a POSIX shell does, with no expansion. A no-break space that was
// pasted from a web page also ends a word.
StringList command_split(Arena *arena, const char *line);

// The same, adding to `words`. Without `has_escapes` a backslash is a character like any other.
// False if a quote is not closed.
bool words_split(Arena *arena, const char *line, bool has_escapes, StringList *words);

// How many words come before the flags: 2 for `ccache gcc -c a.c`, and 0 if a flag comes first.
size_t command_compiler_length(StringList words);

// Reads a command, or only flags if the first word is one. Its paths are relative to `folder`, or
// to the current folder if that is NULL.
Command command_read(Arena *arena, StringList words, const char *folder);

// Adds the flags among more words, whose paths are relative to the current folder.
void command_add_flags(Arena *arena, Command *command, StringList words);

// The flags for a source in that language, with the folders in variables such as CPATH. The lists
// of folders are copies, which the caller may add to.
CompileFlags command_flags(Arena *arena, const Command *command, Language language);
