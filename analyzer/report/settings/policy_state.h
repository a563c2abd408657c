// The state that settings/, suppress/ and repair/ share.
#pragma once

#include "analyzer/report/settings/config.h"
#include "common/source_text.h"
#include "common/text.h"

#include <time.h>

struct Policy {
    Arena *arena;
    PolicyOptions options;
    struct timespec started;
    const char *error;
    StringList remarks;

    const char *current_folder;
    const Config *fixed_config; // from --config-file or --no-config; or NULL
    Table folders;              // the Scope of each folder, by path
    LIST(const Config *) configs_in_use;
    SourceTexts sources;
};

void policy_set_error(Policy *policy, const char *message); // only the first is kept
void policy_add_remark(Policy *policy, const char *message);
#define policy_fail(policy, ...)                                                                   \
    policy_set_error(policy, string_format((policy)->arena, __VA_ARGS__))
#define policy_remark(policy, ...)                                                                 \
    policy_add_remark(policy, string_format((policy)->arena, __VA_ARGS__))

// Writes `text` to a file that the user named. A file that lacks `mark` is not replaced, which
// guards against a slip such as `--write-baseline main.c`. `otherwise` describes such a file.
bool policy_write(Policy *policy, const char *path, const char *text, const char *mark,
                  const char *otherwise);

// What holds for a file: its nearest configuration, with the command line's options on top.
const Config *policy_config_for(Policy *policy, const char *path);
