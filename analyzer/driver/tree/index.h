// An index of what each C, C++ or CUDA file includes, defines and mentions, made from its tokens
// alone to choose the files that are worth parsing. It reads every branch of an #if, expands no
// macro, and is some hundred times faster than a parse.
#pragma once

#include "common/list.h"
#include "common/table.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Name Name;
typedef struct Entity Entity;
typedef LIST(Entity *) EntityList;

typedef struct {
    Name *name;
    bool may_be_own;    // it does not always follow `std::`
    bool has_arguments; // it stands before `(`, and not after `.` or `->`
    bool is_called;     // or before `<`
    bool may_write;     // it is assigned, or is passed or selected from in a way that allows that
} Mention;

typedef struct {
    const char *name;
    bool is_quoted;
} IndexedInclude;

// A function, variable, class or macro, or a declaration of one.
struct Entity {
    uint32_t file;
    LIST(Name *) names; // several if the tokens do not show which one is declared
    LIST(Mention) mentions;
    bool is_definition, is_declaration; // a virtual method with a body is both
    bool is_virtual;                    // or weak: a definition anywhere may take its place
    bool has_local_extern;              // its body declares something `extern`
    bool is_internal;
    bool is_in_class; // written inside the braces of its class
    bool is_member, is_macro;
    uint32_t offset;       // of a macro's name
    IndexedInclude header; // for `#define NAME "a.h"`; otherwise its name is NULL

    // For relevance.c.
    bool leads_to_cublas, handles_memory;
    bool is_needed, has_callers_needed;
    EntityList callers, users; // the users only take its address
};

typedef struct {
    Entity *item;
    size_t position; // among its mentions
} NameUse;

struct Name {
    const char *text;
    EntityList items; // that have this name, in order of file
    LIST(NameUse) uses;
    bool is_tested; // by some #if

    int keyword;                // for index.c
    size_t last_position;       // among the mentions of the last item to mention it
    bool is_indexed, has_users; // for relevance.c
};

typedef struct {
    LIST(IndexedInclude) includes;
    EntityList items;
    LIST(Name *) include_macros; // the names on any line `#include MACRO`
    bool has_commented_call;     // perhaps, in a comment that a backslash continues
    bool has_main;
    bool looks_like_cxx, looks_like_cuda;
} FileIndex;

// The names of all files.
typedef struct {
    Table table;
    LIST(Name *) all;
} Names;

Names names_create(Arena *arena);

// `text` ends with a NUL, and may be changed. Number the files in the order of the calls.
FileIndex index_of(Names *names, uint32_t file, char *text);
