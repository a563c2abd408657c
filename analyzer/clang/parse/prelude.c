#include "analyzer/clang/parse/prelude.h"

#include "analyzer/clang/host/headers.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

// These cannot be read first, or alone.
static const char left_in_place[] =
    "cublas_api.h crt/* common_functions.h device_functions.h host_config.h host_defines.h "
    "math_functions.h sm_* Openacc/* Openmp/*";

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_includes(Text *text, StringList names, bool may_sort)
{
    if (may_sort && names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    for (size_t i = 0; i < names.count; i++)
        if (i == 0 || !string_equal(names.items[i], names.items[i - 1]))
            text_printf(text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", names.items[i],
                        names.items[i]);
}

static void add_macros(Text *text, StringList flags)
{
    list_each (const char *, flag, &flags) {
        const char *name = *flag + 2;
        int length = (int)strcspn(name, "=");
        if ((*flag)[1] == 'U')
            text_printf(text, "#undef %s\n", name);
        else
            text_printf(text, "#define %.*s %s\n", length, name,
                        name[length] ? name + length + 1 : "1");
    }
}

Prelude prelude_write(const Survey *survey, StringList implied)
{
    Arena *arena = survey->arena;
    const Project *project = survey->project;
    StringList standard = {0}, cuda = {0}, third_party = {0};
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const Include *include = library->include;
        if (include->kind == INCLUDE_STANDARD)
            list_push(arena, &standard, include->name);
        else if (include->kind == INCLUDE_CUDA && !word_is_among(include->name, left_in_place))
            list_push(arena, &cuda, include->name);
        else if (include->kind == INCLUDE_THIRD_PARTY && !library->follows_macro)
            list_push(arena, &third_party, include->name);
    }
    list_each (const char *, name, &implied) {
        StringList *group = header_is_standard(*name) ? &standard : &cuda;
        list_push(arena, group, *name);
    }

    Text text = {.arena = arena};
    add_macros(&text, third_party.count ? project->flags.macros : (StringList){0});
    add_macros(&text, survey->library_settings);
    if (project->language == LANGUAGE_CUDA && project->flags.toolkit.root)
        text_add(&text, "#include <__clang_cuda_runtime_wrapper.h>\n#include <math.h>\n");
    else if (project->language == LANGUAGE_CUDA)
        text_add(&text, "#define __CUDACC__ 1\n#include <cuda.h>\n#include <cuda_runtime.h>\n");
    add_includes(&text, standard, true);
    add_includes(&text, cuda, true);
    add_includes(&text, third_party, false);
    return (Prelude){text_string(&text), third_party.count > 0};
}
