// A file's code in one configuration, cut into its top-level pieces by brackets and semicolons
// alone. It says where each piece lies, so that text can be edited; driver/tree/index.h says what
// each names, in every configuration.
#pragma once

#include "analyzer/frontend/c/text/survey.h"

typedef enum {
    ITEM_FUNCTION,   // with its body
    ITEM_DEFINITION, // of a type, template or the like, which has no place in a function
    ITEM_OTHER,      // variables, prototypes, and statements that have lost their function
} ItemKind;

typedef struct {
    ItemKind kind;
    const Token *first, *last;
    const Token *body; // the `{` of a function
} Item;

// The items in namespaces and `extern "C"` blocks count as top-level.
typedef struct {
    const Token *code; // as from visit_active_code
    LIST(Item) items;
} Outline;

Outline outline_from(Arena *arena, const Visit *visit);

// These take a place in the file's text, and give NULL if nothing is there.
const Item *outline_item_at(const Outline *outline, const char *place);
const Token *outline_token_at(const Outline *outline, const char *place);
