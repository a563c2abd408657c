// The contents of the contract files, in the same types that the generated tables use.
#pragma once

#include "common/table.h"
#include "rules/generator/reader.h"
#include "rules/libraries.h"
#include "rules/tables.h"

#include <stdio.h>

typedef struct {
    DataType input, output, scalar;
} Precision;

typedef struct {
    const char *name;
    Text includes, declarations;
} HeaderDraft;

typedef struct {
    Attribute attribute;
    Role role;
} ModelAttribute;

// Replaces a part of the C types and enumerators that the families are written in.
typedef struct {
    const char *from, *to;
} TextSwap;

typedef struct {
    CheckedLibrary record; // first, so that a pointer to it is also one to the draft
    int index;
    const char *file; // that states it
    struct {
        const char *prefix, *header;
    } apis[API_LT + 1];
    const char *handle_type, *query_suffix;
    Place memory; // of operands that name no other
    LIST(TextSwap) swaps;
} LibraryDraft;

typedef struct {
    LIST(LibraryDraft *) libraries;
    LibraryDraft *library; // whose entries are being defined
    Table precisions, combinations, constants_by_name, families;
    LIST(Constant) constants;
    LIST(HeaderDraft) headers;
    const char *object_types[OBJECT_KIND_COUNT], *object_words[OBJECT_KIND_COUNT];
    LIST(ModelAttribute *) attributes;
    LIST(Routine) routines;
    LIST(UnfollowedAttribute) unfollowed_attributes;
    LIST(Exemption) exemptions;
} ContractModel;

extern ContractModel model;

// model.c
void model_build(const ContractEntryList *entries);

// vocabulary.c: the entries other than routines, and the words that all entries share.
void define_precision(const ContractEntry *entry);
void define_header(const ContractEntry *entry);
void define_enum(const ContractEntry *entry);
void define_verbatim(const ContractEntry *entry);
void define_object(const ContractEntry *entry);
void define_combinations(const ContractEntry *entry);
int64_t take_constant(TokenLine *line);
bool take_role(TokenLine *line, Role *role);
ObjectKind take_object(TokenLine *line);
Role object_role(ObjectKind object);
const char *object_type(ObjectKind object); // in C; NULL if no entry states it

// A routine with its names and nothing else. The stem is "gemm" in cublasSgemm_v2.
Routine routine_named(Api api, const char *symbol, const char *stem);
Param param_named(const char *name, const char *c_type, Role role, ParamIndex index);

// library.c
void define_library(const ContractEntry *entry);
Api take_api(TokenLine *line);
const char *api_prefix(Api api);
HeaderDraft *api_header(const CheckedLibrary *library, Api api);
const char *respelled(const char *text);

// helpers.c
void define_helpers(const ContractEntry *entry);
void define_exemptions(const ContractEntry *entry);

// family.c
void define_family(const ContractEntry *own);

// emit_tables.c and emit_headers.c
void emit_tables(FILE *out);
void emit_headers(FILE *out);
