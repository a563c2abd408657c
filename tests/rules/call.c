#include "tests/rules/call.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

static ParamIndex param_index(const Numbers *call, const char *name)
{
    ParamIndex index = routine_param_named(call->routine, name);
    cr_assert_neq(index, NO_PARAM, "%s has no %s", call->routine->symbol, name);
    return index;
}

void set_argument(Numbers *call, const char *name, int64_t value)
{
    call->values[param_index(call, name)] = value;
}

Numbers call_of(const char *symbol, const char *arguments)
{
    Numbers call = {.routine = routine_by_symbol(symbol)};
    cr_assert_not_null(call.routine, "there is no %s", symbol);
    for (ParamIndex i = call.routine->arity; i < call.routine->param_count; i++)
        call.values[i] = call.routine->params[i].attribute->initial;

    char name[64], text[64];
    for (int used; sscanf(arguments, " %63[^=]=%63s%n", name, text, &used) == 2;
         arguments += used) {
        char *end;
        int64_t value = strtoll(text, &end, 10);
        if (*text == '?')
            value = UNKNOWN_NUMBER;
        else if (*end)
            cr_assert(constant_named(text, &value), "there is no %s", text);
        set_argument(&call, name, value);
    }
    return call;
}

const Operand *operand_named(const Numbers *call, const char *name)
{
    const Operand *operand = routine_operand(call->routine, param_index(call, name));
    cr_assert_not_null(operand);
    return operand;
}

const char *refused_for(const char *symbol, const char *arguments)
{
    Numbers call = call_of(symbol, arguments);
    Refusal refusal = call_refusal(&call);
    return refusal.is_refused ? call.routine->params[refusal.culprit].name : "nothing";
}
