// Guesses the types, variables and functions of a missing header. A guess claims as little as lets
// the code parse: a value has a real type only where a cuBLAS parameter or an allocation shows it.
#include "analyzer/frontend/c/repair/state.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/text/call_sites.h"
#include "common/text.h"
#include "rules/libraries.h"

#include <ctype.h>
#include <string.h>

#define UNKNOWN_RESULT "__TIDY_ANYWHERE __tidy_unknown &"

static bool is_cxx(const Repairs *repairs)
{
    return repairs->parser->project->language != LANGUAGE_C;
}

static bool is_in_namespace(const ParseError *error)
{
    return error_says(error, "no ") && strstr(error->message, "' in namespace '");
}

static bool is_guessable(const ParseError *error)
{
    return error_is_undeclared_name(error) ||
           (is_in_namespace(error) && !word_is_among(error->scope, "std std::*") &&
            !strchr(error->scope, '('));
}

static bool declare(Repairs *repairs, const ParseError *error, const char *text)
{
    Arena *arena = repairs->arena;
    if (!is_in_namespace(error))
        return repairs_guess(repairs, &repairs->declarations, error->name, text);
    return repairs_guess(repairs, &repairs->declarations,
                         string_format(arena, "%s::%s", error->scope, error->name),
                         string_format(arena, "namespace %s { %s }", error->scope, text));
}

static bool is_ever_before(TokenUseList uses, const char *words)
{
    list_each (const TokenUse, use, &uses)
        if (token_is_among(use->token + 1, words))
            return true;
    return false;
}

// As in `f(` and `f<T>(`.
static bool is_called(const Token *name)
{
    const Token *next = name + 1;
    if (token_spells(next, "<"))
        next = token_after_group(token_find(next + 1, "> >> ; && ||"));
    return token_spells(next, "(") && (next == name + 1 || token_is_among(next - 1, "> >>"));
}

// The token before `a::b::name`.
static const Token *before_qualifiers(const Token *name)
{
    static const char keywords[] =
        "public private protected virtual const new using typedef return";
    while (token_spells(name - 1, "::"))
        name -= name[-2].kind == TOKEN_NAME && !token_is_among(name - 2, keywords) ? 2 : 1;
    return name - 1;
}

// As in `T x`, `T *x =`, `const T &`, `(T *)` and `<T>`.
static bool is_used_as_type(const Token *name)
{
    const Token *before = before_qualifiers(name), *next = name + 1;
    bool starts_statement = !before->kind || token_is_among(before, "; { } const");
    if (token_is_among(before, "public private protected new typedef") ||
        token_spells(name - 1, "using") ||
        (token_spells(before, "const") && token_is_among(next, "* &")) ||
        (token_spells(before, "<") && token_is_among(next, "> >>") && !token_is_capitals(name)))
        return true;
    if (next->kind == TOKEN_NAME)
        return !token_is_among(next, "and or");
    return token_is_among(next, "* &") &&
           (token_is_among(next + 1, ") , > *") ||
            (starts_statement && next[1].kind == TOKEN_NAME && token_is_among(next + 2, "= ; ,")));
}

static bool sounds_like_count(const char *name)
{
    static const char *const words[] = {"int", "size", "index", "idx", "dim_", "len", "count"};
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strcasestr(name, words[i]) && !strcasestr(name, "point"))
            return true;
    return false;
}

static const char *type_declaration(Repairs *repairs, const char *name, TokenUseList uses,
                                    bool is_template)
{
    // A type named like a size becomes `long`, so that its values are followed. A wrong width does
    // no harm as long as no buffer has that type.
    if (!is_template && sounds_like_count(name) && !is_ever_before(uses, "* & ) > :: ("))
        return string_format(repairs->arena, "typedef long %s;", name);
    if (!is_cxx(repairs))
        return string_format(repairs->arena, "typedef __tidy_unknown %s;", name);
    return string_format(repairs->arena, "%s__TIDY_TYPE(%s);",
                         is_template ? "template <class...> " : "", name);
}

// Declares the name as the standard library's, for code that has lost its `using namespace std` or
// that uses a library with the same names, as Boost has.
static bool borrow_from_std(Repairs *repairs, const ParseError *error, TokenUseList uses)
{
    const Token *name = tokens_of(repairs->arena, error->name);
    const char *header = is_cxx(repairs) ? header_of_std_name(name) : NULL;
    if (!header || string_equal(error->scope, "thrust") ||
        !(token_is_among(name, "cout cerr endl string min max shared_ptr unique_ptr weak_ptr") ||
          is_ever_before(uses, "<")))
        return false;
    repairs_imply_header(repairs, header);
    declare(repairs, error, string_format(repairs->arena, "using std::%s;", error->name));
    return true;
}

static void guess_nested_type(Repairs *repairs, const ParseError *error)
{
    repairs_guess(repairs, &repairs->members, string_format(repairs->arena, ".%s", error->name),
                  string_format(repairs->arena, "using %s = __tidy_unknown;", error->name));
}

// Clang takes the arguments of `TEST(a, b)` for the types of parameters.
static bool is_in_guessed_macro(const Repairs *repairs, const ParseError *error)
{
    const Token *first = error->item ? error->item->first : NULL;
    return first && token_spells(first + 1, "(") && error->token < token_closer(first + 1) &&
           table_find(&repairs->guessed, first->start, first->length);
}

static bool is_always_called(TokenUseList uses)
{
    list_each (const TokenUse, use, &uses)
        if (!token_spells(use->token + 1, "("))
            return false;
    return true;
}

// As `mutex` is in `namespace boost { class mutex; }`. `uses` are the namespace's.
static bool is_in_own_block(Arena *arena, const Token *name, TokenUseList uses)
{
    list_each (const TokenUse, use, &uses) {
        const Token *token = use->token + 1;
        if (!token_spells(token - 2, "namespace") || !token_spells(token, "{"))
            continue;
        const char *spelling = token_text(arena, name);
        for (const Token *end = token_closer(token); token < end; token++)
            if (token_spells(token, spelling) && !token_is_among(token - 1, ":: namespace"))
                return true;
    }
    return false;
}

// As in `const Field<int> &`, `Field<int> values` and `typedef Field<int> Counts`.
static bool is_used_as_class_template(const Token *name)
{
    if (!token_spells(name + 1, "<") || !isupper((unsigned char)*name->start) ||
        token_is_capitals(name))
        return false;
    const Token *end = token_find(name + 2, "> >> ; && || <");
    return token_spells(end, ">") &&
           (token_spells(end + 1, "&") || token_spells(before_qualifiers(name), "typedef") ||
            (end[1].kind == TOKEN_NAME && token_is_among(end + 2, "= {")));
}

// As the second name is in `lib::Matrix<float, lib::Dynamic>`. `scope` is the `lib` before it.
static bool is_argument_of_own_template(const Token *scope)
{
    const Token *open = scope - 1;
    if (!token_is_among(open, "< ,") || !token_is_among(scope + 3, ", > >>") ||
        !isupper((unsigned char)*scope[2].start))
        return false;
    while (open->kind == TOKEN_NAME || open->kind == TOKEN_NUMBER || token_is_among(open, ", ::"))
        open--;
    return token_spells(open, "<") && open[-1].kind && token_spells(open - 2, "::") &&
           tokens_are_alike(open - 3, scope);
}

// All that the code takes from a guessed namespace is missing too. Where the text leaves no doubt
// about a name, it is guessed without waiting for clang's error.
static void guess_contents(Repairs *repairs, const ParseError *cause, TokenUseList uses)
{
    Arena *arena = repairs->arena;
    ParseError error = {.file = cause->file, .scope = cause->name};
    if (is_in_namespace(cause))
        error.scope = string_format(arena, "%s::%s", cause->scope, cause->name);
    list_each (const TokenUse, use, &uses) {
        const Token *name = use->token + 2;
        if (!token_spells(use->token + 1, "::") || name->kind != TOKEN_NAME ||
            token_is_among(name, "template operator") || is_in_own_block(arena, name, uses))
            continue;
        error.name = token_text(arena, name);
        bool is_template = is_used_as_class_template(name);
        error.message = string_format(arena, "no %s named '%s' in namespace '%s'",
                                      is_template                               ? "template"
                                      : is_argument_of_own_template(use->token) ? "type"
                                                                                : "member",
                                      error.name, error.scope);
        TokenUseList its_uses = repairs_uses(repairs, error.name);
        if (borrow_from_std(repairs, &error, its_uses) ||
            (!is_template && is_ever_before(its_uses, "<")))
            continue;
        guess_type(repairs, &error);
        if (islower((unsigned char)*error.name) && is_always_called(its_uses))
            guess_value(repairs, &error);
    }
}

static bool is_ever_a_base(TokenUseList uses)
{
    list_each (const TokenUse, use, &uses) {
        const Token *before = before_qualifiers(use->token);
        if (token_is_among(before, "public private protected virtual") ||
            (token_is_among(before, ": ,") && token_is_among(use->token + 1, "{ <")))
            return true;
    }
    return false;
}

// As `Eigen` is: the name stands only before `::`, and before a template at least once.
static bool is_a_library_of_templates(TokenUseList uses)
{
    bool has_template = false;
    list_each (const TokenUse, use, &uses) {
        const Token *token = use->token;
        if (!token_spells(token + 1, "::") && !token_spells(token - 1, "namespace"))
            return false;
        has_template |= token_spells(token - 1, "namespace") ||
                        (token_spells(token + 3, "<") && !is_called(token + 2));
    }
    return has_template;
}

void repair_template_argument(Repairs *repairs, const ParseError *error)
{
    if (!error->token || !repairs->declarations.count ||
        !error_says(error, "template argument for template type parameter must be a type"))
        return;
    // clang reports one argument at a time, so those that follow go with it. A qualified name is
    // most often a type that was guessed to be a value, and is not worth another parse.
    const Token *first = before_qualifiers(error->token) + 1, *end = token_find(first, "< > >> ;");
    if (token_is_among(first - 1, "< ,") && !token_spells(first + 1, "::") &&
        token_is_among(end, "> >>"))
        repairs_change(repairs, error->file, first->start, end->start, "void");
}

void guess_type(Repairs *repairs, const ParseError *error)
{
    if (is_in_guessed_macro(repairs, error))
        return;
    ParseError base;
    if (error->token && error_says(error, "expected class name")) {
        base = (ParseError){.message = "unknown type name",
                            .name = token_text(repairs->arena, error->token),
                            .scope = "",
                            .file = error->file};
        error = error->token->kind == TOKEN_NAME ? &base : error;
    }
    if (error->file && error_says(error, "no type named") && !is_guessable(error) &&
        !is_in_namespace(error))
        guess_nested_type(repairs, error);
    if (!error->file || !is_guessable(error))
        return;
    const char *name = error->name;
    TokenUseList uses = repairs_uses(repairs, name);
    if (borrow_from_std(repairs, error, uses))
        return;
    bool is_template = error_says(error, "no template named");
    bool is_scope = is_cxx(repairs) && is_ever_before(uses, "::");
    bool is_type = is_template || is_scope || error_says(error, "unknown type name") ||
                   error_says(error, "no type named");
    list_each (const TokenUse, use, &uses) {
        const Token *token = use->token;
        bool has_type_argument = token_spells(token + 1, "<") && token[2].kind == TOKEN_NAME &&
                                 token_is_among(token + 3, "> >>");
        is_template |= has_type_argument && !is_called(token);
        is_type |= is_template || (!token_spells(token - 1, "using") && is_used_as_type(token));
    }
    if (!is_type)
        return;
    bool is_namespace = is_scope && !is_template &&
                        (islower((unsigned char)*name) || is_a_library_of_templates(uses));
    if (!declare(repairs, error,
                 is_namespace ? string_format(repairs->arena, "namespace %s {}", name)
                              : type_declaration(repairs, name, uses, is_template)) ||
        !is_cxx(repairs))
        return;
    repairs->has_guessed_base |= !is_namespace && is_ever_a_base(uses);
    wrap_methods_of_unknown_class(repairs, name);
    if (is_namespace)
        guess_contents(repairs, error, uses);
}

// A parameter's type as that of a variable: without `const`, and with `[]` as `*`.
static const char *variable_type(Arena *arena, const char *c_type, bool is_dereferenced)
{
    Text type = {.arena = arena};
    int stars = -is_dereferenced;
    for (const Token *token = tokens_of(arena, c_type); token->kind; token++)
        if (token_is_among(token, "* ["))
            stars++;
        else if (token->kind == TOKEN_NAME && !token_spells(token, "const"))
            text_printf(&type, "%s ", token_text(arena, token));
    if (stars < 0 || (stars == 0 && string_equal(text_string(&type), "void ")))
        return NULL;
    return string_format(arena, "%s%.*s", text_string(&type), stars, "***");
}

// What the cuBLAS call around the use needs it to be, or NULL.
static const char *type_by_contract(Arena *arena, const TokenUse *use)
{
    const Routine *routine = use->callee ? routine_at(use->callee) : NULL;
    const Token *first = use->token, *next = first + 1;
    if (!routine || use->argument >= routine->arity || token_is_among(next, ". -> ("))
        return NULL;
    while (token_is_among(first - 1, ". ->") && first[-2].kind == TOKEN_NAME)
        first -= 2;
    bool is_address = token_spells(first - 1, "&"), is_indexed = token_spells(next, "[");
    const Token *before = first - 1 - is_address;
    const Param *param = &routine->params[use->argument];
    if (!token_spells(before, ",") && before != use->callee + 1)
        return NULL;
    const char *type = variable_type(arena, param->c_type, is_address);
    return type && is_indexed ? string_format(arena, "%s*", type) : type;
}

static const char *value_type(Repairs *repairs, TokenUseList uses)
{
    bool is_count = false, is_pointer = false;
    // Any real type would give `sizeof table` a size that is made up.
    list_each (const TokenUse, use, &uses) {
        const Token *before = use->token - 1 - token_spells(use->token - 1, "(");
        if (token_spells(before, "sizeof") && !token_is_among(use->token + 1, ". ->"))
            return "__tidy_unknown ";
    }
    list_each (const TokenUse, use, &uses) {
        const char *type = type_by_contract(repairs->arena, use);
        if (type)
            return type;
        bool is_passed = use->callee && token_is_among(use->callee, "cu* malloc calloc");
        bool is_allocated =
            is_passed && use->argument == 0 && token_starts_with(use->callee, "cudaMalloc");
        is_pointer |= is_allocated || (is_passed && token_spells(use->token - 1, "(")) ||
                      token_is_among(use->token + 1, "[ ->");
        is_count |= is_passed && (token_is_among(use->token + 1, "* / -") ||
                                  token_is_among(use->token - 1, "* / + -"));
        is_count |=
            token_is_among(use->token + 1, "++ -- ]") || token_is_among(use->token - 1, "++ -- [");
    }
    if (is_ever_before(uses, ". ("))
        return "__tidy_unknown ";
    if (is_count)
        return "int ";
    if (is_cxx(repairs))
        return "__tidy_unknown ";
    return is_pointer ? "__tidy_unknown *" : "int ";
}

static const char *function_declaration(Arena *arena, const char *before, const char *name,
                                        const char *after)
{
    return string_format(arena, "template <class... E, class... A> %s %s(A &&...)%s;", before, name,
                         after);
}

// `T::name` needs no object.
static bool is_static_member(const Repairs *repairs, TokenUseList uses)
{
    list_each (const TokenUse, use, &uses)
        if (use->token && token_spells(use->token - 1, "::"))
            return is_cxx(repairs);
    return false;
}

static const char *method_declaration(Repairs *repairs, const char *name)
{
    return is_static_member(repairs, repairs_uses(repairs, name))
               ? function_declaration(repairs->arena, "static " UNKNOWN_RESULT, name, "")
               : function_declaration(repairs->arena, UNKNOWN_RESULT, name, " const");
}

// `token` is the name where clang missed it, or NULL inside a macro.
static void guess_member(Repairs *repairs, const char *name, const Token *token)
{
    Arena *arena = repairs->arena;
    TokenUseList uses = repairs_uses(repairs, name);
    const char *type = value_type(repairs, uses);
    if (string_equal(type, "__tidy_unknown "))
        type = is_cxx(repairs) ? "__tidy_unknown &" : "__tidy_unknown *";
    bool is_method = is_cxx(repairs) &&
                     (token ? is_called(token) : uses.count && is_called(uses.items[0].token));
    const char *text =
        is_method ? method_declaration(repairs, name)
                  : string_format(arena, "%s%s%s;",
                                  is_static_member(repairs, uses) ? "static " : "", type, name);
    if (repairs_guess(repairs, &repairs->members, string_format(arena, ".%s", name), text) &&
        is_method)
        list_push(arena, &repairs->methods, text);
    // A model has real methods of the same names, so there only a call of the guess does damage.
    if (!is_method || !repairs->parser->configuration.survey->uses_model)
        repairs_mark_damaging(repairs, name);
}

// In a class with a guessed base, a method of that base would hide a function of the same name.
static bool can_only_be_a_method(Repairs *repairs, const char *name)
{
    bool may_hide = repairs->has_guessed_base || repairs->wrappers;
    TokenUseList uses = repairs_uses(repairs, name);
    list_each (const TokenUse, use, &uses)
        if (token_is_among(use->token - 1, ". ->") ? !is_called(use->token) : may_hide)
            return false;
    return true;
}

StringList foresee_methods(Repairs *repairs)
{
    Arena *arena = repairs->arena;
    StringList methods = {0};
    Table seen = {.arena = arena};
    list_each (Visit *, visit, &repairs->parser->configuration.survey->visits) {
        const SourceFile *file = (*visit)->file;
        if (!is_cxx(repairs) || !repairs->declarations.count ||
            (file != repairs->parser->project->main &&
             !table_get(&repairs->files_with_errors, file->path)))
            continue;
        for (const Token *token = repairs_outline(repairs, file)->code; token->kind; token++) {
            if (token->kind != TOKEN_NAME || !token_is_among(token - 1, ". ->") ||
                token_is_capitals(token) ||
                token_is_among(token, "begin end decltype operator template") ||
                table_find(&seen, token->start, token->length))
                continue;
            table_insert(&seen, token->start, token->length, &seen);
            const char *name = token_text(arena, token);
            if (!table_get(&repairs->guessed, string_format(arena, ".%s", name)) &&
                can_only_be_a_method(repairs, name))
                list_push(arena, &methods, method_declaration(repairs, name));
        }
    }
    return methods;
}

bool calls_guessed_method(const IrFunction *function)
{
    list_each (const IrBlock, block, &function->blocks)
        list_each (const IrInstruction, instruction, &block->instructions) {
            const char *name = instruction->call ? instruction->call->name : NULL;
            if (name && word_is_among(name, "__tidy_unknown::* tidy::Model::*") &&
                !word_is_among(name, "__tidy_unknown::operator* __tidy_unknown::__tidy_unknown"))
                return true;
        }
    return false;
}

// Guesses every member in `a.b().c()` at once. Clang reports only the first, and each would
// otherwise cost another parse.
static void guess_members(Repairs *repairs, const ParseError *error)
{
    const Token *token =
        error->token && token_spells(error->token, error->name) ? error->token : NULL;
    guess_member(repairs, error->name, token);
    while (token && token->kind) {
        for (token++; token_is_among(token, "( [");)
            token = token_after_group(token);
        if (!token_is_among(token, ". ->") || token[1].kind != TOKEN_NAME)
            return;
        token++;
        guess_member(repairs, token_text(repairs->arena, token), token);
    }
}

static const char *value_declaration(Repairs *repairs, const char *name)
{
    Arena *arena = repairs->arena;
    TokenUseList uses = repairs_uses(repairs, name);
    bool is_function = false, is_label = false, is_passed_to_cublas = false;
    list_each (const TokenUse, use, &uses) {
        is_function |= is_called(use->token) && !token_is_among(use->token - 1, ". ->");
        is_label |= token_spells(use->token - 1, "case");
        is_passed_to_cublas |= use->callee && routine_at(use->callee);
    }
    if (is_cxx(repairs) && is_ever_before(uses, "<<<"))
        return function_declaration(arena, "__global__ void", name, "");
    if (is_cxx(repairs) && is_function)
        return function_declaration(arena, UNKNOWN_RESULT, name, "");
    // A `case` label must be a constant. Any value will do that differs from the other labels.
    if (is_label && !is_passed_to_cublas)
        return string_format(arena, "enum { %s = %zu };", name, 1000 + repairs->declarations.count);
    return string_format(arena, "extern %s%s;", value_type(repairs, uses), name);
}

void guess_value(Repairs *repairs, const ParseError *error)
{
    Arena *arena = repairs->arena;
    if (!error->file || tokens_of(arena, error->name)[0].kind != TOKEN_NAME ||
        strchr(error->name, ' '))
        return;
    if (error_says(error, "no member named") && *error->scope && !is_in_namespace(error)) {
        if (repairs->declarations.count > 0 || repairs->parser->configuration.survey->uses_model)
            guess_members(repairs, error);
        return;
    }
    // C declares a function where it is first called, and loses nothing by it.
    if (!is_guessable(error) || error_says(error, "call to undeclared"))
        return;
    // A routine in an unknown namespace, as in `dynload::cublasSgemm`, is taken for the real one
    // loaded at run time.
    if (!routine_at(tokens_of(arena, error->name)))
        declare(repairs, error, value_declaration(repairs, error->name));
    else if (is_in_namespace(error))
        declare(repairs, error, string_format(arena, "using ::%s;", error->name));
    if (!name_is_of_a_cuda_library(error->name)) // those are functions, and hide no statement
        repairs_mark_damaging(repairs, error->name);
}

// Whether the use may declare the name, as far as its neighbours tell.
static bool may_declare(const TokenUse *use)
{
    const Token *before = use->token - 1;
    if (token_is_among(before, "( ,"))
        return !use->callee ||
               (token_is_capitals(use->callee) && !token_spells(use->token + 1, "("));
    if (token_is_among(before, "; { } )"))
        return !token_spells(use->token + 1, "(");
    return !token_is_among(before, "= == != < <= >= + - / % ? : [ ! || << += -= case return else");
}

// Whether the error is about a name in a namespace or type that is itself a guess.
static bool is_in_guessed_scope(const Repairs *repairs, const ParseError *error)
{
    return error_says(error, "no member named") &&
           table_find(&repairs->guessed, error->scope, strcspn(error->scope, "<"));
}

void guess_plain_value(Repairs *repairs, const ParseError *error)
{
    if (is_in_guessed_scope(repairs, error))
        guess_value(repairs, error);
    if (!error_says(error, "use of undeclared identifier") || !error->token ||
        table_get(&repairs->guessed, error->name))
        return;
    TokenUseList uses = repairs_uses(repairs, error->name);
    list_each (const TokenUse, use, &uses)
        if (may_declare(use))
            return;
    if (uses.count)
        guess_value(repairs, error);
}
