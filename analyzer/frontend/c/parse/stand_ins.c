#include "analyzer/frontend/c/parse/stand_ins.h"

#include "analyzer/frontend/c/host/headers.h"
#include "common/path.h"
#include "common/text.h"

#include <ctype.h>
#include <string.h>

static const char system_folders[] =
    "arpa/* asm/* GL/* linux/* net/* netinet/* nvtx3/* sys/* X11/*";

static bool is_cxx_library(const Include *include)
{
    if (include->kind == INCLUDE_STANDARD)
        return string_equal(include->name, "complex.h"); // which means another thing in C++
    if (include->kind != INCLUDE_CUDA && include->kind != INCLUDE_THIRD_PARTY)
        return false;
    if (include->kind == INCLUDE_CUDA &&
        (string_starts_with(include->name, "cuda_") || cxx_stand_in_for(include->name) ||
         header_has_cuda_stand_in(include->name)))
        return false;
    return !string_ends_with(include->name, ".h") ||
           (strchr(include->name, '/') && !word_is_among(include->name, system_folders));
}

// A name that the stand-in lacks would then pass for one from a missing header.
static bool opens_a_partial_namespace(const SourceFile *file)
{
    for (const Token *token = file->code; token->kind; token++)
        if (token_spells(token, "using") && token_spells(token + 1, "namespace") &&
            (token_is_among(token + 2, "thrust cub cooperative_groups") ||
             (token_spells(token + 2, "cuda") && token_spells(token + 4, "std"))))
            return true;
    return false;
}

// Catch2 has a `BENCHMARK` too, which takes a string.
static bool is_of_google_benchmark(const Token *macro)
{
    return macro[2].kind != TOKEN_STRING &&
           token_is_among(
               macro, "BENCHMARK BENCHMARK_CAPTURE BENCHMARK_DEFINE_F BENCHMARK_F BENCHMARK_MAIN "
                      "BENCHMARK_REGISTER_F BENCHMARK_TEMPLATE");
}

// A macro that the stand-in lacks would pass for one from a missing header.
static const char *rare_test_feature(const Survey *survey, const SourceFile *file)
{
    static const char rare[] =
        "ASSERT_PRED* ASSERT_THAT EXPECT_PRED* EXPECT_THAT GTEST_TEST* TYPED_TEST_P "
        "BENCHMARK* CATCH_* CHECK_THAT DOCTEST_* GENERATE* REQUIRE_THAT TEMPLATE_* "
        "TEST_CASE_TEMPLATE*";
    for (const Token *token = file->code; token->kind; token++)
        if (token_spells(token + 1, "(") && token_is_among(token, rare) &&
            !is_of_google_benchmark(token) && !macros_find(&survey->macros, token))
            return token_text(survey->arena, token);
    list_each (const ControlLine, line, &file->controls) // these build on the real gtest.h
        if (line->include && line->include->kind != INCLUDE_UNKNOWN &&
            word_is_among(line->include->name, "gmock/* gtest/*"))
            return line->include->name;
    return NULL;
}

const char *stand_ins_foreseen_shortfall(const Survey *survey)
{
    bool is_test = false;
    list_each (const LibraryInclude, library, &survey->library_includes) {
        if (library->is_certain && is_cxx_library(library->include))
            return library->include->name;
        is_test |= library->include->kind == INCLUDE_TEST_FRAMEWORK;
    }
    list_each (Visit *const, visit, &survey->visits) {
        if (opens_a_partial_namespace((*visit)->file))
            return "a using-directive for Thrust, CUB, libcu++ or cooperative groups";
        const char *feature = is_test ? rare_test_feature(survey, (*visit)->file) : NULL;
        if (feature)
            return feature;
    }
    return NULL;
}

static bool starts_with_any(const char *message, const char *const *starts)
{
    for (; *starts; starts++)
        if (string_starts_with(message, *starts))
            return true;
    return false;
}

// The C++ library has no capitals, so such an error comes from a wrong guess.
static bool is_about_foreign_member(const char *message)
{
    static const char start[] = "no member named '";
    return string_starts_with(message, start) && isupper((unsigned char)message[strlen(start)]) &&
           strstr(message, "' in 'std::");
}

const char *stand_ins_shortfall(Arena *arena, CXTranslationUnit unit, StringList missing)
{
    static const char *const scopes[] = {
        "'std'",      "'std::",     "'thrust", "'cub'",    "'cub::", "'cooperative_groups",
        "'testing'",  "'testing::", "'Catch",  "'doctest", "'cuda'", "'cuda::std",
        "'benchmark", NULL};
    list_each (const char *const, name, &missing)
        if (word_is_among(*name, "bits/* experimental/* ext/* parallel/* tr1/*") ||
            !strpbrk(*name, "./"))
            return *name;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        // As in: no member named 'x' in namespace 'std'
        const char *message = diagnostic_message(arena, clang_getDiagnosticInSet(all, i));
        if (is_about_foreign_member(message))
            continue;
        const char *rest = string_starts_with(message, "no ") ? strstr(message, "' in ") : NULL;
        if ((rest && starts_with_any(strchrnul(rest + 1, '\''), scopes)) ||
            string_equal(message,
                         "use of undeclared identifier 'cuda'")) // Thrust brings that along
            return message;
    }
    return NULL;
}

static const char *path_of(Arena *arena, CXDiagnostic diagnostic)
{
    CXFile file;
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL, NULL);
    return file ? string_from_clang(arena, clang_getFileName(file)) : "";
}

static bool is_in_stand_in(Arena *arena, CXDiagnostic diagnostic)
{
    return string_starts_with(path_of(arena, diagnostic), VIRTUAL_FOLDER "/std/");
}

// The device functions are in every prelude for CUDA. `survey` may be NULL.
static bool may_be_in_extra_header(Arena *arena, const Survey *survey, CXDiagnostic diagnostic)
{
    const char *name = path_name(path_of(arena, diagnostic));
    for (size_t i = 0; survey && i < survey->library_includes.count; i++) {
        const LibraryInclude *library = &survey->library_includes.items[i];
        if (library->is_certain && library->include->kind == INCLUDE_CUDA &&
            string_equal(library->include->name, name))
            return false;
    }
    return clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic)) &&
           !word_is_among(name, "sm_* device_* __clang_cuda_*");
}

// An operation on a guessed type fails with any library.
static bool is_about_a_guess(Arena *arena, const char *message, const char *guesses)
{
    for (const char *rest = message; guesses && *rest; rest += *rest != 0) {
        Token word = token_at(rest);
        if (word.kind != TOKEN_NAME || word.start != rest)
            continue;
        const char *name = token_text(arena, &word);
        if (string_starts_with(name, "__tidy_") ||
            strstr(guesses, string_format(arena, "__TIDY_TYPE(%s)", name)))
            return true;
        rest += word.length;
    }
    return false;
}

// The prelude has more headers than the source asks for, and their names may clash with its own.
// A call that fits no function of a library is no such clash, and device code does not matter.
static bool is_clash(const char *message, const char *note)
{
    static const char *const misfits[] = {
        "no matching",         "too few", "too many", "cannot initial", "reference to __",
        "__device__ function", NULL};
    return string_starts_with(note, "expanded from macro") ? string_starts_with(message, "expected")
                                                           : !starts_with_any(message, misfits);
}

// A guess may confuse types and values, fit every overload at once, or make one type of two by
// borrowing a name from `std`.
static bool follows_from_guesses(const char *message, const char *guesses)
{
    return string_starts_with(message, "template argument for ") ||
           (string_starts_with(message, "call to ") &&
            string_ends_with(message, " is ambiguous")) ||
           (string_starts_with(message, "redefinition of") && strstr(guesses, "{ using std::"));
}

static bool is_suspect(Arena *arena, const Survey *survey, CXDiagnostic error, const char *guesses)
{
    const char *message = diagnostic_message(arena, error);
    // Clang wants a body for a template that is given a lambda, but loses nothing without one.
    if (strstr(message, "is used but not defined") || is_about_foreign_member(message) ||
        is_about_a_guess(arena, message, guesses))
        return false;
    if (guesses && follows_from_guesses(message, guesses))
        return false;
    if (strstr(message, "std::") || strstr(message, "thrust::") || strstr(message, "cub::") ||
        is_in_stand_in(arena, error))
        return true;
    // Nothing was guessed, so a macro of the prelude may have replaced one of the source's names.
    if (!guesses && string_starts_with(message, "expected"))
        return true;
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    bool is_involved = false;
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(notes); i < count; i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        const char *text = diagnostic_message(arena, note);
        if (is_about_a_guess(arena, text, guesses) ||
            string_ends_with(path_of(arena, note), "/__tidy_guesses.h"))
            return false;
        is_involved |= is_in_stand_in(arena, note) ||
                       (may_be_in_extra_header(arena, survey, note) && is_clash(message, text));
    }
    return is_involved;
}

static bool has_note_in_extra_header(const Survey *survey, CXDiagnostic error)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(notes); i < count; i++)
        if (may_be_in_extra_header(survey->arena, survey, clang_getDiagnosticInSet(notes, i)))
            return true;
    return false;
}

const char *usual_headers_clash(const Survey *survey, CXTranslationUnit unit, const char *guesses)
{
    Arena *arena = survey->arena;
    static const char *const clashes[] = {"redefinition",       "typedef redefinition",
                                          "conflicting",        "declaration conflicts",
                                          "declaration of",     "functions that differ",
                                          "static declaration", "exception specification",
                                          "definition of",      NULL};
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic error = clang_getDiagnosticInSet(all, i);
        const char *message = diagnostic_message(arena, error);
        if (clang_getDiagnosticSeverity(error) < CXDiagnostic_Error ||
            is_about_a_guess(arena, message, guesses))
            continue;
        // A macro of theirs may have replaced one of the source's names.
        if ((!guesses && string_starts_with(message, "expected")) ||
            ((starts_with_any(message, clashes) || strstr(message, "' is ambiguous")) &&
             has_note_in_extra_header(survey, error)))
            return message;
    }
    return NULL;
}

const char *stand_ins_suspect_error(Arena *arena, const Survey *survey, CXTranslationUnit unit,
                                    const char *guesses)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            is_suspect(arena, survey, diagnostic, guesses))
            return diagnostic_message(arena, diagnostic);
    }
    return NULL;
}
