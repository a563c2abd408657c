#include "runtime_probe/run/options.h"

#include "common/text.h"

#include <getopt.h>
#include <stdlib.h>

const char RUN_USAGE[] =
    "usage: cublas-probe run [options] -- PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs the program, and checks each of its cuBLAS calls before it is made.\n"
    "\n"
    "  --format=FORMAT      text (the default), json, sarif, github or html\n"
    "  --log-file=FILE      write reports there, not to standard error; %p is the id of the\n"
    "                       process that made the call, and %q{NAME} an environment variable\n"
    "  --suppressions=FILE  ignore reports that match a line RULE:PATTERN; may be repeated\n"
    "  --halt-on-error      end the program at the first report\n"
    "  --error-exitcode=N   exit with N, from 1 to 255, if there was a report\n"
    "  --findings=FILE      tell which findings of `cublas-tidy --format=json` came true\n"
    "  --unified-memory     allow pageable host operands, where the GPU can read them\n"
    "  --no-pytorch-cache   give each PyTorch tensor an allocation of its own\n"
    "  --help\n"
    "\n"
    "Exit status: the program's own, unless an option above decides; 2 for wrong usage.\n";

static const char *read_option(Arena *arena, int option, RunOptions *options)
{
    char *end = NULL;
    switch (option) {
    case 'f':
        return format_read(arena, optarg, &options->format);
    case 'e': {
        long status = strtol(optarg, &end, 10);
        if (*end || status < 1 || status > 255)
            return string_format(arena, "--error-exitcode takes 1 to 255, not `%s`", optarg);
        options->error_status = (int)status;
        break;
    }
    case 'l':
        options->log_file = optarg;
        break;
    case 'i':
        options->findings_file = optarg;
        break;
    case 's':
        list_push(arena, &options->suppression_files, optarg);
        break;
    default:
        options->halts_on_error |= option == 'x';
        options->allows_host_memory |= option == 'u';
        options->disables_pytorch_cache |= option == 'p';
        options->wants_help |= option == 'h';
    }
    return NULL;
}

const char *run_options_read(Arena *arena, int argc, char **argv, RunOptions *options)
{
    static const struct option known[] = {
        {"format", required_argument, NULL, 'f'},
        {"log-file", required_argument, NULL, 'l'},
        {"suppressions", required_argument, NULL, 's'},
        {"halt-on-error", no_argument, NULL, 'x'},
        {"error-exitcode", required_argument, NULL, 'e'},
        {"findings", required_argument, NULL, 'i'},
        {"unified-memory", no_argument, NULL, 'u'},
        {"no-pytorch-cache", no_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    opterr = 0;
    for (int word = optind, option; (option = getopt_long(argc, argv, "+:h", known, NULL)) != -1;
         word = optind) {
        if (option == ':')
            return string_format(arena, "%s needs a value", argv[word]);
        if (option == '?')
            return string_format(arena, "unknown option `%s`; see --help", argv[word]);
        const char *error = read_option(arena, option, options);
        if (error)
            return error;
    }
    options->program = argv + optind;
    return optind < argc || options->wants_help ? NULL : "run needs a program; see --help";
}
