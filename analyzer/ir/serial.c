// Each structure is described once, by a `move_` function that both writes and reads its fields.
// Numbers are varints. A string, type, global or expression is written in full where it first
// appears, and as an index from then on.
#include "analyzer/ir/serial.h"

#include "analyzer/ir/build.h"

#include <string.h>

enum {
    FORMAT_VERSION = 1,

    // Subexpressions that are nested deeper than this are written as IR_UNKNOWN.
    MAX_DEPTH = 1000,

    LAST_TYPE = TYPE_RECORD,
    LAST_STORAGE = STORAGE_GLOBAL,
    LAST_EXPR = IR_GREATER_EQUAL,
    LAST_MAP = MAP_UNKNOWN,
    LAST_INSTRUCTION = IR_LEAVE_DEVICE,
    LAST_EXIT = EXIT_UNKNOWN,
    LAST_SPACE = SPACE_DEVICE,
};

// The tag of a reference. An object seen before is REFERENCE_OLD plus its index.
enum { REFERENCE_NULL, REFERENCE_NEW, REFERENCE_OLD };

typedef struct {
    Table numbers; // when writing
    LIST(const void *) objects;
} SeenObjects;

typedef struct {
    Arena *scratch;
    Text *out; // NULL when reading
    Bytes in;
    const char *end_of_code; // when reading
    IrPool *pool;
    bool failed;
    int depth;
    SeenObjects strings, files, types, globals, exprs;
    Table equal_exprs; // when reading
    const IrFunction *function;
} IrCodec;

static void require(IrCodec *codec, bool condition)
{
    if (!condition && !codec->out) {
        codec->failed = true;
        codec->in.next = codec->in.end; // later reads give zero, which ends every list
    }
}

static uint64_t number(IrCodec *codec, uint64_t value)
{
    if (codec->out) {
        char bytes[10];
        size_t length = 0;
        uint64_t rest = value;
        for (; rest >= 0x80; rest >>= 7)
            bytes[length++] = (char)(rest | 0x80);
        bytes[length++] = (char)rest;
        text_append(codec->out, bytes, length);
        return value;
    }
    value = 0;
    for (int shift = 0; shift < 64 && codec->in.next < codec->in.end; shift += 7) {
        unsigned char byte = (unsigned char)*codec->in.next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    require(codec, false);
    return 0;
}

static uint64_t bounded(IrCodec *codec, uint64_t value, uint64_t last)
{
    value = number(codec, value);
    require(codec, value <= last);
    return value <= last ? value : 0;
}

// Moves a length. Each item takes at least a byte, so one longer than the remaining input is
// invalid.
static size_t count(IrCodec *codec, size_t value)
{
    value = number(codec, value);
    require(codec, value <= (size_t)(codec->in.end - codec->in.next));
    return codec->failed ? 0 : value;
}

#define MOVE_UP_TO(codec, field, last) ((field) = bounded(codec, field, last))
#define MOVE_FLAG(codec, field) MOVE_UP_TO(codec, field, 1)
#define MOVE_U32(codec, field) MOVE_UP_TO(codec, field, UINT32_MAX)

// Each item passes through `move` as a copy, so that writing never stores into the IR.
#define MOVE_LIST(codec, list, move)                                                               \
    do {                                                                                           \
        (list).count = count(codec, (list).count);                                                 \
        if (!(codec)->out && (list).count) {                                                       \
            (list).capacity = (list).count;                                                        \
            (list).items =                                                                         \
                arena_allocate((codec)->pool->arena, (list).count, sizeof *(list).items);          \
        }                                                                                          \
        for (size_t i = 0; (list).items && i < (list).count && !(codec)->failed; i++) {            \
            __typeof__(*(list).items) item = (list).items[i];                                      \
            move(codec, &item);                                                                    \
            if (!(codec)->out)                                                                     \
                (list).items[i] = item;                                                            \
        }                                                                                          \
    } while (0)

static void move_integer(IrCodec *codec, int64_t *value)
{
    uint64_t bits = (uint64_t)*value;
    bits = number(codec, *value < 0 ? ~(bits << 1) : bits << 1);
    *value = (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

static void move_real(IrCodec *codec, double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    // swapped, since the low bytes are mostly zero
    bits = __builtin_bswap64(number(codec, __builtin_bswap64(bits)));
    memcpy(value, &bits, sizeof bits);
}

// Moves a reference to `*object`, which `key` identifies when writing. True if the object is new,
// so that its fields follow and it must then be remembered.
static bool is_new(IrCodec *codec, SeenObjects *seen, const void **object, const void *key,
                   size_t size)
{
    uint64_t tag = REFERENCE_NULL;
    if (codec->out && *object) {
        const size_t *known = table_find(&seen->numbers, key, size);
        tag = known ? REFERENCE_OLD + *known : REFERENCE_NEW;
    }
    tag = bounded(codec, tag, REFERENCE_NEW + seen->objects.count);
    if (!codec->out)
        *object = tag >= REFERENCE_OLD ? seen->objects.items[tag - REFERENCE_OLD] : NULL;
    return tag == REFERENCE_NEW;
}

static void remember(IrCodec *codec, SeenObjects *seen, const void *object, const void *key,
                     size_t size)
{
    if (codec->out) {
        seen->numbers.arena = codec->scratch;
        table_insert(&seen->numbers, key, size,
                     arena_new(codec->scratch, size_t, seen->objects.count));
    }
    list_push(codec->scratch, &seen->objects, object);
}

static const char *move_characters(IrCodec *codec, const char *string, size_t length)
{
    size_t size = count(codec, length + 1);
    if (codec->out) {
        text_append(codec->out, string, size);
        return string;
    }
    require(codec, size > 0 && codec->in.next[size - 1] == '\0');
    if (codec->failed)
        return "";
    string = table_intern(&codec->pool->strings, codec->in.next);
    codec->in.next += size;
    return string;
}

static void move_string_among(IrCodec *codec, SeenObjects *seen, const char **string)
{
    const void *object = *string;
    size_t length = *string ? strlen(*string) : 0;
    if (is_new(codec, seen, &object, *string, length)) {
        object = move_characters(codec, *string, length);
        if (seen == &codec->files && !codec->out && !codec->failed && codec->pool->spell)
            object = codec->pool->spell(codec->pool, object);
        remember(codec, seen, object, *string, length);
    }
    *string = object;
}

static void move_string(IrCodec *codec, const char **string)
{
    move_string_among(codec, &codec->strings, string);
}

static void move_name(IrCodec *codec, const char **string)
{
    move_string(codec, string);
    require(codec, *string != NULL);
}

static void move_location(IrCodec *codec, Location *location)
{
    move_string_among(codec, &codec->files, &location->file);
    MOVE_U32(codec, location->line);
    MOVE_U32(codec, location->column);
    MOVE_U32(codec, location->offset);
    MOVE_U32(codec, location->length);
}

// Interns a type whose target is interned already.
static const IrType *pooled_type(IrPool *pool, const IrType *type)
{
    const int64_t key[] = {type->kind,
                           type->size,
                           type->is_unsigned,
                           type->is_const,
                           type->is_reference,
                           type->data,
                           (int64_t)(intptr_t)type->target};
    return table_value_or(&pool->types, key, sizeof key, type, sizeof *type);
}

static const IrType *pooled_deeply(IrPool *pool, const IrType *type, int depth)
{
    IrType copy = depth < MAX_DEPTH / 10 ? *type : ir_unknown_type;
    if (copy.target)
        copy.target = pooled_deeply(pool, copy.target, depth + 1);
    return pooled_type(pool, &copy);
}

static void move_type(IrCodec *codec, const IrType **slot)
{
    const void *object = codec->out && *slot ? pooled_deeply(codec->pool, *slot, 0) : NULL;
    if (is_new(codec, &codec->types, &object, &object, sizeof object)) {
        IrType type = object ? *(const IrType *)object : (IrType){0};
        require(codec, ++codec->depth <= 2 * MAX_DEPTH);
        MOVE_UP_TO(codec, type.kind, LAST_TYPE);
        move_integer(codec, &type.size);
        MOVE_FLAG(codec, type.is_unsigned);
        MOVE_FLAG(codec, type.is_const);
        MOVE_FLAG(codec, type.is_reference);
        MOVE_UP_TO(codec, type.data, DATA_TYPE_COUNT - 1);
        move_type(codec, &type.target);
        codec->depth--;
        require(codec, type.target || (type.kind != TYPE_POINTER && type.kind != TYPE_ARRAY));
        object = pooled_type(codec->pool, &type);
        remember(codec, &codec->types, object, &object, sizeof object);
    }
    *slot = object;
}

// When reading, copies the decoded object into the pool. When writing, returns the original.
static void *keep(IrCodec *codec, const void *original, const void *copy, size_t size)
{
    return codec->out ? (void *)original : arena_copy(codec->pool->arena, copy, size);
}

// Initialisers can name any global, so they come last in the unit.
static void move_variable(IrCodec *codec, IrVariable **slot)
{
    IrVariable variable = *slot ? **slot : (IrVariable){0};
    move_string(codec, &variable.name);
    move_type(codec, &variable.type);
    MOVE_UP_TO(codec, variable.storage, LAST_STORAGE);
    MOVE_UP_TO(codec, variable.space, LAST_SPACE);
    move_location(codec, &variable.location);
    MOVE_U32(codec, variable.scope_end);
    MOVE_U32(codec, variable.index);
    move_string(codec, &variable.key);
    MOVE_FLAG(codec, variable.is_defined);
    MOVE_FLAG(codec, variable.is_internal);
    MOVE_FLAG(codec, variable.is_library);
    require(codec, variable.type && (variable.storage != STORAGE_GLOBAL || variable.key));
    *slot = keep(codec, *slot, &variable, sizeof variable);
}

static void move_global(IrCodec *codec, IrVariable **slot)
{
    const void *object = *slot;
    if (is_new(codec, &codec->globals, &object, &object, sizeof object)) {
        move_variable(codec, slot);
        object = *slot;
        remember(codec, &codec->globals, object, &object, sizeof object);
    }
    *slot = (IrVariable *)object;
    require(codec, *slot && (*slot)->storage == STORAGE_GLOBAL);
}

static bool is_local_of(const IrFunction *function, const IrVariable *variable)
{
    return variable->index < function->variables.count &&
           function->variables.items[variable->index] == variable;
}

static void move_variable_use(IrCodec *codec, const IrVariable **slot)
{
    IrVariable *variable = (IrVariable *)*slot;
    size_t local = variable && variable->storage != STORAGE_GLOBAL ? variable->index + 1 : 0;
    MOVE_UP_TO(codec, local, codec->function->variables.count);
    if (local)
        variable = codec->function->variables.items[local - 1];
    else
        move_global(codec, &variable);
    *slot = variable;
}

static void move_expr(IrCodec *codec, const IrExpr **slot);

static void move_operand(IrCodec *codec, const IrExpr **slot)
{
    move_expr(codec, slot);
    require(codec, *slot != NULL);
}

static void move_extents(IrCodec *codec, const IrExprList **slot)
{
    IrExprList extents = *slot ? **slot : (IrExprList){0};
    MOVE_LIST(codec, extents, move_operand);
    *slot = keep(codec, *slot, &extents, sizeof extents);
}

static void move_expr_fields(IrCodec *codec, IrExpr *expr)
{
    MOVE_UP_TO(codec, expr->kind, LAST_EXPR);
    move_type(codec, &expr->type);
    require(codec, expr->type != NULL);
    switch (expr->kind) {
    case IR_UNKNOWN:
    case IR_STRING:
        move_string(codec, &expr->name);
        break;
    case IR_INTEGER:
        move_integer(codec, &expr->integer);
        move_string(codec, &expr->name);
        break;
    case IR_REAL:
        move_real(codec, &expr->real);
        move_real(codec, &expr->imaginary);
        move_string(codec, &expr->name);
        break;
    case IR_ADDRESS:
        move_variable_use(codec, &expr->variable);
        break;
    case IR_FUNCTION:
        move_string(codec, &expr->name);
        move_string(codec, &expr->key);
        break;
    case IR_CATCHES:
        move_name(codec, &expr->name);
        break;
    case IR_CAST:
        move_operand(codec, &expr->a);
        move_string(codec, &expr->name);
        move_integer(codec, &expr->integer);
        break;
    case IR_FIELD:
        move_operand(codec, &expr->a);
        move_name(codec, &expr->name);
        break;
    case IR_INDEX:
        move_operand(codec, &expr->a);
        move_operand(codec, &expr->b);
        move_operand(codec, &expr->c);
        break;
    case IR_SHAPED:
        move_operand(codec, &expr->a);
        move_extents(codec, &expr->extents);
        MOVE_UP_TO(codec, expr->space, LAST_SPACE);
        move_string(codec, &expr->name);
        break;
    default:
        move_operand(codec, &expr->a);
        if (expr->kind >= IR_ADD)
            move_operand(codec, &expr->b);
    }
}

static bool can_be_written(const IrCodec *codec, const IrExpr *expr)
{
    return codec->depth < MAX_DEPTH &&
           (expr->kind != IR_ADDRESS || expr->variable->storage == STORAGE_GLOBAL ||
            is_local_of(codec->function, expr->variable));
}

// Interns an expression. Most expressions repeat another, and they make up most of a unit's size.
static const IrExpr *shared_expr(IrCodec *codec, const IrExpr *expr)
{
    _Static_assert(sizeof *expr == 8 * sizeof(uint64_t), "an expression has no padding");
    IrExpr *shared = table_find(&codec->equal_exprs, expr, sizeof *expr);
    if (!shared) {
        shared = arena_copy(codec->pool->arena, expr, sizeof *expr);
        table_insert_in_place(&codec->equal_exprs, shared, sizeof *shared, shared);
    }
    return shared;
}

static void move_expr(IrCodec *codec, const IrExpr **slot)
{
    const void *object = *slot;
    if (is_new(codec, &codec->exprs, &object, &object, sizeof object)) {
        IrExpr expr = *slot ? **slot : (IrExpr){0};
        if (*slot && !can_be_written(codec, &expr))
            expr = (IrExpr){.kind = IR_UNKNOWN, .type = expr.type};
        require(codec, codec->depth++ <= MAX_DEPTH);
        move_expr_fields(codec, &expr);
        codec->depth--;
        object = codec->out ? object : shared_expr(codec, &expr);
        remember(codec, &codec->exprs, object, &object, sizeof object);
    }
    *slot = object;
}

static void move_argument(IrCodec *codec, IrArgument *argument)
{
    move_operand(codec, &argument->value);
    move_string(codec, &argument->text);
    move_location(codec, &argument->location);
    MOVE_FLAG(codec, argument->is_editable);
    MOVE_FLAG(codec, argument->is_read_only);
}

static void move_remark(IrCodec *codec, IrRemark *remark)
{
    move_name(codec, &remark->text);
    move_location(codec, &remark->location);
    MOVE_U32(codec, remark->first_line);
}

static void move_optional_remark(IrCodec *codec, const IrRemark **slot)
{
    IrRemark remark = *slot ? **slot : (IrRemark){0};
    if (!bounded(codec, *slot != NULL, 1))
        return;
    move_remark(codec, &remark);
    *slot = keep(codec, *slot, &remark, sizeof remark);
}

static void move_call(IrCodec *codec, const IrCall **slot)
{
    IrCall call = *slot ? **slot : (IrCall){0};
    move_string(codec, &call.name);
    move_string(codec, &call.key);
    move_expr(codec, &call.pointer);
    MOVE_LIST(codec, call.arguments, move_argument);
    move_expr(codec, &call.result);
    move_expr(codec, &call.stream);
    move_expr(codec, &call.grid);
    move_expr(codec, &call.block);
    move_optional_remark(codec, &call.annotation);
    move_optional_remark(codec, &call.host_twin);
    MOVE_FLAG(codec, call.is_library);
    MOVE_FLAG(codec, call.is_third_party);
    MOVE_FLAG(codec, call.is_virtual);
    MOVE_FLAG(codec, call.is_launch);
    MOVE_FLAG(codec, call.is_repeated);
    MOVE_FLAG(codec, call.is_on_device);
    MOVE_FLAG(codec, call.never_returns);
    MOVE_FLAG(codec, call.may_throw);
    MOVE_FLAG(codec, call.may_be_cublas);
    MOVE_FLAG(codec, call.is_on_guessed_type);
    MOVE_FLAG(codec, call.is_guessed);
    MOVE_FLAG(codec, call.drops_result);
    MOVE_FLAG(codec, call.sets_pointer_mode);
    MOVE_FLAG(codec, call.takes_host_arrays);
    require(codec, call.name || call.pointer);
    *slot = keep(codec, *slot, &call, sizeof call);
}

static bool has_its_operands(const IrInstruction *instruction)
{
    switch (instruction->kind) {
    case IR_CALL:
    case IR_HAVOC:
    case IR_ENTER_DEVICE:
    case IR_LEAVE_DEVICE:
        return true;
    case IR_STORE:
    case IR_COPY:
        return instruction->address && instruction->value;
    default:
        return instruction->address ||
               (instruction->kind == IR_MAP && instruction->map == MAP_UNKNOWN);
    }
}

static void move_instruction(IrCodec *codec, IrInstruction *instruction)
{
    MOVE_UP_TO(codec, instruction->kind, LAST_INSTRUCTION);
    move_location(codec, &instruction->location);
    move_expr(codec, &instruction->address);
    move_expr(codec, &instruction->value);
    move_expr(codec, &instruction->size);
    move_type(codec, &instruction->type);
    MOVE_UP_TO(codec, instruction->space, LAST_SPACE);
    MOVE_UP_TO(codec, instruction->map, LAST_MAP);
    MOVE_UP_TO(codec, instruction->flags, MAP_ALL_FLAGS);
    move_expr(codec, &instruction->condition);
    MOVE_UP_TO(codec, instruction->gap, GAP_KIND_COUNT - 1);
    MOVE_UP_TO(codec, instruction->effects, MAY_DO_ANYTHING);
    MOVE_FLAG(codec, instruction->is_narrow);
    move_string(codec, &instruction->unless_defined);
    move_string(codec, &instruction->text);
    if (instruction->kind == IR_CALL)
        move_call(codec, &instruction->call);
    require(codec, has_its_operands(instruction));
}

static void move_block(IrCodec *codec, IrBlock *block)
{
    MOVE_LIST(codec, block->instructions, move_instruction);
    MOVE_UP_TO(codec, block->exit, LAST_EXIT);
    move_expr(codec, &block->value);
    move_location(codec, &block->location);
    size_t last = codec->function->blocks.count - 1;
    MOVE_UP_TO(codec, block->unwind, last);
    if (block->exit == EXIT_THROW)
        move_string(codec, &block->thrown);
    if (block->exit == EXIT_JUMP || block->exit == EXIT_BRANCH)
        MOVE_UP_TO(codec, block->next, last);
    if (block->exit == EXIT_BRANCH) {
        MOVE_UP_TO(codec, block->other, last);
        require(codec, block->value != NULL);
    }
}

static void move_function(IrCodec *codec, IrFunction **slot)
{
    IrFunction function = *slot ? **slot : (IrFunction){0};
    codec->function = &function;
    codec->exprs.numbers = (Table){0}; // expressions refer to locals, so start afresh
    codec->exprs.objects.count = 0;
    move_string(codec, &function.name);
    move_string(codec, &function.key);
    move_location(codec, &function.location);
    MOVE_LIST(codec, function.variables, move_variable);
    for (size_t i = 0; i < function.variables.count && !codec->failed; i++) {
        const IrVariable *variable = function.variables.items[i];
        require(codec, variable->index == i && variable->storage != STORAGE_GLOBAL);
    }
    MOVE_UP_TO(codec, function.parameter_count, function.variables.count);
    MOVE_LIST(codec, function.blocks, move_block);
    MOVE_LIST(codec, function.overrides, move_name);
    move_string(codec, &function.constructor);
    MOVE_LIST(codec, function.private_fields, move_name);
    MOVE_LIST(codec, function.methods, move_name);
    MOVE_FLAG(codec, function.is_main);
    MOVE_FLAG(codec, function.is_weak);
    MOVE_FLAG(codec, function.runs_at_start);
    MOVE_FLAG(codec, function.has_handlers);
    MOVE_FLAG(codec, function.is_device_only);
    MOVE_FLAG(codec, function.is_damaged);
    MOVE_FLAG(codec, function.is_pattern);
    require(codec, function.blocks.count > 0);
    codec->function = NULL;
    *slot = keep(codec, *slot, &function, sizeof function);
}

static void move_linked_function(IrCodec *codec, IrFunction **slot)
{
    move_function(codec, slot);
    require(codec, (*slot)->name && (*slot)->key);
}

static void move_initialisers(IrCodec *codec)
{
    for (size_t i = 0; i < codec->globals.objects.count && !codec->failed; i++) {
        IrVariable *global = (IrVariable *)codec->globals.objects.items[i];
        IrFunction *initialiser = (IrFunction *)global->initialiser;
        if (bounded(codec, initialiser != NULL, 1))
            move_function(codec, &initialiser);
        if (!codec->out)
            global->initialiser = initialiser;
    }
}

static void move_unread_call(IrCodec *codec, IrUnreadCall *call)
{
    move_location(codec, &call->location);
    move_name(codec, &call->name);
    move_name(codec, &call->reason);
    require(codec, call->location.file != NULL);
}

static void move_unit(IrCodec *codec, IrUnit **slot)
{
    IrUnit unit = *slot ? **slot : (IrUnit){0};
    move_string_among(codec, &codec->files, &unit.path);
    require(codec, unit.path != NULL);
    MOVE_LIST(codec, unit.globals, move_global);
    MOVE_LIST(codec, unit.functions, move_linked_function);
    move_initialisers(codec);
    MOVE_LIST(codec, unit.unread_calls, move_unread_call);
    MOVE_LIST(codec, unit.faulty_annotations, move_remark);
    MOVE_LIST(codec, unit.missing_headers, move_name);
    MOVE_LIST(codec, unit.assumed_macros, move_name);
    MOVE_LIST(codec, unit.exported, move_name);
    MOVE_LIST(codec, unit.guessed_assertions, move_name);
    MOVE_LIST(codec, unit.ambiguous_fields, move_name);
    MOVE_U32(codec, unit.skipped_statements);
    MOVE_FLAG(codec, unit.is_fortran);
    MOVE_FLAG(codec, unit.keeps_locals);
    MOVE_FLAG(codec, unit.names_device_memory);
    codec->end_of_code = codec->in.next;
    MOVE_LIST(codec, unit.undefined_macros, move_name);
    MOVE_LIST(codec, unit.other_configurations, move_name);
    *slot = keep(codec, *slot, &unit, sizeof unit);
}

static void move_lowered(IrCodec *codec, Lowered *lowered)
{
    require(codec, number(codec, FORMAT_VERSION) == FORMAT_VERSION);
    move_string(codec, &lowered->error);
    MOVE_LIST(codec, lowered->files_read, move_name);
    MOVE_LIST(codec, lowered->paths_consulted, move_name);
    if (bounded(codec, lowered->unit != NULL, 1))
        move_unit(codec, &lowered->unit);
}

IrPool ir_pool(Arena *arena)
{
    return (IrPool){.arena = arena, .strings = {.arena = arena}, .types = {.arena = arena}};
}

void ir_encode(Text *out, const Lowered *lowered)
{
    IrPool pool = ir_pool(arena_create());
    IrCodec codec = {.scratch = pool.arena, .out = out, .pool = &pool};
    Lowered copy = *lowered;
    move_lowered(&codec, &copy);
    arena_destroy(codec.scratch);
}

void ir_encode_global(Text *out, const IrVariable *global)
{
    IrPool pool = ir_pool(arena_create());
    IrCodec codec = {.scratch = pool.arena, .out = out, .pool = &pool};
    IrVariable *variable = (IrVariable *)global;
    IrFunction *initialiser = (IrFunction *)global->initialiser;
    move_global(&codec, &variable);
    if (initialiser)
        move_function(&codec, &initialiser);
    arena_destroy(codec.scratch);
}

bool ir_decode(IrPool *pool, Bytes *input, Lowered *lowered)
{
    IrCodec codec = {.scratch = arena_create(), .in = *input, .pool = pool};
    codec.equal_exprs.arena = codec.scratch;
    *lowered = (Lowered){0};
    move_lowered(&codec, lowered);
    arena_destroy(codec.scratch);
    lowered->code_size = codec.end_of_code ? (size_t)(codec.end_of_code - input->next) : 0;
    *input = codec.in;
    if (codec.failed)
        *lowered = (Lowered){0};
    return !codec.failed;
}
