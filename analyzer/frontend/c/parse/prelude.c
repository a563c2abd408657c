#include "analyzer/frontend/c/parse/prelude.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/host/models.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

// These headers cannot be included first, or on their own, so they stay out of the prelude.
static const char left_in_place[] =
    "cublas_api.h crt/* common_functions.h device_functions.h host_config.h host_defines.h "
    "math_functions.h sm_* Openacc/* Openmp/* complex.h";

// Each distinct prelude costs a second to precompile and megabytes of cache. These headers are
// quick to parse, or come with nearly any other, so they are left out and more sources share a
// prelude.
static const char light[] =
    "assert.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h getopt.h inttypes.h limits.h "
    "locale.h malloc.h memory.h pthread.h sched.h setjmp.h signal.h std* string.h strings.h sys/* "
    "arpa/* netinet/* netdb.h semaphore.h execinfo.h "
    "time.h unistd.h wchar.h cassert cctype cerrno cfenv cfloat cinttypes climits clocale csignal "
    "cstd* cstring ctime cwchar exception initializer_list iosfwd limits new numeric type_traits "
    "typeinfo utility builtin_types.h cuComplex.h cuda_profiler_api.h device_launch_parameters.h "
    "driver_types.h library_types.h vector_types.h";

// The first macro leaves out the bodies of the texture functions, a fifth of the wrapper's time.
static const char cuda_wrapper[] = "#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__\n"
                                   "#include <__clang_cuda_runtime_wrapper.h>\n"
                                   "#include <math.h>\n#include <time.h>\n";

static const char part_of_cuda[] = "cmath math.h cuda.h cuda_runtime.h cuda_runtime_api.h";

// Beside the stand-ins, only these of the toolkit's headers take long to parse.
static const char heavy_cuda[] =
    "cublas.h cublasLt.h cublas_v2.h cuda_bf16.h cuda_fp* curand_kernel.h cusparse* mma.h";

// Nearly all of a CUDA program's sources can share a prelude that has these.
static const char *const usual_cuda[] = {"cublas_v2.h", "cuda_runtime.h"};
// These are in that prelude, or take long only without it.
static const char part_of_usual_cuda[] = "cublasLt.h cuda_bf16.h cuda_fp16.h cusparse*";

static bool is_worth_hoisting(const Project *project, const char *name, IncludeKind kind)
{
    if (project_uses_cxx_stand_ins(project) && kind != INCLUDE_THIRD_PARTY)
        return kind == INCLUDE_CUDA ? word_is_among(name, heavy_cuda)
                                    : string_equal(name, "immintrin.h");
    return !word_is_among(name, left_in_place) && !word_is_among(name, light) &&
           !(project->language == LANGUAGE_CUDA && word_is_among(name, part_of_cuda));
}

static bool includes_any(const Survey *survey, StringList implied, const char *names)
{
    list_each (const LibraryInclude, library, &survey->library_includes)
        if (word_is_among(library->include->name, names))
            return true;
    list_each (const char *const, name, &implied)
        if (word_is_among(*name, names))
            return true;
    return false;
}

static bool mentions_cublas(const Survey *survey)
{
    list_each (Visit *const, visit, &survey->visits)
        for (const Token *token = (*visit)->file->code; token->kind; token++)
            if (token_starts_with(token, "cublas") &&
                branch_is_active((*visit)->branches[token->section]))
                return true;
    return table_get(&survey->macros.tested, "CUBLAS_VERSION") ||
           table_get(&survey->macros.tested, "CUBLAS_VER_MAJOR");
}

// cuBLAS's header renames routines, so a source gets it unasked only if that cannot matter.
static bool can_take_usual_cuda(const Survey *survey, StringList implied)
{
    if (!project_uses_cxx_stand_ins(survey->project) || includes_any(survey, implied, "cublas.h"))
        return false;
    if (includes_any(survey, implied, "cublas_v2.h cusolverDn.h") || survey->uses_torch)
        return true;
    return (survey->project->language == LANGUAGE_CUDA ||
            includes_any(survey, implied, "cuda_runtime.h cuda_runtime_api.h")) &&
           !mentions_cublas(survey);
}

static void add_includes(Text *text, StringList names, bool may_sort)
{
    if (may_sort)
        list_sort(&names, compare_strings);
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

static void add_words(const Project *project, StringList *names, const char *words,
                      IncludeKind kind)
{
    StringList all = string_split(project->arena, words, " ");
    list_each (const char *const, name, &all)
        if (is_worth_hoisting(project, *name, kind))
            list_push(project->arena, names, *name);
}

Prelude prelude_write(const Survey *survey, StringList implied)
{
    Arena *arena = survey->arena;
    const Project *project = survey->project;
    StringList standard = {0}, cuda = {0}, third_party = {0};
    bool has_usual_cuda = can_take_usual_cuda(survey, implied);
    for (size_t i = 0; has_usual_cuda && i < LENGTH(usual_cuda); i++)
        list_push(arena, &cuda, usual_cuda[i]);
    bool has_legacy_api = false; // later headers may give its routines' names a new meaning
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const Include *include = library->include;
        if (!is_worth_hoisting(project, include->name, include->kind) ||
            (has_usual_cuda && word_is_among(include->name, part_of_usual_cuda)) ||
            (survey->uses_torch && model_of_header(include->name)))
            continue;
        if (include->kind == INCLUDE_STANDARD)
            list_push(arena, &standard, include->name);
        else if (include->kind == INCLUDE_CUDA && !has_legacy_api)
            list_push(arena, &cuda, include->name);
        else if (include->kind == INCLUDE_THIRD_PARTY && !library->follows_macro)
            list_push(arena, &third_party, include->name);
        has_legacy_api |= string_equal(include->name, "cublas.h");
    }
    if (survey->uses_torch) {
        add_words(project, &standard, model_standard_headers, INCLUDE_STANDARD);
        add_words(project, &cuda, has_usual_cuda ? "" : model_cuda_headers, INCLUDE_CUDA);
    }
    StringList late = {0};
    list_each (const char *, name, &implied) {
        StringList *group = !header_is_standard(*name)                            ? &cuda
                            : is_worth_hoisting(project, *name, INCLUDE_STANDARD) ? &standard
                                                                                  : &late;
        list_push(arena, group, *name);
    }

    Text text = {.arena = arena};
    add_macros(&text, third_party.count ? project->flags.macros : (StringList){0});
    add_macros(&text, survey->library_settings);
    if (project->language == LANGUAGE_CUDA && project->flags.toolkit.root)
        text_add(&text, cuda_wrapper);
    else if (project->language == LANGUAGE_CUDA)
        text_add(&text, "#define __CUDACC__ 1\n#include <cuda.h>\n#include <cuda_runtime.h>\n");
    if (project_uses_cxx_stand_ins(project))
        text_add(&text, "#include <__tidy_std.h>\n");
    add_includes(&text, standard, true);
    add_includes(&text, cuda, true);
    add_includes(&text, third_party, false);
    Text rest = {.arena = arena};
    add_includes(&rest, late, true);
    return (Prelude){text_string(&text), text_string(&rest), third_party.count > 0};
}
