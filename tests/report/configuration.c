#include "analyzer/report/settings/config.h"
#include "common/path.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(configuration, .init = sandbox_open, .fini = sandbox_close);

static Config config;

static const char *error_of(const char *yaml)
{
    config = config_default();
    config.path = "c";
    config.folder = "/top";
    const char *error = config_parse(test_arena, &config, yaml, strlen(yaml));
    return error ? error : "";
}

static const char *joined(StringList words)
{
    Text text = {.arena = test_arena};
    list_each (const char *, word, &words)
        text_printf(&text, "%s|", *word);
    return text_string(&text);
}

Test(configuration, every_key_is_read)
{
    cr_assert_str_empty(error_of("version: 1\n"
                                 "checks: [cublas-square-only, -stream]\n"
                                 "warnings-as-errors: 'cublas-batch-*'\n"
                                 "fail-on: error\n"
                                 "exclude: third_party\n"
                                 "baseline: ../old.json\n"
                                 "unified-memory: Yes\n"
                                 "flags: [-Iinc, -isystem /sys, -D, X, '-DY=\"a b\"']\n"
                                 "allocators:\n"
                                 "  - {function: get, space: pinned, size-argument: 2, "
                                 "element-bytes: 4, pointer-argument: 1}\n"
                                 "accessors:\n"
                                 "  - function: Blob::gpu_data\n"
                                 "    space: device\n"));
    cr_expect(config.enabled.has[RULE_SQUARE_ONLY] && config.enabled.has[RULE_HANDLE]);
    cr_expect_not(config.enabled.has[RULE_STREAM] || config.enabled.has[RULE_HANDLE_LEAK]);
    cr_expect(config.as_errors.has[RULE_BATCH_ARRAY] && !config.as_errors.has[RULE_HANDLE]);
    cr_expect(config.fail_on == FAIL_ON_ERROR && config.unified_memory);
    cr_expect_str_eq(joined(config.excludes), "third_party|");
    cr_expect_str_eq(config.baseline, "/old.json");
    cr_expect_str_eq(joined(config.flags), "-I|/top/inc|-isystem|/sys|-D|X|-DY=a b|");
    cr_assert_eq(config.allocators.count, 2);
    const DeclaredAllocator *get = config.allocators.items, *data = get + 1;
    cr_expect(get->space == SPACE_PINNED && get->size_argument == 2 && get->element_bytes == 4 &&
              get->pointer_argument == 1 && !get->is_accessor);
    cr_expect_str_eq(data->function, "Blob::gpu_data");
    cr_expect(data->space == SPACE_DEVICE && data->is_accessor);
}

Test(configuration, nothing_is_needed)
{
    const char *files[] = {"", "# only this\n", "---\n...\n", "checks:\n",
                           "\xEF\xBB\xBFversion: 1\r\n"};
    for (size_t i = 0; i < LENGTH(files); i++)
        cr_expect_str_empty(error_of(files[i]), "%s", files[i]);
}

Test(configuration, a_list_of_checks_may_be_written_as_for_clang_tidy)
{
    cr_assert_str_empty(error_of("checks: >\n  -*,\n  cublas-row-major,\n"));
    cr_expect(config.enabled.has[RULE_ROW_MAJOR] && !config.enabled.has[RULE_HANDLE]);
}

Test(configuration, a_mistake_is_named_with_its_place)
{
    const char *cases[][2] = {
        {"\nchekcs: x", "c:2:1: unknown key `chekcs`; did you mean `checks`?"},
        {"WarningsAsErrors: x", "did you mean `warnings-as-errors`?"},
        {"zzz: x", "expected `version`, `checks`"},
        {"checks: [handle, cublas-row-mayor]",
         "c:1:18: `cublas-row-mayor` names no rule; did you mean `cublas-row-major`?"},
        {"checks: cubals-stream", "did you mean `cublas-stream`?"},
        {"checks: *", "in quotes"},
        {"exclude: *.cu", "in quotes"},
        {"exclude: '!keep'", "cannot take back"},
        {"checks: handle\nchecks: stream", "c:2:1: `checks` is given twice"},
        {"fail-on: errors", "did you mean `error`?"},
        {"new-key: 1\nversion: 2", "version 2 needs a newer cublas-tidy"},
        {"- checks", "expected lines of the form"},
        {"checks:\n\t- handle", "not tabs"},
        {"version:\u00A01\nchecks: handle", "line 1 has a no-break space"},
        {"# \n# caf\xE9 \n", "c:2:1: "},
        {"version: 1\n---\nversion: 1", "a second document"},
        {"a: [[[[[[[[[[[[[[[[[[[[", "nested too deeply"},
        {"flags: -I", "needs a path"},
        {"flags: -DA='b", "a quote is not closed"},
        {"flags: -Imy headers", "`headers` is not a flag"},
        {"allocators: [{function: f}]", "needs both"},
        {"allocators: [{function: f, space: gpu}]", "expected `device`, `host`"},
        {"allocators: [{function: f, space: host, size-argument: 0}]", "from 1 to"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_contains(error_of(cases[i][0]), cases[i][1]);
}

Test(configuration, patterns_are_those_of_gitignore)
{
    const char *matching[][2] = {
        {"old", "old/a.c"},      {"old/", "src/old/a.c"}, {"*.cu", "src/a.cu"},
        {"/src", "src/a.c"},     {"src/*.c", "src/a.c"},  {"**/b/c", "a/b/c/d.c"},
        {"a/**/d.c", "a/d.c"},   {"./src", "src/a.c"},    {"../up", "../up/a.c"},
        {"old", "../x/old/a.c"},
    };
    const char *others[][2] = {
        {"old", "older/a.c"}, {"/src", "x/src/a.c"}, {"src/*.c", "src/x/a.c"}, {"b/c", "a/b/c"},
        {"*.c", "a.cu"},      {"/", "a.c"},          {".*", "../a.c"},         {".*", "."},
    };
    for (size_t i = 0; i < LENGTH(matching); i++)
        cr_expect(path_matches(test_arena, matching[i][0], matching[i][1]), "%s", matching[i][0]);
    for (size_t i = 0; i < LENGTH(others); i++)
        cr_expect_not(path_matches(test_arena, others[i][0], others[i][1]), "%s", others[i][0]);
}

Test(configuration, paths_are_joined_and_related)
{
    cr_expect_str_eq(path_absolute(test_arena, "/a/b", ".././c//d/"), "/a/c/d");
    cr_expect_str_eq(path_absolute(test_arena, "/a", "../.."), "/");
    cr_expect_str_eq(path_relative(test_arena, "/a/b", "/a/bc/d"), "../bc/d");
    cr_expect_str_eq(path_relative(test_arena, "/", "/a"), "a");
    cr_expect_str_eq(path_relative(test_arena, "/a", "/"), "..");
    cr_expect_str_eq(path_relative(test_arena, "/a", "/a"), ".");
}

Test(configuration, the_nearest_file_decides_and_options_come_on_top)
{
    sandbox_write(".cublas-tidy", "checks: square-only\nflags: -DTOP");
    sandbox_write("lib/.cublas-tidy", "checks: handle-leak\nflags: -DLIB");
    Policy *policy =
        policy_create(test_arena, &(PolicyOptions){.checks = {(const char *[]){"-stream"}, 1, 1}});
    cr_expect_str_eq(joined(policy_add_source(policy, "lib/deep/a.c")), "-DLIB|");
    AnalysisOptions options = policy_analysis_options(policy);
    cr_expect(options.enabled[RULE_HANDLE_LEAK]);
    cr_expect_not(options.enabled[RULE_SQUARE_ONLY] || options.enabled[RULE_STREAM]);
    cr_expect_str_eq(joined(policy_add_source(policy, "src/a.c")), "-DTOP|");
    cr_expect(policy_analysis_options(policy).enabled[RULE_SQUARE_ONLY]);
    cr_expect_null(policy_error(policy));

    policy = policy_create(test_arena, &(PolicyOptions){.no_config = true});
    cr_expect_eq(policy_add_source(policy, "lib/a.c").count, 0);
    policy = policy_create(test_arena, &(PolicyOptions){.config_file = "lib/.cublas-tidy"});
    cr_expect_str_eq(joined(policy_add_source(policy, "a.c")), "-DLIB|");
}

Test(configuration, an_outer_exclusion_holds_over_an_inner_file)
{
    sandbox_write(".cublas-tidy", "exclude: [vendor, '*.gen.c']");
    sandbox_write("vendor/.cublas-tidy", "not: [valid");
    sandbox_write("lib/.cublas-tidy", "");
    Policy *policy = policy_create(
        test_arena, &(PolicyOptions){.excludes = {(const char *[]){"lib/old"}, 1, 1}});
    cr_expect(policy_excludes(policy, "vendor") && policy_excludes(policy, "vendor/a.c"));
    cr_expect(policy_excludes(policy, "lib/a.gen.c") && policy_excludes(policy, "./lib/old/a.c"));
    cr_expect_not(policy_excludes(policy, "lib/a.c") || policy_excludes(policy, "."));
    cr_expect_null(policy_error(policy));
}

Test(configuration, one_run_has_one_memory_model)
{
    sandbox_write("a/.cublas-tidy", "unified-memory: true");
    Policy *policy = policy_create(test_arena, &(PolicyOptions){0});
    policy_add_source(policy, "a/x.c");
    cr_expect(policy_analysis_options(policy).unified_memory);
    policy_add_source(policy, "b/x.c");
    policy_analysis_options(policy);
    expect_contains(policy_error(policy),
                    "on in a/.cublas-tidy and off for files with no configuration");
}
