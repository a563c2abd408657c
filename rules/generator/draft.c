#include "rules/generator/draft.h"

bool has_trait(const Draft *draft, const char *trait)
{
    return strings_contain(&draft->traits, trait);
}

bool is_wide(const Draft *draft)
{
    return has_trait(draft, "64") || has_trait(draft, "generic");
}

const char *integer_type(const Draft *draft)
{
    if (draft->routine.api == API_XT)
        return "size_t";
    return is_wide(draft) ? "int64_t" : "int";
}

const char *take_key(TokenLine *line)
{
    const char *name = take(line);
    return take_if(line, ".") ? string_format(arena, "%s.%s", name, take(line)) : name;
}

ParamIndex find_param(const Draft *draft, const TokenLine *line, const char *key)
{
    for (ParamIndex i = 0; i < draft->param_count; i++)
        if (string_equal(draft->keys[i], key))
            return i;
    if (!draft->is_first_pass)
        fail(line, "%s has no parameter `%s`", draft->routine.symbol, key);
    return 0;
}

Operand *operand_at(const Draft *draft, ParamIndex pointer)
{
    list_each (Operand, operand, &draft->operands)
        if (operand->pointer == pointer)
            return operand;
    return NULL;
}

ParamIndex take_param(const Draft *draft, TokenLine *line)
{
    return find_param(draft, line, take_key(line));
}

ParamIndex declare(Draft *draft, const TokenLine *line, const char *key, const char *c_type,
                   Role role)
{
    if (!draft->is_first_pass)
        return find_param(draft, line, key);
    for (ParamIndex i = 0; i < draft->param_count; i++)
        if (string_equal(draft->keys[i], key))
            fail(line, "%s has two parameters `%s`", draft->routine.symbol, key);
    if (draft->param_count == MAX_PARAMS)
        fail(line, "%s has more than %d parameters", draft->routine.symbol, MAX_PARAMS);
    ParamIndex index = draft->param_count++;
    draft->keys[index] = key;
    draft->params[index] = param_named(key, c_type, role, index);
    return index;
}

ParamIndex declare_per_group(Draft *draft, const TokenLine *line, const char *key,
                             const char *c_type, Role role)
{
    ParamIndex index = declare(draft, line, key, c_type, role);
    if (has_trait(draft, "grouped")) {
        Param *param = &draft->params[index];
        param->per_group = true;
        param->c_type = string_format(arena, "const %s*", c_type);
        if (role != ROLE_BATCH_COUNT)
            param->name = string_format(arena, "%s_array", key);
    }
    return index;
}

// A bad argument is reported at the routine. At its workspace query it only prevents a proof.
void require(Draft *draft, ParamIndex culprit, const Term *holds, const char *expectation)
{
    if (!has_trait(draft, "query"))
        list_push(arena, &draft->requirements,
                  (Requirement){holds, culprit, RULE_INVALID_ARGUMENT, respelled(expectation)});
    else if (!draft->is_first_pass)
        list_push(
            arena, &draft->limits,
            (ContractLimit){holds, string_format(arena, "a query whose %s the routine refuses",
                                                 draft->keys[culprit])});
}
