#include "rules/libraries.h"

#include "common/list.h"
#include "common/text.h"
#include "rules/tables.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const CheckedLibrary *library_of_text(const char *text, size_t length)
{
    for (size_t i = 0; i < checked_library_count; i++) {
        const char *stem = checked_libraries[i].stem;
        size_t same = 0;
        while (same < length && stem[same] && stem[same] == text[same])
            same++;
        if (!stem[same])
            return &checked_libraries[i];
    }
    return NULL;
}

const CheckedLibrary *library_of_name(const char *name)
{
    return library_of_text(name, SIZE_MAX);
}

bool text_mentions_a_library(const char *text, size_t length)
{
    enum { LOWER_CASE = 0x20 };
    for (size_t i = 0; i < checked_library_count; i++) {
        const char *stem = checked_libraries[i].stem;
        for (size_t at = 0, size = strlen(stem); at + size <= length; at++)
            if ((text[at] | LOWER_CASE) == stem[0] && (text[at + 1] | LOWER_CASE) == stem[1] &&
                strncasecmp(text + at, stem, size) == 0)
                return true;
    }
    return false;
}

bool name_mentions_a_library(const char *name)
{
    return text_mentions_a_library(name, strlen(name));
}

bool name_is_of_a_cuda_library(const char *name)
{
    static const char *const stems[] = {"cudnn", "cufft", "curand", "cusparse", "cutensor"};
    for (size_t i = 0; i < LENGTH(stems); i++)
        if (string_starts_with(name, stems[i]) && isupper((unsigned char)name[strlen(stems[i])]))
            return true;
    return false;
}

bool name_lacks_a_contract(const char *name)
{
    const CheckedLibrary *library = library_of_name(name);
    if (!library || library == checked_libraries || routine_by_symbol(name))
        return false;
    if (name[strlen(library->stem)] == '_') // a program's own, such as `hipblas_init`
        return false;
    for (size_t i = 0; i < exemption_count; i++)
        if (strcasecmp(exemptions[i].symbol, name) == 0)
            return false;
    return true;
}

FlagScale library_flag_scale(const CheckedLibrary *library, Role role)
{
    int64_t own[] = {0, 1};
    bool is_flag = role == ROLE_OP || role == ROLE_FILL || role == ROLE_SIDE || role == ROLE_DIAG;
    for (size_t i = 0; is_flag && library->has_own_flags && i < constant_count; i++) {
        const Constant *each = &constants[i];
        if (each->library == library && each->role == role && (uint64_t)each->meaning < 2)
            own[each->meaning] = each->value;
    }
    return (FlagScale){own[0], own[1] - own[0]};
}

// A data type may serve as a compute type, as it did before there were compute types.
int64_t library_type_meaning(const CheckedLibrary *library, Role role, int64_t own)
{
    for (size_t i = 0; library->has_own_flags && i < constant_count; i++) {
        const Constant *each = &constants[i];
        if (each->library == library && each->value == own &&
            (each->role == role || each->role == ROLE_DATA_TYPE))
            return each->meaning;
    }
    return own;
}

bool library_can_run(const CheckedLibrary *library)
{
    return *library->shared_objects != '\0';
}

bool library_next_object(const char **rest, char name[NAME_MAX + 1])
{
    size_t length = strcspn(*rest, " ");
    snprintf(name, NAME_MAX + 1, "%.*s", (int)length, *rest);
    *rest += length + strspn(*rest + length, " ");
    return length > 0;
}

const char *library_status_name(const CheckedLibrary *library, int status)
{
    size_t length = strlen(library->stem);
    for (size_t i = 0; i < constant_count; i++)
        if (constants[i].value == status &&
            strncasecmp(constants[i].name, library->stem, length) == 0 &&
            string_starts_with(constants[i].name + length, "_STATUS_"))
            return constants[i].name;
    return NULL;
}

const Routine *routine_twin(const Routine *routine)
{
    char spelling[128];
    snprintf(spelling, sizeof spelling, "%s%s", checked_libraries->stem,
             routine->spelling + strlen(routine->library->stem));
    const Routine *twin = routine_by_spelling(spelling, routine->arity);
    if (!twin || twin->param_count != routine->param_count)
        return NULL;
    for (ParamIndex i = 0; i < routine->param_count; i++)
        if (!string_equal(twin->params[i].name, routine->params[i].name))
            return NULL;
    return twin;
}

ParamIndex workspace_size_param(const Operand *workspace)
{
    return workspace->rows->kind == TERM_PARAM ? (ParamIndex)workspace->rows->value : NO_PARAM;
}
