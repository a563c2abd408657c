// What names mean. A scope's declarations are read when a name is first looked up in it.
#pragma once

#include "analyzer/frontend/fortran/meaning/program.h"
#include "analyzer/frontend/fortran/syntax/parser.h"

enum { MAX_RANK = 15, DEEPEST_LOOKUP = 300 };

typedef enum {
    BASE_UNKNOWN,
    BASE_INTEGER,
    BASE_REAL,
    BASE_COMPLEX,
    BASE_LOGICAL,
    BASE_CHARACTER,
    BASE_ADDRESS, // c_ptr, c_devptr, handles
    BASE_DERIVED,
} BaseType;

typedef struct {
    BaseType base;
    int kind; // bytes of a number or of its real part, or a string's length; 0 if unknown
    bool kind_is_default; // a compiler flag such as -r8 may change it
    bool is_polymorphic;
    ScopingUnit *record; // the definition of a derived type, if it was seen
} Type;

// A type as written.
typedef struct {
    BaseType base;
    const Expr *kind;
    int bytes;        // of `real*8` and `double precision`
    const char *name; // of a derived type
    bool is_given, is_polymorphic;
} TypeSpec;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT,
    SYMBOL_PROCEDURE, // also a generic name, or a type's binding
    SYMBOL_TYPE,
    SYMBOL_NAMELIST,
    SYMBOL_FOREIGN, // from a module that is not among the sources
} FortranSymbolKind;

typedef enum {
    ATTRIBUTE_ALLOCATABLE = 1 << 0,
    ATTRIBUTE_POINTER = 1 << 1,
    ATTRIBUTE_DUMMY = 1 << 2,
    ATTRIBUTE_VALUE = 1 << 3,
    ATTRIBUTE_INTENT_IN = 1 << 4,
    ATTRIBUTE_OPTIONAL = 1 << 5,
    ATTRIBUTE_SAVED = 1 << 6,
    ATTRIBUTE_HAS_DATA = 1 << 7,        // from a `data` statement
    ATTRIBUTE_OPAQUE = 1 << 8,          // equivalenced, volatile, or declared in what was skipped
    ATTRIBUTE_MAPPED = 1 << 9,          // by a `declare` directive
    ATTRIBUTE_DEVICE_ADDRESS = 1 << 10, // `declare deviceptr`
    ATTRIBUTE_NO_PASS = 1 << 11,
    ATTRIBUTE_UNDECLARED = 1 << 12,
    ATTRIBUTE_INTENT_OUT = 1 << 13,
} SymbolAttribute;

typedef struct FortranSymbol {
    FortranSymbolKind kind;
    const char *name;          // of a foreign symbol, its name in its module
    const FortranToken *token; // where it first appears, or NULL
    ScopingUnit *scope;
    unsigned attributes;
    Space space; // SPACE_UNKNOWN unless an attribute says
    TypeSpec spec;
    ExprList bounds;                // an item for each dimension
    const Expr *initial;            // its initial value, or NULL
    struct FortranSymbol *previous; // the enumerator before this one

    ScopingUnit *definition; // a procedure's body or interface, or a type's
    StringList members;      // of a namelist; the specific procedures of a generic name or binding
    const char *common;      // the name of its common block, or NULL
    size_t common_place;     // its index in that block
    const char *module;      // of a foreign symbol

    bool has_type, is_evaluated, has_value; // caches
    Type type;
    const IrExpr *literal;
    int64_t value;
} FortranSymbol;

typedef LIST(FortranSymbol *) FortranSymbolList;

typedef struct {
    const char *local, *remote;
} Rename;

typedef struct {
    const char *name;
    ScopingUnit *module; // NULL if it is not among the sources
    bool has_only;
    LIST(Rename) names;
} UseStatement;

typedef struct Declarations {
    Table symbols;
    FortranSymbolList in_order;
    Table visible; // the answers of scope_lookup
    Table access;  // "public" or "private", by name
    LIST(UseStatement) uses;
    ScopingUnit *host;
    FortranSymbol *last_enumerator;
    TypeSpec implicit['z' - 'a' + 1];
    bool has_implicit_none, is_private, saves_all;
    bool is_incomplete;                       // an include is missing, or the file is a fragment
    bool has_checked_names, has_unseen_names; // the answer of scope_has_unseen_names

    // Of a procedure.
    FortranSymbolList dummies; // NULL for an alternate return
    FortranSymbol *result;
    bool is_device_only, runs_on_device;

    // Of a type.
    const char *parent_type;
    bool has_finaliser, has_checked_parts; // see is_finalisable
} Declarations;

Declarations *scope_declarations(FortranProgram *program, ScopingUnit *scope);

// The scope's own symbol of that name, made if need be.
FortranSymbol *scope_declare(FortranProgram *program, ScopingUnit *scope, const FortranToken *name);

// Finds a name in the scope, the modules that it uses, and the scopes around it (its hosts). NULL
// if nothing that was seen declares it.
FortranSymbol *scope_lookup(FortranProgram *program, ScopingUnit *scope, const char *name);

// Whether an undeclared name may come from a module or an include that was not seen.
bool scope_has_unseen_names(FortranProgram *program, ScopingUnit *scope);

// A component or binding, inherited ones too. NULL if it is not known.
FortranSymbol *type_member(FortranProgram *program, ScopingUnit *record, const char *name);

// Whether the type, a component or a parent has a `final` procedure.
bool is_finalisable(FortranProgram *program, ScopingUnit *record);

bool is_from_cublas_module(const FortranSymbol *symbol);

// Whether the name is of CUDA, MPI or another library whose source is never in the tree.
bool is_library_name(const char *name);
bool is_library_module(const char *name);

// Reads a type such as `real(8)` or `type(t)`. False if none comes next.
bool parse_type_spec(StatementParser *parser, TypeSpec *spec);

// False if the statement is not understood.
bool read_declaration(FortranProgram *program, ScopingUnit *scope, const Statement *statement);

Type symbol_type(FortranProgram *program, FortranSymbol *symbol);
Type default_type(const FortranProgram *program, const ScopingUnit *scope, BaseType base);
Type literal_type(FortranProgram *program, ScopingUnit *scope, const Expr *literal);

// The value of a constant integer expression, or of a named constant.
bool constant_value(FortranProgram *program, ScopingUnit *scope, const Expr *expr, int64_t *value);
bool symbol_value(FortranProgram *program, FortranSymbol *symbol, int64_t *value);

// The constants and types of iso_c_binding, iso_fortran_env and NVIDIA's modules.
bool library_constant(const char *name, int64_t *value);
BaseType library_type(const char *name);

static inline bool symbol_has(const FortranSymbol *symbol, unsigned attributes)
{
    return symbol && (symbol->attributes & attributes) != 0;
}
