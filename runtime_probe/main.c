// cublas-probe: checks cuBLAS calls by making them.
#include "common/list.h"
#include "common/output/characters.h"
#include "runtime_probe/replay/command.h"
#include "runtime_probe/run/command.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

static const struct {
    const char *name, *arguments, *purpose;
    int (*run)(int argc, char **argv); // with the command's name as argv[0]
} commands[] = {
    {"replay", "[options] FILE", "make the calls that cublas-tidy flagged, and report what happens",
     replay_command},
    {"run", "[options] -- PROGRAM [ARGUMENT...]", "check every cuBLAS call of a running program",
     run_command},
};

static void print_usage(FILE *stream)
{
    fputs("usage:\n", stream);
    for (size_t i = 0; i < LENGTH(commands); i++)
        fprintf(stream, "  cublas-probe %s %s\n      %s\n", commands[i].name, commands[i].arguments,
                commands[i].purpose);
    fputs("  cublas-probe --version\n\nEach command has a --help of its own.\n", stream);
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : NULL;
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (string_equal(word, commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    if (string_equal(word, "--version")) {
        puts("cublas-probe " CUBLAS_TIDY_VERSION);
        return 0;
    }
    if (string_equal(word, "--help") || string_equal(word, "-h")) {
        print_usage(stdout);
        return 0;
    }
    if (word) {
        Arena *arena = arena_create();
        fprintf(stderr, "cublas-probe: unknown command `%s`\n", string_harmless(arena, word));
        arena_destroy(arena);
    }
    print_usage(stderr);
    return EXIT_USAGE;
}
