// The manual pages and the shells' completions.
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static void open_with_installation(void)
{
    sandbox_open();
    Outcome outcome = sandbox_run("cmake --install '%s' --prefix . ", BUILD_DIR);
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
}

TestSuite(manuals, .init = open_with_installation, .fini = sandbox_close);

// What Bash offers after the words, which are split as it splits them.
static const char *offered(const char *program, const char *words)
{
    return sandbox_run("bash -c '. share/bash-completion/completions/%s; COMP_WORDS=(%s %s); "
                       "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                       "$(complete -p %s | grep -o \"_cublas_[a-z]*\"); echo \"${COMPREPLY[*]}\"'",
                       program, program, words, program)
        .out;
}

Test(manuals, bash_completes_options_and_their_values)
{
    cr_expect_str_eq(offered("cublas-tidy", "--expl"), "--explain\n");
    cr_expect_str_eq(offered("cublas-tidy", "--format = sa"), "sarif\n");
    cr_expect_str_eq(offered("cublas-tidy", "--checks = x,cublas-row"), "x,cublas-row-major\n");
    cr_expect_str_eq(offered("cublas-tidy", "-p sh"), "share\n");
    cr_expect_str_eq(offered("cublas-tidy", "--fix bin/cublas-t"), "bin/cublas-tidy\n");
    cr_expect_str_eq(offered("cublas-probe", "re"), "replay\n");
    cr_expect_str_eq(offered("cublas-probe", "run --ha"), "--halt-on-error\n");
}

Test(manuals, every_option_of_the_help_is_there)
{
    const char *programs[] = {"cublas-tidy", "cublas-probe replay", "cublas-probe run"};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        setenv("COMMAND", programs[i], 1);
        Outcome missing = sandbox_run(
            "set -- $COMMAND; P=$1; "
            "options=$(bin/$COMMAND --help | grep -oE -- '--[a-z][a-z-]+') || echo no options; "
            "for file in man/man1/$P.1 bash-completion/completions/$P zsh/vendor-completions/_$P "
            "fish/vendor_completions.d/$P.fish; do for option in $options; do "
            "sed 's/\\\\-/-/g; s/ -l / --/g' share/$file | grep -q -- $option || echo $file "
            "$option; "
            "done; done");
        cr_expect_str_empty(missing.out, "%s", missing.out);
    }
}
