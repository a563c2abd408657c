// Intrinsic functions, and the few library functions that are lowered in the same way.
#include "analyzer/frontend/fortran/lower/lowering.h"

typedef struct {
    Lowering *lowering;
    const char *name;
    const ProcedureCall *site;
    const ExprValue *first;
} Intrinsic;

static ExprValue truth(const IrExpr *ir)
{
    return scalar_value((Type){.base = BASE_LOGICAL, .kind = 4}, ir);
}

static Type with_kind(const Intrinsic *call, Type type, size_t position)
{
    const ExprValue *kind = argument_of(call->site, position, "kind");
    if (!kind)
        return type;
    int64_t bytes;
    bool is_known =
        constant_value(call->lowering->program, call->lowering->scope, kind->expr, &bytes) &&
        bytes > 0 && bytes <= 16;
    return (Type){.base = type.base, .kind = is_known ? (int)bytes : 0};
}

static Type default_of(const Intrinsic *call, BaseType base)
{
    return default_type(call->lowering->program, call->lowering->scope, base);
}

static ExprValue like_first(const Intrinsic *call, Type type)
{
    return (ExprValue){.type = type,
                       .rank = call->first->rank,
                       .dimensions = bounds_from_one(call->lowering, call->first)};
}

static ExprValue convert(const Intrinsic *call)
{
    const ExprValue *first = call->first, *imaginary = NULL;
    Type type = {.base = BASE_REAL, .kind = 8};
    if (word_is_among(call->name, "int nint ceiling floor ichar iachar")) {
        type = with_kind(call, default_of(call, BASE_INTEGER), 1);
    } else if (word_is_among(call->name, "real float sngl")) {
        bool keeps_kind = first->type.base == BASE_COMPLEX || first->type.base == BASE_UNKNOWN;
        type = keeps_kind ? first->type : default_of(call, BASE_REAL);
        type.base = BASE_REAL;
        type = with_kind(call, type, 1);
    } else if (word_is_among(call->name, "cmplx dcmplx")) {
        type.base = BASE_COMPLEX;
        if (string_equal(call->name, "cmplx"))
            type = with_kind(call, default_of(call, BASE_COMPLEX), 2);
        imaginary = argument_of(call->site, 1, "y");
    }
    if (first->rank > 0)
        return like_first(call, type);
    if (type.base == BASE_COMPLEX)
        return complex_value(call->lowering, first, imaginary, type);
    if (first->type.base == BASE_UNKNOWN && !string_equal(call->name, "int"))
        return like_first(call, type);
    return scalar_value(type, converted(call->lowering, first, type));
}

static ExprValue combine(const Intrinsic *call)
{
    static const struct {
        const char *names;
        IrExprKind kind;
    } kinds[] = {{"min min0", IR_MIN}, {"max max0", IR_MAX}, {"mod", IR_REMAINDER},
                 {"iand", IR_BIT_AND}, {"ior", IR_BIT_OR},   {"shiftl", IR_SHIFT_LEFT}};
    size_t i = 0;
    while (i + 1 < LENGTH(kinds) && !word_is_among(call->name, kinds[i].names))
        i++;
    ExprValue result = *call->first;
    list_each (const ExprValue, argument, &call->site->arguments)
        if (argument != call->first)
            result = arithmetic_value(call->lowering, kinds[i].kind, &result, argument);
    return result;
}

static ExprValue absolute(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    Type type = call->first->type;
    if ((type.base != BASE_INTEGER && type.base != BASE_REAL) || call->first->rank) {
        type.base = type.base == BASE_COMPLEX ? BASE_REAL : type.base;
        return like_first(call, type);
    }
    const IrExpr *value = ir_snapshot(&lowering->ir, scalar_of(lowering, call->first));
    return scalar_value(type, ir_binary(lowering->arena, IR_MAX, value->type, value,
                                        ir_unary(lowering->arena, IR_NEGATE, value->type, value)));
}

static ExprValue inquire_bounds(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    const ExprValue *array = call->first, *dimension = argument_of(call->site, 1, "dim");
    Type type = with_kind(call, default_of(call, BASE_INTEGER), 2);
    bool is_size = string_equal(call->name, "size");
    if (!dimension)
        return is_size ? scalar_value(type, element_count(lowering, array))
                       : (ExprValue){.type = type, .rank = 1};
    const IrExpr *index = scalar_of(lowering, dimension);
    if (index->kind != IR_INTEGER || index->integer < 1 || index->integer > array->rank ||
        !array->dimensions)
        return scalar_value(type, NULL);
    DimensionBounds bounds = array->dimensions[index->integer - 1];
    if (!string_equal(call->name, "ubound"))
        return scalar_value(type, is_size ? bounds.extent : bounds.lower);
    const IrExpr *before =
        size_arithmetic(lowering, IR_SUBTRACT, bounds.lower, number(lowering, 1));
    return scalar_value(type, size_arithmetic(lowering, IR_ADD, before, bounds.extent));
}

static ExprValue inquire_size(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    const ExprValue *first = call->first;
    Type type = {.base = BASE_INTEGER, .kind = 8};
    if (first->type.base == BASE_DERIVED || first->type.base == BASE_CHARACTER)
        return scalar_value(type, NULL);
    if (string_equal(call->name, "kind"))
        return integer_value(lowering,
                             first->type.kind ? number(lowering, first->type.kind) : NULL);
    if (string_equal(call->name, "storage_size"))
        return integer_value(lowering, size_arithmetic(lowering, IR_MULTIPLY, number(lowering, 8),
                                                       element_size(lowering, first->type)));
    return scalar_value(type, byte_size(lowering, first));
}

static ExprValue inquire_state(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    const ExprValue *first = call->first;
    const IrExpr *subject = NULL;
    if (string_equal(call->name, "present"))
        subject = first->descriptor                            ? first->descriptor->data
                  : symbol_has(first->symbol, ATTRIBUTE_VALUE) ? NULL
                                                               : first->storage;
    else if (string_equal(call->name, "c_associated"))
        subject = scalar_of(lowering, first);
    else if (first->descriptor)
        subject = ir_load(lowering->arena, first->descriptor->is_set);
    if (!subject || call->site->arguments.count > 1)
        return truth(NULL);
    return truth(
        comparison(lowering, IR_NOT_EQUAL, subject, ir_integer(lowering->arena, subject->type, 0)));
}

static ExprValue address_of(const Intrinsic *call)
{
    const IrExpr *address = call->first->rank == UNKNOWN_RANK ? NULL : call->first->address;
    if (address && word_is_among(call->name, "acc_deviceptr omp_get_mapped_ptr")) {
        if (call->first->type.base == BASE_ADDRESS && call->first->rank == 0)
            address = scalar_of(call->lowering, call->first);
        address = ir_unary(call->lowering->arena, IR_DEVICE_ADDRESS, address->type, address);
    }
    Type type = {.base = string_equal(call->name, "loc") ? BASE_INTEGER : BASE_ADDRESS, .kind = 8};
    return scalar_value(type, address);
}

static ExprValue pass_through(const Intrinsic *call)
{
    const ExprValue *first = call->first, *mold = argument_of(call->site, 1, "mold");
    if (first->rank || (mold && mold->rank))
        return unknown_value();
    Type type = mold ? mold->type : first->type;
    bool keeps_value = !mold || first->type.base == BASE_ADDRESS || type.base == BASE_ADDRESS;
    return scalar_value(type, keeps_value ? scalar_of(call->lowering, first) : NULL);
}

static ExprValue merge(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    const ExprValue *other = argument_of(call->site, 1, "fsource");
    const ExprValue *mask = argument_of(call->site, 2, "mask");
    if (!other || !mask || call->first->rank || other->rank || mask->rank > 0 ||
        call->first->type.base == BASE_DERIVED)
        return unknown_value();
    Type type = call->first->type;
    return scalar_value(type,
                        choose(lowering, ir_type_of(lowering, type), integer_of(lowering, mask),
                               scalar_of(lowering, call->first), scalar_of(lowering, other)));
}

// `lsame(trans, 'N')` of the reference BLAS, which compares two letters and ignores their case.
static ExprValue same_letter(const Intrinsic *call)
{
    Lowering *lowering = call->lowering;
    const ExprValue *second = argument_of(call->site, 1, "cb");
    if (!second || !second->ir || second->ir->kind != IR_INTEGER)
        return truth(NULL);
    const IrExpr *letter = integer_of(lowering, call->first);
    const IrExpr *other_case = number(lowering, second->ir->integer ^ ('a' - 'A'));
    return truth(choose(lowering, ir_type_of(lowering, truth(NULL).type),
                        comparison(lowering, IR_EQUAL, letter, second->ir), number(lowering, 1),
                        comparison(lowering, IR_EQUAL, letter, other_case)));
}

static ExprValue rearrange(const Intrinsic *call)
{
    const ExprValue *first = call->first, *second = argument_of(call->site, 1, "matrix_b");
    ExprValue result = {.type = first->type, .rank = first->rank == 2 ? 2 : UNKNOWN_RANK};
    if (second && second->rank != 2)
        result.rank = UNKNOWN_RANK;
    if (result.rank != 2 || !first->dimensions || (second && !second->dimensions))
        return result;
    DimensionBounds *dimensions = arena_array(call->lowering->scratch, DimensionBounds, 2);
    dimensions[0].lower = dimensions[1].lower = number(call->lowering, 1);
    dimensions[0].extent = first->dimensions[second ? 0 : 1].extent;
    dimensions[1].extent = second ? second->dimensions[1].extent : first->dimensions[0].extent;
    result.dimensions = dimensions;
    return result;
}

static ExprValue elemental(const Intrinsic *call)
{
    Type type = call->first->type;
    if (word_is_among(call->name, "aimag dimag"))
        type.base = BASE_REAL;
    return like_first(call, type);
}

static ExprValue reduce(const Intrinsic *call)
{
    bool is_scalar = call->site->arguments.count == 1 || string_equal(call->name, "dot_product");
    return (ExprValue){.type = call->first->type, .rank = is_scalar ? 0 : UNKNOWN_RANK};
}

// With keywords, the arguments may come in any order. NULL if the first is not found.
static const ExprValue *first_argument(const ProcedureCall *site)
{
    list_each (const ExprValue, argument, &site->arguments) {
        const char *keyword = argument->expr->keyword;
        if (!keyword || word_is_among(keyword, "a a1 array i x z matrix matrix_a vector_a pointer "
                                               "scalar source string tsource"))
            return argument;
    }
    return site->arguments.count == 1 ? site->arguments.items : NULL;
}

bool lower_intrinsic(Lowering *lowering, const char *name, const ProcedureCall *site,
                     ExprValue *result)
{
    static const struct {
        const char *names;
        ExprValue (*lower)(const Intrinsic *); // NULL if the result is unknown
    } intrinsics[] = {
        {"int nint ceiling floor ichar iachar real float sngl dble dfloat cmplx dcmplx", convert},
        {"min min0 max max0 mod iand ior shiftl", combine},
        {"abs iabs", absolute},
        {"size lbound ubound", inquire_bounds},
        {"kind sizeof c_sizeof storage_size", inquire_size},
        {"allocated associated present c_associated", inquire_state},
        {"c_loc c_devloc loc acc_deviceptr omp_get_mapped_ptr", address_of},
        {"transfer trim c_ptr c_devptr cudadatatype cublascomputetype cublasgemmalgotype",
         pass_through},
        {"merge", merge},
        {"lsame", same_letter},
        {"transpose matmul", rearrange},
        {"sqrt dsqrt exp dexp log dlog log10 sin dsin cos dcos tan asin acos atan datan atan2 sinh "
         "cosh tanh erf erfc dabs sign dsign conjg dconjg aimag dimag aint anint modulo dmax1 "
         "dmin1 amax1 amin1 ishft ieor not adjustl adjustr",
         elemental},
        {"sum product maxval minval norm2 dot_product any all epsilon tiny huge", reduce},
        {"count maxloc minloc findloc reshape spread pack unpack cshift eoshift shape len len_trim "
         "index scan verify repeat char achar btest isnan selected_real_kind selected_int_kind "
         "command_argument_count",
         NULL},
    };
    if (string_equal(name, "null") && !site->is_statement) {
        *result = scalar_value((Type){0}, &ir_null);
        return true;
    }
    for (size_t i = 0; !site->is_statement && site->arguments.count && i < LENGTH(intrinsics);
         i++) {
        if (word_is_among(name, intrinsics[i].names)) {
            Intrinsic call = {lowering, name, site, first_argument(site)};
            *result =
                intrinsics[i].lower && call.first ? intrinsics[i].lower(&call) : unknown_value();
            return true;
        }
    }
    return false;
}
