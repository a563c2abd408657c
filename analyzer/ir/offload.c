#include "analyzer/ir/offload.h"

#include "common/text.h"

#include <assert.h>
#include <string.h>

// Names and clauses.

// The words that begin each directive. The first row that matches counts, so `acc parallel loop` is
// read as `acc parallel`.
static const struct {
    const char *words[LONGEST_DIRECTIVE_NAME];
    OffloadConstruct construct;
} constructs[] = {
    {{"acc", "data host_data"}, OFFLOAD_DATA},
    {{"acc", "parallel kernels serial"}, OFFLOAD_COMPUTE},
    {{"acc", "enter", "data"}, OFFLOAD_ENTER},
    {{"acc", "exit", "data"}, OFFLOAD_EXIT},
    {{"acc", "update"}, OFFLOAD_UPDATE},
    {{"acc", "declare"}, OFFLOAD_DECLARE},
    {{"acc", "wait"}, OFFLOAD_WAIT},
    {{"acc", "set init shutdown"}, OFFLOAD_SETTING},
    {{"omp", "taskwait"}, OFFLOAD_WAIT},
    {{"omp", "target_data"}, OFFLOAD_DATA},
    {{"omp", "target", "data variant"}, OFFLOAD_DATA},
    {{"omp", "target", "enter", "data"}, OFFLOAD_ENTER},
    {{"omp", "target", "exit", "data"}, OFFLOAD_EXIT},
    {{"omp", "target", "update"}, OFFLOAD_UPDATE},
    {{"omp", "target"}, OFFLOAD_COMPUTE},
    {{"cuf", "kernel"}, OFFLOAD_COMPUTE},
};

// OpenACC's data clauses, and OpenMP's clauses and map types.
static const char *const map_words[] = {
    [MAP_CREATE] = "create pcreate present_or_create delete device_resident alloc release storage",
    [MAP_TO] = "copyin pcopyin present_or_copyin to",
    [MAP_FROM] = "copyout pcopyout present_or_copyout from",
    [MAP_TO_FROM] = "copy pcopy present_or_copy tofrom map",
    [MAP_PRESENT] = "present no_create link",
    [MAP_DEVICE] = "deviceptr is_device_ptr has_device_addr",
};

// These shape the loops and threads of a compute region, or are part of a construct's name.
static const char scheduling_words[] =
    "data loop do for simd teams distribute parallel dispatch gang worker vector seq auto "
    "independent collapse tile num_gangs num_workers vector_length num_teams num_threads "
    "thread_limit schedule dist_schedule order ordered bind proc_bind safelen simdlen aligned "
    "nontemporal private firstprivate lastprivate shared linear reduction in_reduction allocate "
    "uses_allocators default defaultmap default_async";

static OffloadDirective directive_of(OffloadConstruct construct, const char *const *words,
                                     int length)
{
    OffloadDirective directive = {.construct = construct,
                                  .is_openacc = string_equal(words[0], "acc")};
    if (directive.is_openacc && construct != OFFLOAD_ENTER && construct != OFFLOAD_EXIT)
        directive.flags = MAP_STRUCTURED;
    if (construct == OFFLOAD_WAIT) // `acc wait(1)` names a queue
        directive.wait = string_equal(words[length], "(") ? WAIT_SOME : WAIT_ALL;
    if (string_equal(words[length - 1], "shutdown"))
        directive.unfollowed = "shutdown";
    return directive;
}

int offload_read_name(const char *const words[LONGEST_DIRECTIVE_NAME], OffloadDirective *directive)
{
    for (size_t i = 0; i < LENGTH(constructs); i++) {
        const char *const *wanted = constructs[i].words;
        int length = 0;
        while (length < LONGEST_DIRECTIVE_NAME && wanted[length] && words[length] &&
               word_is_among(words[length], wanted[length]))
            length++;
        if (length == LONGEST_DIRECTIVE_NAME || !wanted[length]) {
            *directive = directive_of(constructs[i].construct, words, length);
            return length;
        }
    }
    return 0;
}

static bool find_map(const char *word, IrMapKind *map)
{
    for (size_t i = 0; i < LENGTH(map_words); i++)
        if (word_is_among(word, map_words[i])) {
            *map = (IrMapKind)i;
            return true;
        }
    return false;
}

static void add_modifier(OffloadDirective *directive, ClauseMeaning *clause, const char *word)
{
    if (word_is_among(word, "always"))
        clause->flags |= MAP_ALWAYS;
    else if (word_is_among(word, "zero"))
        clause->flags |= MAP_ZERO;
    else if (word_is_among(word, "present"))
        clause->flags |= MAP_REQUIRES_PRESENT;
    else if (word_is_among(word, "ompx_hold"))
        clause->flags |= MAP_STRUCTURED;
    else if (word_is_among(word, "close readonly"))
        return; // hints on where to put the copy
    else if (directive->is_openacc || !find_map(word, &clause->map))
        directive->unfollowed = word; // `mapper`, `iterator`, `capture`
    else if (word_is_among(word, "delete"))
        clause->flags |= MAP_FINALIZE;
}

static bool read_map_clause(const OffloadDirective *directive, const char *name, IrMapKind *map)
{
    if (directive->is_openacc && directive->construct == OFFLOAD_UPDATE &&
        word_is_among(name, "device self host")) {
        *map = word_is_among(name, "device") ? MAP_TO : MAP_FROM;
        return true;
    }
    if (word_is_among(name, "attach detach")) {
        *map = MAP_UNKNOWN;
        return true;
    }
    return find_map(name, map);
}

static void add_plain_clause(OffloadDirective *directive, const char *name, bool has_arguments)
{
    if (word_is_among(name, "async nowait")) {
        directive->is_async = true;
    } else if (word_is_among(name, "wait depend")) {
        directive->wait = has_arguments || directive->is_device_specific ? WAIT_SOME : WAIT_ALL;
    } else if (word_is_among(name, "finalize")) {
        directive->flags |= MAP_FINALIZE;
    } else if (word_is_among(name, "if_present")) {
        directive->flags |= MAP_IF_PRESENT;
    } else if (word_is_among(name, "device_type dtype")) {
        directive->is_device_specific = true;
    } else if (word_is_among(name, "device device_num self")) {
        directive->unfollowed = name;
    } else if (!word_is_among(name, scheduling_words)) {
        // A compute region undoes its own maps, so an unknown clause can only make it asynchronous.
        if (directive->construct == OFFLOAD_COMPUTE || directive->construct == OFFLOAD_WAIT)
            directive->is_async = true;
        else
            directive->unreadable = name;
    }
}

ClauseMeaning offload_add_clause(OffloadDirective *directive, const char *name,
                                 const StringList *modifiers, bool has_arguments)
{
    ClauseMeaning clause = {.role = CLAUSE_PLAIN};
    if (has_arguments && word_is_among(name, "if")) {
        clause.role = CLAUSE_CONDITION;
    } else if (has_arguments && word_is_among(name, "use_device use_device_ptr use_device_addr")) {
        clause.role = CLAUSE_USE_DEVICE;
    } else if (has_arguments && read_map_clause(directive, name, &clause.map)) {
        clause.role = CLAUSE_MAP;
        clause.flags = word_is_among(name, "no_create") ? MAP_IF_PRESENT : MAP_NO_FLAGS;
        list_each (const char *const, modifier, modifiers)
            add_modifier(directive, &clause, *modifier);
    } else {
        add_plain_clause(directive, name, has_arguments);
    }
    return clause;
}

// Instructions.

void offload_add_use_device(Arena *arena, OffloadLowering *lowering, IrInstruction operand,
                            bool is_resident)
{
    const OffloadDirective *directive = &lowering->directive;
    operand.map = is_resident ? MAP_RESIDENT : MAP_PRESENT;
    operand.flags |= MAP_TRANSLATED;
    if (is_resident || lowering->condition || directive->unfollowed || directive->unreadable ||
        directive->flags & MAP_IF_PRESENT)
        list_push(arena, &lowering->operands, operand);
}

// Saves a value in a temporary, so that a region's end unmaps what its start mapped even if the
// body changes the variables.
static const IrExpr *in_temporary(IrBuilder *builder, const IrExpr *value)
{
    return !value || value->kind == IR_UNKNOWN ? value : ir_snapshot(builder, value);
}

// `copyin(a) copyout(a)` on one directive means `copy(a)`.
static IrMapKind combined_map(const OffloadLowering *lowering, const IrInstruction *operand)
{
    static_assert(MAP_CREATE == 0 && (MAP_TO | MAP_FROM) == MAP_TO_FROM, "the kinds are bits");
    IrMapKind map = operand->map;
    list_each (const IrInstruction, other, &lowering->operands)
        if (operand->map <= MAP_TO_FROM && other->map <= MAP_TO_FROM && operand->text &&
            string_equal(other->text, operand->text) &&
            lowering->directive.construct != OFFLOAD_UPDATE)
            map |= other->map;
    return map;
}

static void emit_gap(IrBuilder *builder, const IrExpr *address, const char *clause)
{
    ir_emit(builder, (IrInstruction){
                         .kind = IR_MAP, .address = address, .map = MAP_UNKNOWN, .text = clause});
}

static void emit_operand(IrBuilder *builder, const OffloadLowering *lowering, IrInstruction operand,
                         IrInstructionKind kind)
{
    const OffloadDirective *directive = &lowering->directive;
    const char *unfollowed = directive->unreadable ? directive->unreadable : directive->unfollowed;
    if (operand.map == MAP_UNKNOWN || (unfollowed && operand.map != MAP_DEVICE))
        emit_gap(builder, operand.address,
                 unfollowed       ? unfollowed
                 : kind == IR_MAP ? "attach"
                                  : "detach");
    if (operand.map == MAP_UNKNOWN)
        return;
    operand.kind = kind;
    operand.flags |= directive->flags;
    operand.condition = directive->construct == OFFLOAD_EXIT ? NULL : lowering->condition;
    ir_emit(builder, operand);
    // A gap on host memory extends to the device's copy of it.
    bool moves_data = operand.flags & MAP_ZERO || kind == IR_UPDATE || operand.map == MAP_TO_FROM ||
                      operand.map == (kind == IR_MAP ? MAP_TO : MAP_FROM);
    if (directive->is_async && moves_data)
        ir_havoc(builder, operand.address, GAP_CLAUSE, MAY_RUN_ON,
                 directive->is_openacc ? "async" : "nowait");
}

static void emit_wait(IrBuilder *builder, const OffloadLowering *lowering)
{
    const OffloadDirective *directive = &lowering->directive;
    if (directive->wait == WAIT_ALL && !directive->is_async && !lowering->condition &&
        lowering->follows_async_work)
        ir_emit(builder,
                (IrInstruction){.kind = IR_CALL,
                                .call = arena_new(builder->arena, IrCall, .name = "acc_wait_all",
                                                  .is_library = true)});
    else if (directive->wait != WAIT_NONE) // a gap that reaches no memory, but may have waited
        ir_havoc(builder, &ir_null, GAP_CLAUSE, MAY_DO_NOTHING, "wait");
}

bool offload_is_region(const OffloadDirective *directive)
{
    return directive->construct == OFFLOAD_DATA || directive->construct == OFFLOAD_COMPUTE;
}

void offload_begin(IrBuilder *builder, OffloadLowering *lowering)
{
    const OffloadDirective *directive = &lowering->directive;
    // A conditional `exit data` becomes a branch. For the other directives the engine keeps the
    // condition with the mapping, which avoids splitting the path.
    uint32_t after = 0;
    lowering->condition = in_temporary(builder, lowering->condition);
    if (lowering->condition && directive->construct == OFFLOAD_EXIT) {
        uint32_t taken = ir_add_block(builder);
        after = ir_add_block(builder);
        ir_branch(builder, lowering->condition, taken, after);
        builder->block = taken;
    }
    emit_wait(builder, lowering);
    if (directive->unreadable || (directive->construct == OFFLOAD_SETTING &&
                                  (directive->unfollowed || directive->is_device_specific)))
        emit_gap(builder, NULL, directive->unreadable ? directive->unreadable : "device_num");
    builder->function->is_damaged |= directive->unreadable != NULL;
    list_each (IrInstruction, operand, &lowering->operands) {
        operand->map = combined_map(lowering, operand);
        if (offload_is_region(directive)) {
            operand->address = in_temporary(builder, operand->address);
            operand->size = in_temporary(builder, operand->size);
            operand->value = in_temporary(builder, operand->value);
        }
        emit_operand(builder, lowering, *operand,
                     directive->construct == OFFLOAD_EXIT     ? IR_UNMAP
                     : directive->construct == OFFLOAD_UPDATE ? IR_UPDATE
                                                              : IR_MAP);
    }
    if (after) {
        ir_jump(builder, after);
        builder->block = after;
    }
    lowering->first_block = builder->block;
    lowering->first_instruction =
        builder->function->blocks.items[builder->block].instructions.count;
    lowering->block_count = (uint32_t)builder->function->blocks.count;
}

typedef LIST(const IrVariable *) VariableList;

static void find_arrays(Arena *arena, const IrExpr *expression, VariableList *arrays)
{
    for (; expression; expression = expression->a) {
        find_arrays(arena, expression->b, arrays);
        const IrVariable *variable = expression->kind == IR_ADDRESS ? expression->variable : NULL;
        bool is_new =
            variable && variable->type->kind != TYPE_INTEGER && variable->type->kind != TYPE_REAL;
        list_each (const IrVariable *const, known, arrays)
            is_new &= *known != variable;
        if (is_new)
            list_push(arena, arrays, variable);
    }
}

// An asynchronous compute region goes on using every array that its code names, with or without a
// data clause. A function that it calls may use any.
static void emit_running_region(IrBuilder *builder, const OffloadLowering *lowering)
{
    const IrFunction *function = builder->function;
    const char *clause = lowering->directive.is_openacc ? "async" : "nowait";
    VariableList arrays = {0};
    bool calls_the_program = false;
    for (uint32_t i = lowering->first_block; i < function->blocks.count;
         i = i < lowering->block_count ? lowering->block_count : i + 1) {
        const IrBlock *block = &function->blocks.items[i];
        find_arrays(builder->arena, block->value, &arrays);
        for (size_t j = i == lowering->first_block ? lowering->first_instruction : 0;
             j < block->instructions.count; j++) {
            const IrInstruction *instruction = &block->instructions.items[j];
            find_arrays(builder->arena, instruction->address, &arrays);
            find_arrays(builder->arena, instruction->value, &arrays);
            if (!instruction->call)
                continue;
            calls_the_program |= !instruction->call->is_library;
            list_each (const IrArgument, argument, &instruction->call->arguments)
                find_arrays(builder->arena, argument->value, &arrays);
        }
    }
    if (calls_the_program)
        ir_havoc(builder, NULL, GAP_CLAUSE, MAY_RUN_ON, clause);
    for (size_t i = 0; i < arrays.count && !calls_the_program; i++)
        ir_havoc(builder, ir_address(builder->arena, arrays.items[i]), GAP_CLAUSE, MAY_RUN_ON,
                 clause);
}

void offload_end(IrBuilder *builder, const OffloadLowering *lowering)
{
    if (lowering->directive.construct == OFFLOAD_COMPUTE && lowering->directive.is_async)
        emit_running_region(builder, lowering);
    for (size_t i = lowering->operands.count; offload_is_region(&lowering->directive) && i-- > 0;)
        emit_operand(builder, lowering, lowering->operands.items[i], IR_UNMAP);
}

// Runtime routines.

const OffloadRoutine *offload_routine(const char *name)
{
    static const OffloadRoutine routines[] = {
        {"acc_copyin acc_pcopyin acc_present_or_copyin", IR_MAP, .map = MAP_TO},
        {"acc_create acc_pcreate acc_present_or_create", IR_MAP, .map = MAP_CREATE},
        {"acc_copyout", IR_UNMAP, .map = MAP_FROM},
        {"acc_copyout_finalize", IR_UNMAP, MAP_FROM, .flags = MAP_FINALIZE},
        {"acc_delete", IR_UNMAP, .map = MAP_CREATE},
        {"acc_delete_finalize", IR_UNMAP, MAP_CREATE, .flags = MAP_FINALIZE},
        {"acc_update_device acc_updatein", IR_UPDATE, .map = MAP_TO},
        {"acc_update_self acc_update_host acc_updateout", IR_UPDATE, .map = MAP_FROM},
        {"acc_map_data acc_unmap_data acc_attach acc_detach acc_detach_finalize "
         "omp_target_associate_ptr omp_target_disassociate_ptr",
         IR_MAP, .map = MAP_UNKNOWN},
        {"acc_set_device_num acc_set_device_type acc_shutdown acc_shutdown_device "
         "omp_set_default_device",
         IR_MAP, MAP_UNKNOWN, .has_no_operand = true},
    };
    if (!word_is_among(name, "acc_* omp_*"))
        return NULL;
    size_t length = strlen(name) - (string_ends_with(name, "_async") ? strlen("_async") : 0);
    for (size_t i = 0; i < LENGTH(routines); i++)
        if (slice_is_among(name, length, routines[i].names))
            return &routines[i];
    return NULL;
}
