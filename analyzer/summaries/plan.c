#include "analyzer/summaries/plan.h"

#include "common/text.h"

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

static const FunctionPlan *first_instance(Table *instances, FunctionPlan *plan)
{
    const IrFunction *ir = plan->function->ir;
    if (plan->has_root || plan->function->calls_cublas || !ir->location.file)
        return NULL;
    // One macro may define several functions at one place.
    const char *key = string_format(instances->arena, "%s:%u:%s", ir->location.file,
                                    ir->location.offset, ir->name);
    const FunctionPlan *first = table_get(instances, key);
    if (!first)
        table_put(instances, key, plan);
    return first;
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
    Table copies = {.arena = arena}, instances = {.arena = arena};
    mark_called_functions(arena, program, plans);
    list_each (Function *const, each, &program->functions) {
        Function *function = *each;
        FunctionPlan *plan = &plans[function->order];
        plan->function = function;
        plan->waves =
            waves_before(plans, &function->callees, waves_before(plans, &function->named, 0));
        if (!(function->reaches_cublas || function->calls_cublas) ||
            is_left_to_callers(plans, plan))
            continue;
        plan->original = first_copy(&copies, plan);
        plan->original->is_called |= plan->has_root;
        plan->first_instance = plan->original == plan ? first_instance(&instances, plan) : NULL;
        const FunctionPlan *earlier = plan->first_instance ? plan->first_instance : plan->original;
        if (earlier->waves > plan->waves)
            plan->waves = earlier->waves;
        plan->waves += plan->original == plan;
    }
    return plans;
}
