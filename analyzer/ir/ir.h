// The intermediate representation: what every front end makes and the engine runs.
//
// A function is basic blocks of instructions. Expressions are trees without effects or control
// flow: calls and assignments are instructions, and `?:`, `&&`, `||` and `switch` are branches on
// temporaries. Every variable is memory: `x = y + 1` is STORE(ADDRESS x, ADD(LOAD(ADDRESS y), 1)).
// References are pointers, and methods take `this` first. Fields go by name, those of a base class
// or of an anonymous struct as if they were the object's own; a union's members share one name.
// What a front end cannot express becomes a gap: IR_UNKNOWN, IR_HAVOC or EXIT_UNKNOWN. Leaving it
// out instead would let the engine prove calls that it has not really followed.
// A new field needs a line in serial.c, and in dump.c.
#pragma once

#include "analyzer/ir/gap.h"
#include "common/list.h"
#include "common/location.h"
#include "common/memory_model.h"
#include "common/space.h"
#include "rules/data_type.h"

typedef enum {
    TYPE_UNKNOWN,
    TYPE_VOID,
    TYPE_INTEGER, // also bool, char and enums
    TYPE_REAL,    // also half, bfloat16 and complex numbers, however the language spells them
    TYPE_POINTER, // also handles
    TYPE_ARRAY,
    TYPE_RECORD,
} IrTypeKind;

typedef struct IrType {
    IrTypeKind kind;
    int64_t size; // bytes; 0 if unknown or variable
    bool is_unsigned;
    bool is_const;
    bool is_reference;           // a pointer that the source declares as a reference
    DataType data;               // of an integer or real; unknown for plain char, bool and enums
    const struct IrType *target; // of a pointer or array; never NULL for those
} IrType;

typedef struct IrExpr IrExpr;
typedef LIST(const IrExpr *) IrExprList;

typedef enum {
    STORAGE_LOCAL,
    STORAGE_TEMPORARY, // made by the front end: has no name that the user knows
    STORAGE_PARAMETER,
    STORAGE_GLOBAL, // static locals and static members too
} IrStorage;

typedef struct {
    const char *name;
    const IrType *type;
    IrStorage storage;
    Space space; // SPACE_HOST, unless declared __device__, managed and the like
    Location location;
    uint32_t scope_end; // the offset at which the name of a local goes out of scope; 0 if unknown
    uint32_t index;     // in IrFunction.variables; unused for a global

    // The rest is for globals, which link by key as functions do.
    const char *key;
    bool is_defined;  // in this unit. It starts as zeros, and then `initialiser` runs
    bool is_internal; // no other unit can name it
    bool is_library;  // as `optarg` is: any function of the library may change it
    const struct IrFunction *initialiser; // or NULL. It is not listed in IrUnit.functions
} IrVariable;

typedef enum {
    IR_UNKNOWN,  // any value of its type
    IR_INTEGER,  // `integer`, and `name` if it is a named constant. As a pointer, 0 is null
    IR_REAL,     // `real`, `imaginary`
    IR_STRING,   // the address of a string literal; `name` is its spelling, if that is short
    IR_ADDRESS,  // of `variable`
    IR_FUNCTION, // the address of the function with `key`; `name` as in IrCall
    IR_CATCHES,  // whether a handler for the type `name` takes the exception that is in flight
    IR_LOAD,     // from address `a`. Of a record or array type, the whole of it
    IR_FIELD,    // the address of field `name` of the record at `a`
    IR_INDEX,    // the address a + b*c, where `c` is the stride in bytes
    // `a` as this type. To bool, compare with 0 instead. If it is the address of a first member
    // with the `name` and the size `integer`, the result is that of the record.
    IR_CAST,

    // The address `a`, as that of an array declared with `extents` (fastest first; IR_UNKNOWN for
    // an assumed size) of this pointer type's target, in `space`. For shapes that are not in a
    // variable's type: variable-length arrays, and all of Fortran's.
    IR_SHAPED,

    // The device's copy of host address `a`, as inside `host_data use_device`.
    IR_DEVICE_ADDRESS,

    // On `a`.
    IR_NEGATE,
    IR_NOT,
    IR_IS_CONSTANT, // whether the engine knows the number: lets a model skip what it cannot follow
    IR_TEXT, // a number that stands for the text at this address, or for this integer's digits
    IR_COMPLEMENT,

    // On `a` and `b`. The difference of two pointers is in bytes.
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_REMAINDER,
    IR_MIN,
    IR_MAX,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_BIT_AND,
    IR_BIT_OR,
    IR_BIT_XOR,
    IR_JOIN, // of two numbers from IR_TEXT: the one for the two texts put together
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,
} IrExprKind;

#define TEXT_FIELD "text()" // where a string object keeps its number from IR_TEXT

// Kept small, because expressions take most of the IR's memory.
struct IrExpr {
    IrExprKind kind;
    Space space;
    const IrType *type; // never NULL. An address has the type of a pointer to what is there
    const IrExpr *a, *b, *c;
    const char *name;
    union { // `kind` says which member is in use
        struct {
            double real, imaginary;
        };
        int64_t integer;
        const char *key;
        const IrVariable *variable;
        const IrExprList *extents;
    };
};

typedef struct {
    const IrExpr *value;
    const char *text; // as written, with runs of white space made one space; NULL if implicit
    Location location;
    bool is_editable;  // `location` is exactly the argument's text, outside any macro's body
    bool is_read_only; // the callee takes it as a pointer or reference to const
} IrArgument;

// Text that the compiler does not see: see annotation.h.
typedef struct {
    const char *text;
    Location location;
    uint32_t first_line; // of a host BLAS call: where the #if arm with the cuBLAS call begins
} IrRemark;

// A cuBLAS call has the routine's symbol as its name and C's arguments, in any language.
typedef struct {
    const char *name;      // qualified, without template arguments: "cudaMalloc", "Layer::forward"
    const char *key;       // links to an IrFunction; NULL if it cannot have a body
    const IrExpr *pointer; // the callee of an indirect call, which has no name or key
    LIST(IrArgument) arguments;
    const IrExpr *result; // the address that receives the result, or NULL

    // Of a kernel launch, or NULL. The grid and the block are addresses of records with x, y and z.
    const IrExpr *stream, *grid, *block;

    const IrRemark *annotation; // above the call, or NULL
    const IrRemark *host_twin;  // the host BLAS call in another arm of its #if, or NULL

    // A function of the language, the system or CUDA, which leaves the user's globals alone.
    bool is_library;
    // Its code and the types of its arguments all come from libraries, installed or missing. So it
    // runs none of the program's code, except functions whose addresses it is given.
    bool is_third_party;
    bool is_virtual;    // `key` is the method named; `pointer`, if known, is the override that runs
    bool is_launch;     // of a kernel
    bool is_repeated;   // it stands for any number of calls, on all that its arguments lead to
    bool is_on_device;  // in a kernel, a device function or a compute region
    bool never_returns; // by its declaration
    bool may_throw;     // by its declaration; matters where there is no body to follow
    bool may_be_cublas; // through a pointer whose type is that of a cuBLAS routine
    bool is_on_guessed_type; // an operator of a type whose header is missing
    bool is_guessed;         // its header is missing, so each argument is passed by reference
    bool drops_result;       // the call is a statement by itself, and is not cast to void
    bool sets_pointer_mode;  // a binding that picks the mode itself, as NVIDIA's Fortran modules do
    bool takes_host_arrays;  // a binding that may copy host operands, or pass them to the host BLAS
} IrCall;

typedef enum {
    MAP_CREATE,   // create, map(alloc:)
    MAP_TO,       // copyin, map(to:)
    MAP_FROM,     // copyout, map(from:)
    MAP_TO_FROM,  // copy, map(tofrom:)
    MAP_PRESENT,  // present: someone else has mapped it
    MAP_DEVICE,   // deviceptr, is_device_ptr: the address is the device's already
    MAP_RESIDENT, // on the device throughout the program, by `declare` or unified memory

    // Only on IR_MAP: a gap, named by `text`, after which it is not known whether the memory is
    // mapped. With no address, that goes for all that is mapped.
    MAP_UNKNOWN,
} IrMapKind;

// These are bits.
typedef enum {
    MAP_NO_FLAGS = 0,
    MAP_STRUCTURED = 1,  // it counts in OpenACC's structured reference count, not the dynamic one
    MAP_FINALIZE = 2,    // it sets the dynamic count to zero: `finalize`, OpenMP's `delete`
    MAP_ALWAYS = 4,      // it copies whatever the counts are
    MAP_ZERO = 8,        // a new copy starts as zeros
    MAP_IF_PRESENT = 16, // memory that is not mapped is passed over: `if_present`, `no_create`
    MAP_REQUIRES_PRESENT = 32, // OpenMP's `present` modifier
    MAP_TRANSLATED = 64,       // it stands for a `use_device` clause
    MAP_SCATTERED = 128,       // `size` bytes that need not be contiguous, as in `a(1:m, 1:n)`
    MAP_ALL_FLAGS = 255,
} IrMapFlags;

typedef enum {
    IR_STORE,   // `value` at `address`
    IR_DECLARE, // the variable at `address` comes into scope, with no value
    IR_ZERO,    // everything in the object at `address`

    // A gap of kind `gap`; `text` names its cause. Its `effects` apply to the object at `address`
    // and all that is reachable from it, or, with no address, to the function's variables and all
    // globals. `is_narrow` limits them to the object itself, or to the globals.
    IR_HAVOC,

    // `size` bytes in `space`, of elements of `type`, whose address is stored at `address`. They
    // hold no value until IR_ZERO, IR_HAVOC or stores. For the language's own allocation: `new`,
    // containers, `allocate`. Library functions such as malloc and cudaMalloc stay calls.
    IR_ALLOCATE,
    IR_RELEASE, // the allocation at `address`
    IR_COPY,    // `size` bytes from address `value` to `address`, between any spaces
    IR_CALL,

    // One operand of a data clause: `size` bytes (IR_UNKNOWN if not stated) at host `address`. A
    // region is IR_MAP on entry and IR_UNMAP, with the same kind, on exit. For `a[0:n][0:m]` on
    // pointers, `value` is the bytes of each row; on a flat pointer it is given all the same.
    IR_MAP,
    IR_UNMAP,
    IR_UPDATE, // MAP_TO or MAP_FROM, of what is mapped

    // Between these, code runs on the device, on the device's copy of whatever is mapped.
    IR_ENTER_DEVICE,
    IR_LEAVE_DEVICE,
} IrInstructionKind;

// What a gap may do to the memory that it can reach. These are bits.
typedef unsigned IrEffects;
enum {
    MAY_DO_NOTHING = 0,
    MAY_WRITE = 1,
    MAY_FREE = 2,   // memory, or destroy handles
    MAY_RUN_ON = 4, // it leaves work running on a stream that is not known
    MAY_CALL = 8,   // any function whose address is there, with unknown arguments
    MAY_WRITE_OR_FREE = MAY_WRITE | MAY_FREE,
    MAY_DO_ANYTHING = 15,
};

typedef struct {
    IrInstructionKind kind;
    Location location;
    const IrExpr *address, *value, *size;
    const IrType *type;
    Space space : 8;
    IrMapKind map : 8;
    IrMapFlags flags : 8;
    GapKind gap : 8;
    IrEffects effects : 8;
    bool is_narrow;
    const IrExpr *condition;    // of the `if` clause that goes with a data clause, or NULL
    const char *unless_defined; // IR_HAVOC does nothing if the function with this key has a body
    const char *text;           // the user's name for what is allocated or mapped, or NULL
    const IrCall *call;
} IrInstruction;

typedef enum {
    EXIT_STOP,   // the program cannot go on: exit, a failed assert
    EXIT_JUMP,   // to `next`
    EXIT_BRANCH, // to `next` if `value` is not zero, else to `other`
    EXIT_RETURN, // with `value`, if not NULL

    // To the block's `unwind`. `thrown` has the names of the exception's type and of its bases,
    // each ended by a semicolon; it is empty if the type is unknown, and NULL to pass on the one in
    // flight.
    EXIT_THROW,
    EXIT_UNKNOWN, // the program goes on, but the front end cannot tell where
} IrExitKind;

typedef struct {
    LIST(IrInstruction) instructions;
    IrExitKind exit;
    uint32_t next, other; // indices of blocks

    // The block where an exception from a call in this block, or from its exit, goes on: one that
    // runs destructors, or chooses a handler. With 0 it leaves the function.
    uint32_t unwind;
    const IrExpr *value;
    Location location; // of the exit
    const char *thrown;
} IrBlock;

typedef struct IrFunction {
    const char *name;
    const char *key; // equal in all units for one function; an internal one's includes its file
    Location location;
    LIST(IrVariable *) variables; // the parameters come first
    uint32_t parameter_count;
    LIST(IrBlock) blocks; // the first is the entry
    StringList overrides; // the keys of the virtual methods that it overrides, at any depth

    // Of a method whose class has one constructor and no friends: that constructor's key, or NULL.
    // The constructor lists the class's private fields, and the keys of its other methods.
    const char *constructor;
    StringList private_fields, methods;

    bool is_main;
    bool is_weak;        // a weak symbol, which any other definition overrides
    bool runs_at_start;  // before `main`, as with __attribute__((constructor))
    bool has_handlers;   // it may catch an exception
    bool is_device_only; // a kernel or device function: the host never runs it
    bool is_damaged; // it had parse errors, so statements may be missing even where there is no gap
    bool is_pattern; // a template with no instantiation in this unit, and so no callers
} IrFunction;

// A cuBLAS call that is in the text but not in the IR.
typedef struct {
    Location location;
    const char *name;
    const char *reason; // "behind `#if 0`", "in a template that is never instantiated"
} IrUnreadCall;

#define NEVER_INSTANTIATED "in code that is never instantiated or run"

// One source file, with what it includes of the project.
typedef struct {
    const char *path;
    LIST(IrFunction *) functions;
    LIST(IrVariable *) globals; // every global that the functions name

    LIST(IrUnreadCall) unread_calls;
    LIST(IrRemark) faulty_annotations; // each text says what is wrong

    StringList missing_headers;  // or modules
    StringList assumed_macros;   // defined by the tool to reach cuBLAS calls
    StringList undefined_macros; // the project's own, that an #if tests and a build might define
    StringList other_configurations; // flags, as "-DA -UB", that compile other calls or sizes
    StringList exported;             // the keys of the functions that it hands to Python
    StringList guessed_assertions; // unknown macros that are taken to end the program if they fail
    StringList ambiguous_fields;   // names that two bases of one class both have
    uint32_t skipped_statements;
    bool lacks_only_libraries; // headers are missing, all named in <>. Only the lowering reads it
    MemoryModel memory;        // set by the driver for the whole program, so it is not serialised
    bool keeps_locals;         // a local variable may outlive its call, as in Fortran
    bool names_device_memory;  // in host code too, a device variable's name gives its address there
    bool is_fortran;           // only for how names, annotations and fixes are written
} IrUnit;
