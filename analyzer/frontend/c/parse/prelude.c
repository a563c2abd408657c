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

// This leaves out a megabyte of tables that only cuRAND's bodies use.
static const char curand_tables[] = "#define CURAND_XORWOW_PRECALCULATED_H_\n";

// cuBLAS's header includes those of the narrow floats, a third of the prelude's time, and itself
// needs only the types' names. The same goes for these.
static const char no_narrow_floats[] = "#define __CUDA_FP16_H__\n#define __CUDA_BF16_H__\n"
                                       "struct __half;\nstruct __nv_bfloat16;\n";
static const char without_narrow_floats[] =
    "cublas* cuda.h cuda_runtime* cufft.h curand.h curand_kernel.h cusolverDn.h cusparse.h "
    "cusparse_v2.h device_functions.h nvtx3/* thrust/*";

static const char part_of_cuda[] = "cmath math.h cuda.h cuda_runtime.h cuda_runtime_api.h";

// Beside the stand-ins, only these of the toolkit's headers take long to parse.
static const char heavy_cuda[] =
    "cublas.h cublasLt.h cublas_v2.h cuda_bf16.h cuda_fp* curand_kernel.h cusparse* mma.h "
    "hip/hip_fp16.h";

// Nearly all of a CUDA program's sources can share a prelude that has these.
static const char *const usual_cuda[] = {"cublas_v2.h", "cuda_runtime.h"};
// These are in that prelude, or take long only without it.
static const char part_of_usual_cuda[] = "cublasLt.h cuda_bf16.h cuda_fp16.h cusparse*";

// With the installed libraries a prelude takes seconds, so sources share one that has these. Thrust
// and libcu++ are there only for a source that uses them.
static const char usual_standard[] = "algorithm array chrono cmath complex fstream functional "
                                     "iomanip iostream map memory random set "
                                     "sstream stdexcept string thread tuple unordered_map vector";
static const char usual_libcudacxx[] = "cuda/std/array cuda/std/complex cuda/std/limits "
                                       "cuda/std/tuple cuda/std/type_traits cuda/std/utility";
static const char usual_thrust[] =
    "thrust/device_vector.h thrust/execution_policy.h thrust/extrema.h thrust/host_vector.h "
    "thrust/inner_product.h thrust/reduce.h thrust/sort.h thrust/transform_reduce.h";
// These take long even after those.
static const char heavy_installed[] =
    "bits/stdc++.h filesystem format future immintrin.h ranges regex valarray cooperative_groups* "
    "cub/* cuda/atomic cuda/barrier cuda/pipeline";

static bool has_shared_prelude(const Project *project)
{
    return project->language != LANGUAGE_C && project->libraries != LIBRARIES_EXACT;
}

static bool is_worth_hoisting(const Project *project, const char *name, IncludeKind kind)
{
    if (has_shared_prelude(project) && kind != INCLUDE_THIRD_PARTY)
        return word_is_among(name, heavy_cuda) ||
               word_is_among(name,
                             project_uses_cxx_stand_ins(project) ? "immintrin.h" : heavy_installed);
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
    if (!has_shared_prelude(survey->project) || includes_any(survey, implied, "cublas.h"))
        return false;
    if (includes_any(survey, implied, "cublas_v2.h cusolverDn.h") || survey->uses_torch)
        return true;
    return (survey->project->language == LANGUAGE_CUDA ||
            includes_any(survey, implied, "cuda_runtime.h cuda_runtime_api.h")) &&
           !mentions_cublas(survey);
}

static bool names_narrow_float(const Token *token)
{
    for (; token->kind; token++)
        if (token->kind == TOKEN_NAME && may_name_narrow_float(token->start, token->length))
            return true;
    return false;
}

static bool may_need_narrow_floats(const Survey *survey, StringList implied)
{
    const Project *project = survey->project;
    if (project->shares_narrow_floats || survey->uses_torch || !project->flags.toolkit.root ||
        !project_uses_cxx_stand_ins(project))
        return true;
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const Include *include = library->include;
        if ((include->kind == INCLUDE_CUDA || include->kind == INCLUDE_THIRD_PARTY ||
             include->kind == INCLUDE_COMPUTED) &&
            !word_is_among(include->name, light) &&
            !word_is_among(include->name, without_narrow_floats))
            return true;
    }
    const StringList words[] = {implied, project->flags.macros};
    for (size_t i = 0; i < LENGTH(words); i++)
        list_each (const char *const, word, &words[i])
            if (may_name_narrow_float(*word, strlen(*word)))
                return true;
    list_each (Visit *const, visit, &survey->visits) {
        const SourceFile *file = (*visit)->file;
        if (names_narrow_float(file->code))
            return true;
        list_each (const ControlLine, line, &file->controls)
            if (names_narrow_float(line->keyword))
                return true;
    }
    return false;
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
    // CUDA's wrapper has the driver's header too. Elsewhere it must not make an #if true.
    if (has_usual_cuda && project->language != LANGUAGE_CUDA &&
        (includes_any(survey, implied, "cuda.h") ||
         !table_get(&survey->macros.tested, "CUDA_VERSION")))
        list_push(arena, &cuda, "cuda.h");
    if (has_shared_prelude(project) && !project_uses_cxx_stand_ins(project)) {
        bool has_thrust = includes_any(survey, implied, "thrust/*");
        standard = string_split(arena, usual_standard, " ");
        if (has_thrust || includes_any(survey, implied, "cuda/*"))
            strings_append(arena, &cuda, string_split(arena, usual_libcudacxx, " "));
        if (has_thrust)
            strings_append(arena, &cuda, string_split(arena, usual_thrust, " "));
    }
    bool has_legacy_api = false; // later headers may give its routines' names a new meaning
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const Include *include = library->include;
        if (!is_worth_hoisting(project, include->name, include->kind) ||
            (has_usual_cuda && word_is_among(include->name, part_of_usual_cuda)) ||
            include->kind == INCLUDE_MODEL)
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
        bool is_standard = header_is_standard(*name);
        bool is_late =
            !is_worth_hoisting(project, *name, is_standard ? INCLUDE_STANDARD : INCLUDE_CUDA) ||
            (has_usual_cuda && word_is_among(*name, part_of_usual_cuda));
        list_push(arena, is_late ? &late : is_standard ? &standard : &cuda, *name);
    }

    Text text = {.arena = arena};
    add_macros(&text, third_party.count ? project->flags.macros : (StringList){0});
    add_macros(&text, survey->library_settings);
    if (has_usual_cuda && !may_need_narrow_floats(survey, implied))
        text_add(&text, no_narrow_floats);
    if (project->language == LANGUAGE_CUDA && project->flags.toolkit.root)
        text_add(&text, cuda_wrapper);
    else if (project->language == LANGUAGE_CUDA)
        text_add(&text, "#define __CUDACC__ 1\n#include <cuda.h>\n#include <cuda_runtime.h>\n");
    if (project_uses_cxx_stand_ins(project))
        text_add(&text, "#include <__tidy_std.h>\n");
    add_includes(&text, standard, true);
    if (strings_contain(&cuda, "curand_kernel.h"))
        text_add(&text, curand_tables);
    add_includes(&text, cuda, true);
    add_includes(&text, third_party, false);
    Text rest = {.arena = arena};
    add_includes(&rest, late, true);
    return (Prelude){text_string(&text), text_string(&rest), third_party.count > 0};
}
