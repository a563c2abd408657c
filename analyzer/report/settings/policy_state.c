#include "analyzer/report/settings/policy_state.h"

#include "common/file.h"
#include "common/output/characters.h"

#include <errno.h>
#include <string.h>

void policy_set_error(Policy *policy, const char *message)
{
    if (!policy->error)
        policy->error = string_harmless(policy->arena, message);
}

void policy_add_remark(Policy *policy, const char *message)
{
    list_push(policy->arena, &policy->remarks, string_harmless(policy->arena, message));
}

bool policy_write(Policy *policy, const char *path, const char *text, const char *mark,
                  const char *otherwise)
{
    FileContents old = file_read(policy->arena, path, SOURCE_TEXT_LIMIT);
    if (old.size > 0 && !strstr(old.bytes, mark))
        policy_fail(policy, "%s exists and %s, so it was not replaced", path, otherwise);
    else if (!file_write(path, text, strlen(text)))
        policy_fail(policy, "cannot write %s: %s", path, strerror(errno));
    return !policy->error;
}

const char *policy_error(const Policy *policy)
{
    return policy->error;
}

StringList policy_remarks(const Policy *policy)
{
    return policy->remarks;
}
