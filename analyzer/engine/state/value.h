// What expressions evaluate to, and the regions of memory that pointers point into.
#pragma once

#include "analyzer/program/analysis.h"
#include "analyzer/program/effects.h"
#include "analyzer/solver/fact.h"

typedef struct Engine Engine;
typedef struct Memory Memory;
typedef struct Region Region;
typedef LIST(Region *) RegionList;
typedef LIST(const Poly *) PolyList;

// A product in a 32-bit type that may not fit it, or a wider number that is cut down to one.
typedef struct {
    const Poly *value;
    bool is_unsigned;
    Location location;
    bool is_conversion;
} Narrowing;

typedef enum {
    REGION_VARIABLE,
    REGION_FIELD,
    REGION_HEAP,
    REGION_MIRROR,  // the device's copy of host memory that a directive has mapped
    REGION_OBJECT,  // a handle, descriptor or stream
    REGION_UNKNOWN, // what a pointer from elsewhere points into
} RegionKind;

// A block of memory, with the properties that are the same on every path. The rest is in its
// Object.
struct Region {
    uint32_t id;
    uint32_t birth; // by the engine's clock; 0 for what was there before the entry
    RegionKind kind;
    Space space;
    const char *name;
    Region *named_after; // the variable or field that held the pointer
    Location location;
    const struct Frame *frame; // the frame that allocated it, or whose local it is
    const Poly *bytes;         // NULL if unknown
    int64_t field_size;        // of a field that is no array; 0 otherwise
    int64_t scalar_size;       // of a field that is one number; 0 otherwise
    const Narrowing *narrowing;
    DataType element;
    ObjectKind object;
    const CheckedLibrary *library; // that created the object
    const IrVariable *variable;

    Region *parent; // of a field: the memory that holds its record. Of a mirror: the host's
    const Poly *offset;
    const char *field;
    RegionList fields;
    bool has_indexed_fields; // the offset of one of them is no constant
    RegionList pointees;     // the unknown regions that were read out of it

    // The pitch at which the whole of it is copied with padding, and how many such copies agree.
    const struct Pattern *padding;
    int padded_copies;

    LIST(struct PoolBlock *) blocks; // in the order in which they were handed out

    const Gap *gap;        // of a global: one that may have written it before it was first used
    const Poly *device;    // the device that was current when it was created
    const Gap *device_gap; // an earlier gap that may have chosen another
    Location given_as_workspace;
    // Of an unknown region: zero if the pointer is null. A tensor's storage has one too, which only
    // tells who decides what is not known of it.
    const Poly *address;
    bool is_referent;     // of an unknown region: it is the target of a reference, and has its name
    bool is_non_blocking; // of a stream
    bool has_unknown_flags; // of a stream: it may or may not be non-blocking
    bool is_event;
    const struct GraphCapture *capture; // of a graph: see models/graphs.c
    bool is_key;                        // its address is a key of a map
    bool is_text;                       // see region_of_text
    bool is_pooled;  // it is from a stream-ordered allocator, and so outlives a reset of the device
    bool is_aliased; // the program may hold a pointer to it that the engine has lost track of
    bool has_escaped;   // code outside the entry may hold a pointer to it
    bool is_tested;     // of an unknown region: the program has asked whether the pointer is null
    bool is_kept;       // a function that was not followed may have stored its address
    uint32_t last_read; // when an unknown value was last read from it or its fields
    uint32_t visit;

    // Of the allocations that a loop puts in a table: see family.h.
    bool is_prototype;
    RegionList members;
    Region *prototype; // of a member
    const struct LoopBinding *binding;

    const struct Event *last_event; // see trace.h
    bool holds_result;              // on some path, numbers that cuBLAS computed
};

// How the array that a pointer came from was declared.
typedef struct {
    const Poly *start; // in its region
    PolyList extents;  // the fastest first
    int64_t element_size;
    Space space;
    const struct TensorLayout *tensor; // NULL unless it is a tensor's storage
} Shape;

// The bytes of a region that the project's own allocator handed out.
typedef struct PoolBlock {
    const Poly *start, *end;
    Location location;
    uint32_t time;         // when it was handed out
    uint32_t newest_until; // when the next one was
} PoolBlock;

// A floating-point number that is made of sizes. With no denominator it is some part of the
// numerator, as `0.8 * n` is.
typedef struct {
    const Poly *numerator, *denominator;
} Fraction;

typedef enum {
    VALUE_UNKNOWN,   // at most `fraction` is known of it
    VALUE_UNDEFINED, // never assigned
    VALUE_INTEGER,   // `poly`; 0 is also the null pointer
    VALUE_REAL,
    VALUE_POINTER,  // `poly` bytes into `region`
    VALUE_FUNCTION, // `function`, an IR_FUNCTION
    VALUE_COPY,     // all that was at `poly` bytes into `region` in `memory`
} ValueKind;

typedef struct {
    ValueKind kind;
    DataType type;    // of a number; of a pointer, what it last pointed to before it became void
    bool varies;      // it depends on the position in an array, so a wrong order would change it
    bool is_unmapped; // the device's address was asked for, but the device has no copy
    // the address of a `__device__` variable taken in host code, which is only its host shadow
    bool is_shadow;
    const Poly *poly;
    Region *region;
    const Shape *shape;
    const PoolBlock *block;
    const Narrowing *narrowing;
    const struct Reading *reading;
    const struct TraceExpr *expr; // of a number: see trace.h
    union {
        struct {
            double real, imaginary;
        };
        Fraction fraction;
        const IrExpr *function;
        const Memory *memory;
    };
} Value;

Region *region_create(Engine *engine, Region region);
Region *region_field(Engine *engine, Region *parent, const Poly *offset, const char *field);
// the later of the region's and the offset's
uint32_t birth_of_place(const Region *region, const Poly *offset);
Region *region_root(Region *region); // the whole allocation, above all fields
// The field at the same path in another object.
Region *region_same_part(Engine *engine, const Region *part, Region *root);
const char *region_name(Engine *engine, const Region *region);
const char *element_name(Engine *engine, const char *array, const char *index);
// C code inherits by making the base its first member and casting the pointer, so `d.x` may alias
// `d.base.x`. Given either field, returns the other, or NULL.
Region *field_twin(const Region *field);

// A string literal or command-line argument is identified by a number, which is also its address.
// So `strcmp` is a subtraction, and two tests of one option agree with each other.
Region *region_of_text(Engine *engine, const Poly *number);
const Poly *text_number(Value pointer); // NULL for any other pointer

void region_alias(Engine *engine, Region *region); // sets `is_aliased` on its root
void region_escape(Region *region);                // sets `has_escaped`

bool region_is_handle(const Region *region);

// The gap that is blamed for whatever becomes unknown now: the last one opened during this
// instruction, or else the instruction itself.
const Gap *gap_here(Engine *engine);
void gap_open(Engine *engine, GapKind kind, const char *name);

// An opaque value if the polynomial is NULL.
Value value_integer(Engine *engine, const Poly *poly);
Value value_constant(Engine *engine, int64_t constant);

// A constant that is too large for a polynomial. Unlike other unknowns, it is never assumed
// positive.
Value value_extreme(Engine *engine);
bool value_is_extreme(Engine *engine, Value value); // or depends on an extreme value

Value value_pointer(Engine *engine, Region *region, const Poly *offset);
Value value_start_of(Engine *engine, Region *region);
Value value_field(Engine *engine, Value record, const char *field); // its address

// A new symbol, a pointer to a new unknown region, or an unknown number.
Value value_fresh(Engine *engine, const IrType *type, SymbolKind kind, const char *name);

// As an integer; opaque if it is something else.
const Poly *value_poly(Engine *engine, Value value);

bool value_is_negative(Value value); // and constant
bool value_is_null(Value value);
bool value_equal(Value a, Value b);

// The numbers or pointers that an array of this type is made of.
DataType type_element(const IrType *type);
