#include "runtime_probe/preload/generator/fast_checks.h"

#include "common/text.h"
#include "rules/generator/expression.h"
#include "rules/libraries.h"
#include "rules/tables.h"

#include <inttypes.h>

enum { CUDA_TYPES = 64 }; // cudaDataType stays well below this

void write_fast_check_helpers(FILE *out)
{
    fputs("\nstatic const struct { uint8_t type, size; } cuda_types[] = {", out);
    for (int value = 0; value < CUDA_TYPES; value++) {
        DataType type = data_type_from_cuda(value);
        fprintf(out, "{%d, %d}, ", type, (int)data_type_size(type));
    }
    fprintf(out,
            "};\n#define OF_TYPE(value, field) ((uint64_t)(value) < %d ? cuda_types[value].field : "
            "0)\n",
            CUDA_TYPES);
}

static const char *expression(Arena *arena, const Term *term)
{
    return term_expression(arena, term, false);
}

static const char *value_of(Arena *arena, ParamIndex index)
{
    return string_format(arena, "values[%d]", index);
}

// A field of `cuda_types`, for the type that operand_type would give.
static const char *of_type(Arena *arena, const Routine *routine, const Operand *operand,
                           const char *field)
{
    const char *value = value_of(arena, operand->type_param);
    if (routine->params[operand->type_param].role == ROLE_COMPUTE_TYPE)
        value = "scale_type";
    else if (operand->default_type)
        value = string_format(arena, "%s == -1 ? %s : %s", value,
                              expression(arena, operand->default_type), value);
    return string_format(arena, "OF_TYPE(%s, %s)", value, field);
}

// As operand_element_size.
static const char *element_size(Arena *arena, const Routine *routine, const Operand *operand)
{
    if (operand->type_param == NO_PARAM)
        return string_format(arena, "%d", operand->type ? (int)data_type_size(operand->type) : 1);
    return routine->params[operand->type_param].role == ROLE_ELEMENT_SIZE
               ? value_of(arena, operand->type_param)
               : of_type(arena, routine, operand, "size");
}

static bool is_untyped_scalar(const Operand *operand)
{
    return operand->form == FORM_SCALAR && operand->type_param != NO_PARAM;
}

static const char *twins(Arena *arena, const Routine *routine, const Operand *operand)
{
    Text mask = {.arena = arena};
    text_add(&mask, "0");
    for (int i = 0; i < routine->in_place_count; i++) {
        const InPlace *pair = &routine->in_place[i];
        if (pair->output != operand->pointer && pair->input != operand->pointer)
            continue;
        const Operand *other =
            routine_operand(routine, pair->output == operand->pointer ? pair->input : pair->output);
        if (other < operand)
            text_printf(&mask, " | (values[%d] == values[%d] && %s) << %td", pair->output,
                        pair->input, pair->condition ? expression(arena, pair->condition) : "1",
                        other - routine->operands);
    }
    return text_string(&mask);
}

static const char *expression_or(Arena *arena, const Term *term, const char *if_absent)
{
    return term ? expression(arena, term) : if_absent;
}

static const char *sample(Arena *arena, const Routine *routine, const Operand *operand,
                          const char *place)
{
    return string_format(
        arena,
        "&(FastOperand){{%s, %s, %s, %s, %s, %s}, values[%d], %s, %td, %d, %s, %s, %d, %d, %s}",
        element_size(arena, routine, operand), expression(arena, operand->rows),
        expression(arena, operand->columns), expression(arena, operand->pitch),
        expression_or(arena, operand->count, "1"),
        operand->stride == NO_PARAM ? "0" : value_of(arena, operand->stride), operand->pointer,
        twins(arena, routine, operand), operand - routine->operands, operand->form, place,
        is_untyped_scalar(operand) ? of_type(arena, routine, operand, "type") : "0",
        operand->access != ACCESS_READ, operand->may_be_null,
        expression_or(arena, operand->is_undescribed, "0"));
}

static void add_operand(Text *body, const Routine *routine, const Operand *operand)
{
    Arena *arena = body->arena;
    const char *place = operand->place == PLACE_BY_POINTER_MODE
                            ? string_format(arena, "(%s ? PLACE_DEVICE : PLACE_HOST)",
                                            expression(arena, operand->is_on_device))
                            : string_format(arena, "%d", operand->place);
    if (operand->alignment)
        text_printf(body, "    if (RARELY(values[%d] & (%s - 1)))\n        return false;\n",
                    operand->pointer, expression(arena, operand->alignment));
    text_printf(body, "    if (RARELY(%s && ", expression_or(arena, operand->is_present, "1"));
    if (operand->form == FORM_SCALAR && !is_untyped_scalar(operand))
        text_printf(body, "!(%s == PLACE_HOST && fast_path_is_on_host(values[%d], %s, %s)) && ",
                    place, operand->pointer, expression(arena, operand->rows),
                    element_size(arena, routine, operand));
    text_printf(body, "(%s || !fast_path_%s(path, %s))))\n        return false;\n",
                expression_or(arena, operand->is_indirect, "0"),
                is_untyped_scalar(operand) ? "untyped_scalar" : "operand",
                sample(arena, routine, operand, place));
}

// The key starts from 1, so that it never equals the 0 of a new site.
static void add_types(Text *body, const Routine *routine)
{
    text_add(body, "    uint64_t key = 1, bits = 0;\n    int64_t scale_type;\n");
    for (int i = 0; i < routine->types->column_count; i++) {
        const char *type = expression(body->arena, routine->types->columns[i]);
        text_printf(body, "    key = key << 8 | %s, bits |= %s;\n", type, type);
    }
    text_add(
        body,
        "    if (RARELY(bits > UINT8_MAX || !fast_path_types(path, key, &scale_type)))\n        "
        "return false;\n");
}

static bool always_takes_arrays(const Routine *routine)
{
    for (int i = 0; i < routine->operand_count; i++) {
        const Term *is_indirect = routine->operands[i].is_indirect;
        if (is_indirect && is_indirect->kind == TERM_CONSTANT && is_indirect->value)
            return true;
    }
    return routine_param(routine, ROLE_GROUP_COUNT) != NO_PARAM;
}

const char *fast_check_body(Arena *arena, const Routine *routine)
{
    // The size of a workspace takes a call of its query, and a solver is slow anyway.
    if (!routine->operand_count || always_takes_arrays(routine) ||
        routine->library != checked_libraries)
        return NULL;
    Text body = {.arena = arena};
    text_printf(&body, "    if (RARELY(%s))\n        return false;\n",
                expression_or(arena, routine->is_idle, "0"));
    for (int i = 0; i < routine->requirement_count; i++)
        text_printf(&body, "    if (RARELY(!%s))\n        return false;\n",
                    expression(arena, routine->requirements[i].holds));
    if (routine->types)
        add_types(&body, routine);
    for (int i = 0; i < routine->operand_count; i++)
        add_operand(&body, routine, &routine->operands[i]);
    text_add(&body, "    return true;\n");
    return text_string(&body);
}
