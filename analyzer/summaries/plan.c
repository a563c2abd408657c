#include "analyzer/summaries/plan.h"

#include "common/text.h"

#include <string.h>
#include <sys/param.h>

// Whether the function only passes its parameters on. It need not be an entry, since it adds
// nothing to its callee's result and its callers inline it.
static bool only_forwards(const FunctionPlan *plan)
{
    const Function *function = plan->function;
    size_t calls = 0;
    list_each (const IrBlock, block, &function->ir->blocks)
        list_each (const IrInstruction, instruction, &block->instructions) {
            if (block->exit == EXIT_BRANCH ||
                (instruction->kind != IR_CALL && instruction->kind != IR_DECLARE))
                return false;
            if (!instruction->call)
                continue;
            calls++;
            list_each (const IrArgument, argument, &instruction->call->arguments)
                if (argument->value->kind != IR_LOAD || argument->value->a->kind != IR_ADDRESS)
                    return false;
        }
    return calls == 1 && function->callees.count == 1 && plan->has_root;
}

// Running every wrapper of a chain as an entry takes quadratic time. So above 12 links, only the
// small wrappers at heights 16, 32, 64... are entries. A fault in another is found from further up.
static bool is_passed_over(const FunctionPlan *plans, FunctionPlan *plan)
{
    const Function *function = plan->function;
    enum { SMALL = 24, ALL_ARE_RUN = 12 };
    size_t size = 0, routes = 0, below = 0;
    list_each (const IrBlock, block, &function->ir->blocks)
        size += block->instructions.count;
    list_each (Function *const, callee, &function->callees)
        if ((*callee)->reaches_cublas) {
            routes++;
            below = plans[(*callee)->order].links;
        }
    if (size > SMALL || routes != 1 || !plan->has_root)
        return false;
    plan->links = below + 1;
    return below > ALL_ARE_RUN && (below & plan->links) != 0; // except at powers of two
}

static bool is_left_to_callers(const FunctionPlan *plans, FunctionPlan *plan)
{
    const Function *function = plan->function;
    bool is_passed = is_passed_over(plans, plan);
    plan->is_run_alone = is_passed && function->calls_cublas;
    return !function->calls_cublas && (is_passed || only_forwards(plan));
}

// Sets `has_root` on each function that another reaches. In a cycle with no outside caller, one
// function becomes the root.
static void mark_called_functions(Arena *arena, const Program *program, FunctionPlan *plans)
{
    FunctionList pending = {0};
    for (size_t i = program->functions.count; i-- > 0;) {
        Function *root = program->functions.items[i];
        if (!plans[root->order].has_root)
            list_push(arena, &pending, root);
        while (pending.count) {
            const Function *caller = pending.items[--pending.count];
            const FunctionList *lists[] = {&caller->callees, &caller->named};
            for (size_t j = 0; j < LENGTH(lists); j++)
                list_each (Function *const, callee, lists[j])
                    if (!plans[(*callee)->order].has_root && *callee != root) {
                        plans[(*callee)->order].has_root = true;
                        list_push(arena, &pending, *callee);
                    }
        }
    }
}

static FunctionPlan *first_copy(Table *copies, FunctionPlan *plan)
{
    const IrFunction *ir = plan->function->ir;
    const char *key = string_format(copies->arena, "%s:%u:%s:%zu", ir->location.file,
                                    ir->location.offset, ir->key, plan->function->cost);
    if (!table_get(copies, key))
        table_put(copies, key, plan);
    return table_get(copies, key);
}

// Gives those that had the key before this plan, which then waits for them.
static Precedents follow(Table *all, const char *key, FunctionPlan *plan)
{
    Precedents *known = table_value_or(all, key, strlen(key), &(Precedents){0}, sizeof *known);
    Precedents earlier = *known;
    const FunctionPlan *last = earlier.second ? earlier.second : earlier.first;
    if (last)
        plan->waves = MAX(plan->waves, MAX(earlier.first->waves, last->waves));
    if (!earlier.second)
        *(earlier.first ? &known->second : &known->first) = plan;
    return earlier;
}

// Names the callees that lead to cuBLAS. Only its place tells one lambda from another.
static const char *routes_of(Arena *arena, const Function *function)
{
    Text text = {.arena = arena};
    list_each (Function *const, callee, &function->callees) {
        const IrFunction *ir = (*callee)->ir;
        if ((*callee)->reaches_cublas || (*callee)->names_cublas)
            text_printf(&text, " %s:%u", ir->name,
                        string_equal(ir->name, "lambda") ? ir->location.offset : 0);
    }
    return text_string(&text);
}

static void find_precedents(Table *all, FunctionPlan *plan)
{
    enum { FAR = 3 }; // a nearer function may well work out the arguments of a call itself
    const IrFunction *ir = plan->function->ir;
    if (!plan->distance || !ir->location.file || ir->is_main)
        return;
    const char *routes = routes_of(all->arena, plan->function);
    // One macro may define several functions at one place.
    plan->instances = follow(all,
                             string_format(all->arena, "%s:%u:%s%s", ir->location.file,
                                           ir->location.offset, ir->name, routes),
                             plan);
    if (!plan->has_root && plan->distance >= FAR && *routes && !plan->instances.first)
        plan->siblings = follow(all, routes, plan);
}

static bool were_fruitless(Precedents precedents)
{
    return precedents.second && precedents.first->is_fruitless && precedents.second->is_fruitless;
}

const FunctionPlan *plan_fruitless_precedent(const FunctionPlan *plan)
{
    const FunctionPlan *first = plan->instances.first;
    if (were_fruitless(plan->instances) || (!plan->is_called && first && first->is_fruitless))
        return first;
    return !plan->is_called && were_fruitless(plan->siblings) ? plan->siblings.first : NULL;
}

// A search outwards from the calls. A function that it does not come to keeps SIZE_MAX.
static void measure_distances(Arena *arena, const Program *program, FunctionPlan *plans)
{
    LIST(FunctionPlan *) queue = {0};
    for (size_t i = 0; i < program->functions.count; i++)
        plans[i] = (FunctionPlan){program->functions.items[i], .distance = SIZE_MAX};
    list_each (const CallSite, call, &program->cublas_calls)
        if (call->routine->operand_count) {
            plans[call->function->order].distance = 0;
            list_push(arena, &queue, &plans[call->function->order]);
        }
    for (size_t i = 0; i < queue.count; i++) {
        const FunctionPlan *near = queue.items[i];
        list_each (Function *const, caller, &near->function->callers) {
            FunctionPlan *plan = &plans[(*caller)->order];
            if (plan->distance != SIZE_MAX)
                continue;
            plan->distance = near->distance + 1;
            list_push(arena, &queue, plan);
        }
    }
}

static size_t waves_before(const FunctionPlan *plans, const FunctionList *functions, size_t waves)
{
    list_each (Function *const, function, functions)
        waves = plans[(*function)->order].waves > waves ? plans[(*function)->order].waves : waves;
    return waves;
}

FunctionPlan *plan_functions(Arena *arena, const Program *program)
{
    FunctionPlan *plans = arena_array(arena, FunctionPlan, program->functions.count);
    Table copies = {.arena = arena}, precedents = {.arena = arena};
    measure_distances(arena, program, plans);
    mark_called_functions(arena, program, plans);
    list_each (Function *const, each, &program->functions) {
        Function *function = *each;
        FunctionPlan *plan = &plans[function->order];
        plan->waves =
            waves_before(plans, &function->callees, waves_before(plans, &function->named, 0));
        if (!(function->reaches_cublas || function->calls_cublas) ||
            is_left_to_callers(plans, plan))
            continue;
        plan->original = first_copy(&copies, plan);
        plan->original->is_called |= plan->has_root;
        if (plan->original == plan)
            find_precedents(&precedents, plan);
        plan->waves = MAX(plan->waves, plan->original->waves);
        plan->waves += plan->original == plan;
    }
    return plans;
}
