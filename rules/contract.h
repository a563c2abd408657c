// What each routine of cuBLAS and of the other checked libraries asks of its caller, as data. The
// analyzer evaluates a contract on symbols and the probe on numbers; neither names a routine or an
// argument position.
//
// A call is one value for each Param. The state of a handle or descriptor that a routine depends
// on appears as further Params after the real ones, so cublasLtMatmul is described as gemm is.
#pragma once

#include "rules/data_type.h"
#include "rules/rule.h"

#include <stddef.h>

enum { MAX_PARAMS = 80, MAX_OPERANDS = 14, MAX_ATTRIBUTES = 24 };

typedef int ParamIndex;
enum { NO_PARAM = -1 };

// A library whose routines have contracts. See libraries.h.
typedef struct {
    const char *name;           // "cuSOLVER"
    const char *stem;           // "cusolver", with which all its functions start
    const char *header;         // the one that a program includes
    const char *status_type;    // "cusolverStatus_t"
    const char *modules;        // its Fortran modules, in lower case and separated by spaces
    const char *shared_objects; // likewise, the newest first; empty if the probe cannot load it
    int invalid_value;          // its status for an argument that it refuses
    bool may_take_zero_ld;      // for an empty matrix
    bool has_own_flags;         // some of its enumerators stand for others: see Constant
} CheckedLibrary;

// A library with a single interface has only API_V2.
typedef enum { API_V2, API_LEGACY, API_XT, API_LT } Api;

typedef enum {
    ROLE_OTHER,
    ROLE_HANDLE,     // of any of the APIs
    ROLE_DESCRIPTOR, // a cublasLt layout, matmul or transform descriptor
    ROLE_OP,
    ROLE_FILL,
    ROLE_SIDE,
    ROLE_DIAG,
    ROLE_JOB, // what to compute, as an enumerator or a letter; terms see the value as it is passed
    ROLE_ORDER,
    ROLE_POINTER_MODE,
    ROLE_SIZE,
    ROLE_LD,
    ROLE_INCREMENT,
    ROLE_STRIDE,
    ROLE_BATCH_COUNT, // also a group's size
    ROLE_GROUP_COUNT,
    ROLE_ELEMENT_SIZE,
    ROLE_WORKSPACE_SIZE,
    ROLE_DATA_TYPE,
    ROLE_COMPUTE_TYPE,
    ROLE_ALGORITHM,
    ROLE_STREAM,
    ROLE_OPERAND,      // a pointer that an Operand describes; alpha and beta too
    ROLE_SCALAR_VALUE, // a scalar such as alpha, passed by value in the legacy API
    ROLE_OUTPUT,       // where a created object or a queried attribute goes
    ROLE_ATTRIBUTE_NAME,
    ROLE_ATTRIBUTE_BUFFER,
    ROLE_ATTRIBUTE_SIZE,
} Role;

typedef enum {
    PASS_INT32,
    PASS_INT64,
    PASS_LETTER, // a legacy flag: see flag_from_letter
    PASS_POINTER,
    PASS_FLOAT,
    PASS_DOUBLE,
    PASS_COMPLEX,
    PASS_DOUBLE_COMPLEX,
} Passing;

// The contracts number any further kinds of descriptor from the last of these on.
typedef enum {
    OBJECT_NONE,
    OBJECT_HANDLE, // of any library: it belongs to a device, and has a stream
    OBJECT_XT_HANDLE,
    OBJECT_LT_HANDLE,
    OBJECT_LAYOUT,
    OBJECT_MATMUL_DESCRIPTOR,
    OBJECT_TRANSFORM_DESCRIPTOR,
    OBJECT_LAST = 15,
} ObjectKind;
#define OBJECT_KIND_COUNT (OBJECT_LAST + 1)

// A piece of the state of a handle or descriptor. Each is defined once, so compare them by address.
typedef struct {
    const char *name; // "pointer_mode", "ld"
    ObjectKind object;
    int64_t number;  // the enumerator that SetAttribute takes; -1 for a handle's attributes
    Passing passing; // which also gives its size
    int64_t initial; // in a new object, unless a parameter of the creating routine sets it
    int slot;        // its index among its object's attributes, below MAX_ATTRIBUTES
} Attribute;

// An attribute of which the contract knows only the size.
typedef struct {
    ObjectKind object;
    int64_t number, size;
    bool is_harmless; // it changes neither an operand nor whether cuBLAS takes the call
} UnfollowedAttribute;

typedef struct {
    const char *name;   // "lda"; for an attribute "Adesc.ld", "handle.pointer_mode"
    const char *c_type; // as in the header; NULL for an attribute
    Role role;
    Passing passing;   // of one element, if per_group
    ObjectKind object; // of a handle or descriptor, or of the ROLE_OUTPUT that receives a new one

    // With an owner, this Param is that object's attribute. Without, the routine sets the
    // attribute from this parameter, or (ROLE_OUTPUT) reads it into this parameter.
    const Attribute *attribute;
    ParamIndex owner;

    int cheapest; // of a job: the value that needs the least workspace, or -1

    bool may_be_null;    // of a handle or descriptor; operands have Operand.may_be_null
    ParamIndex stand_in; // the descriptor whose attributes apply if this one is null, if any

    // A host array with an element for each group. Alpha and beta are not marked so: each is an
    // Operand as long as the group count.
    bool per_group;

    // For the equivalent call on row-major data: this position takes the argument of `mirror`
    // (often this Param itself), with the op, fill or side reversed if `mirror_flips`. See
    // Routine.has_mirror.
    ParamIndex mirror;
    bool mirror_flips;
} Param;

typedef enum {
    TERM_CONSTANT,
    TERM_PARAM,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_MIN,
    TERM_MAX,
    TERM_ABS,
    TERM_EQUAL,
    TERM_NOT_EQUAL,
    TERM_AT_LEAST,
    TERM_AND,
    TERM_OR,
    TERM_IF, // a ? b : c
} TermKind;

// Integer arithmetic over a call's values. Truth is 1 or 0. A descriptor is only compared with 0.
typedef struct Term {
    TermKind kind;
    int64_t value; // the constant, or the ParamIndex
    const struct Term *a, *b, *c;
    int64_t (*compiled)(const int64_t *values); // the term as C code; NULL for a leaf
} Term;

typedef enum {
    FORM_MATRIX, // rows x columns by ld
    FORM_BAND,   // a matrix in band storage: the corners of rows x columns go untouched
    FORM_VECTOR, // 1 x length by |increment|
    FORM_ARRAY,  // length x 1: packed matrices, pivots, info, bias, a workspace's bytes
    FORM_SCALAR, // length x 1, mostly 1 x 1: alpha, beta, results
} Form;

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_UPDATE = 3 } Access;

typedef enum {
    PLACE_DEVICE,
    PLACE_HOST,
    PLACE_BY_POINTER_MODE, // see operand_place
    PLACE_ANYWHERE,
} Place;

// Memory that a routine touches: `count` blocks, `stride` apart, of `columns` runs, `pitch` apart,
// of `rows` elements.
typedef struct {
    ParamIndex pointer;
    Form form;
    Access access;
    const Term *is_output; // NULL, or true where an input is written instead: see operand_access
    Place place;
    const Term *is_on_device; // decides PLACE_BY_POINTER_MODE

    const Term *rows, *columns, *pitch; // never NULL. A matrix or band needs pitch >= max(1, rows)
    ParamIndex ld;                      // the ld or increment behind `pitch`, if any
    ParamIndex op;                      // the op that exchanges rows and columns, if any

    const Term *count;          // NULL unless batched
    ParamIndex stride;          // if strided
    const Term *is_indirect;    // NULL, or true if `pointer` is a device array of `count` pointers
    const Term *is_present;     // NULL, or false where the operand and its ld are ignored
    const Term *is_undescribed; // NULL, or true where the shape is not as above, as for tiles

    DataType type;         // unless a parameter decides: see operand_type
    ParamIndex type_param; // a data type, compute type or element size, if any; with neither, bytes
    const Term *default_type; // NULL, or the cudaDataType where type_param is -1
    const Term *alignment;    // NULL, or more than the type's own: see operand_alignment

    ParamIndex unread_if_zero; // a scalar; if it is 0, this operand is not read
    bool may_be_null;
    bool is_triangle;   // only one triangle is touched
    const Term *fills;  // NULL, or true where a triangle is read and the whole matrix is written
    const Term *factor; // NULL, or the fill mode of the triangle in which the call leaves a factor
    // NULL, or the result is a position from 1 up to this, unless that is 0.
    const Term *last_position;

    // Scratch memory, which must be as large as Routine.query says. `rows` is the size that the
    // call is told, or 1 if it is told none.
    bool is_workspace;
    ParamIndex answer; // the parameter of the query that receives the size
} Operand;

// An output may be the very same memory as this input where the condition (if any) holds.
typedef struct {
    ParamIndex output, input;
    const Term *condition;
} InPlace;

// What cuBLAS refuses, other than a leading dimension below an operand's rows and unsupported
// types: bad enums, negative sizes, zero increments, cublasLt shapes that disagree.
typedef struct {
    const Term *holds;
    ParamIndex culprit;
    Rule rule;
    const char *expectation; // completes "it must ...": "be at least 0"
} Requirement;

// A bound of the contract's knowledge. A call beyond it is neither refused nor proved.
typedef struct {
    const Term *holds;
    const char *beyond; // completes "the contract does not cover ..."
} ContractLimit;

typedef enum {
    ACTION_NONE,        // needs its objects to be live, and may write through other pointers
    ACTION_COMPUTE,     // on its operands
    ACTION_COPY,        // from its first operand to its second
    ACTION_QUERY,       // writes the sizes of another routine's workspaces to its operands
    ACTION_CREATE,      // an object, into ROLE_OUTPUT; parameters may set attributes
    ACTION_INITIALISE,  // the same, in the caller's memory at ROLE_DESCRIPTOR
    ACTION_DESTROY,     // its first parameter
    ACTION_SET,         // attributes of its first parameter
    ACTION_GET,         // an attribute of its first parameter, into ROLE_OUTPUT
    ACTION_SET_BY_NAME, // the attribute that ROLE_ATTRIBUTE_NAME names, from the buffer
    ACTION_ALLOCATE,    // ROLE_SIZE * ROLE_ELEMENT_SIZE device bytes, into ROLE_OUTPUT
    ACTION_FREE,        // its first parameter
} Action;

// These are bits.
typedef enum {
    FACTOR_PLAIN = 0,
    FACTOR_TRANSPOSED = 1,
    FACTOR_CONJUGATED = 2,
    FACTOR_SYMMETRIC = 4, // only the triangle that the fill mode names is stored
    FACTOR_HERMITIAN = 8,
    FACTOR_TRIANGULAR = 16,
    FACTOR_INVERSE = 32,
    FACTOR_DIAGONAL = 64, // a vector that stands for a diagonal matrix
} FactorTraits;

// A matrix in a formula. A vector is a column.
typedef struct {
    ParamIndex operand;
    ParamIndex op; // or NO_PARAM
    FactorTraits traits;
} Factor;

// In a routine with a side, CUBLAS_SIDE_RIGHT exchanges the two factors.
typedef struct {
    ParamIndex scalar; // or NO_PARAM
    bool conjugates_scalar;
    int factor_count;
    Factor factors[2];
} Summand;

enum { MAX_SUMMANDS = 3 };

// What a routine computes: see formula.h.
typedef struct {
    ParamIndex result;
    const Term *is_complete; // NULL, or false where more is done, as by an epilogue
    int summand_count;
    Summand summands[MAX_SUMMANDS];
} Formula;

typedef struct TypeTable TypeTable;

typedef struct {
    const char *symbol;   // "cublasSgemm_v2"
    const char *spelling; // as users write it: "cublasSgemm"
    const char *family;   // "gemm", "gemmStridedBatched"
    const char *query;    // the symbol of the routine that sizes its workspaces, or NULL
    const CheckedLibrary *library;
    Api api;
    Action action;
    const char *c_result; // "cublasStatus_t", "void", "float"
    bool returns_status;
    bool has_mirror;
    bool is_inline; // defined in the header, so no library exports it

    const Param *params;
    int arity;       // the real parameters
    int param_count; // with the attributes
    const Operand *operands;
    int operand_count;
    const Requirement *requirements;
    int requirement_count;
    const ContractLimit *limits;
    int limit_count;
    const InPlace *in_place;
    int in_place_count;

    const Term *is_idle;    // NULL, or true where a valid call touches nothing but a result
    const TypeTable *types; // NULL, or the supported combinations: see routine_supports_types
    const Formula *formula; // NULL unless it is a product, solve, update or transpose
} Routine;

extern const Routine routines[]; // sorted by symbol
extern const size_t routine_count;

const Routine *routine_by_symbol(const char *symbol);

// Resolves a name as written in a call with `arity` arguments, where no declaration tells the
// legacy cublasSgemm from the macro for cublasSgemm_v2. NULL if no routine takes that many.
const Routine *routine_by_spelling(const char *spelling, int arity);

ParamIndex routine_param(const Routine *routine, Role role); // the first with the role
ParamIndex routine_param_named(const Routine *routine, const char *name);
const Operand *routine_operand(const Routine *routine, ParamIndex pointer); // or NULL

// NULL if the contract lacks it
const Attribute *attribute_by_number(ObjectKind object, int64_t number);
bool attribute_is_declared(ObjectKind object, int64_t number); // by the headers, at least
const Attribute *attributes_of(ObjectKind object, int *count); // in the order of their slots
int64_t attribute_size(const Attribute *attribute); // in bytes, as SetAttribute must be told
const UnfollowedAttribute *unfollowed_attribute(ObjectKind object, int64_t number); // or NULL
int64_t attribute_size_by_number(ObjectKind object, int64_t number); // of either kind; 0 if neither
const Attribute *attribute_named(ObjectKind object, const char *name);

// The values of the flags, as in cublas_api.h.
enum { OP_N = 0, OP_T = 1, OP_C = 2 };
enum { FILL_MODE_LOWER = 0, FILL_MODE_UPPER = 1 };
enum { SIDE_LEFT = 0, SIDE_RIGHT = 1 };
enum { DIAG_NON_UNIT = 0, DIAG_UNIT = 1 };
enum { POINTER_MODE_HOST = 0, POINTER_MODE_DEVICE = 1 };

int64_t flag_from_letter(Role role, int64_t letter); // 't' gives OP_T; -1 if invalid
char flag_to_letter(Role role, int64_t value);
const char *flag_name(Role role, int64_t value); // "CUBLAS_OP_T", for any enum role; or NULL

// The same as the routine's library spells it: "HIPBLAS_OP_T".
const char *routine_flag_name(const Routine *routine, Role role, int64_t value);

// The value of an enumerator of a checked library or of cudaDataType, in any letter case.
bool constant_named(const char *name, int64_t *value);
