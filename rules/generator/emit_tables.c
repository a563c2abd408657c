// Writes the model as constant C data. Equal terms and arrays are written once, so the forms of a
// family share most of their bytes.
#include "rules/generator/expression.h"
#include "rules/generator/model.h"

#include <inttypes.h>

static FILE *output;
static Table written; // from a definition to the name that it was given

// Defines `type name<suffix> {body}` unless an equal definition exists, and returns the name.
static const char *define(const char *type, const char *suffix, const char *body)
{
    const char *key = string_format(arena, "%s%s", type, body);
    const char *name = table_get(&written, key);
    if (!name) {
        name = string_format(arena, "d%zu", written.count);
        table_put(&written, key, (void *)name);
        fprintf(output, "static %s %s%s {%s};\n", type, name, suffix, body);
    }
    return name;
}

static const char *define_data(const char *type, const char *brackets, const char *initialiser)
{
    return define(string_format(arena, "const %s", type), string_format(arena, "%s =", brackets),
                  initialiser);
}

static const char *define_array(const char *type, const Text *elements)
{
    return elements->length ? define_data(type, "[]", text_string(elements)) : "NULL";
}

static const char *quoted(const char *string)
{
    return string ? string_format(arena, "\"%s\"", string) : "NULL";
}

static const char *compiled(const Term *term)
{
    if (!term->a)
        return "NULL";
    return define(
        "int64_t", "(const int64_t *values)",
        string_format(arena, "(void)values; return %s;", term_expression(arena, term, true)));
}

static const char *term_address(const Term *term)
{
    if (!term)
        return "NULL";
    const char *a = term_address(term->a), *b = term_address(term->b), *c = term_address(term->c);
    const char *fields = string_format(arena, "%d, %" PRId64 ", %s, %s, %s, %s", term->kind,
                                       term->value, a, b, c, compiled(term));
    return string_format(arena, "&%s", define_data("Term", "", fields));
}

static const char *attribute_address(const Attribute *attribute)
{
    for (size_t i = 0; i < model.attributes.count; i++)
        if (&model.attributes.items[i]->attribute == attribute)
            return string_format(arena, "&attributes[%zu]", i);
    return "NULL";
}

static const char *library_address(const CheckedLibrary *library)
{
    return library ? string_format(arena, "&checked_libraries[%d]",
                                   ((const LibraryDraft *)library)->index)
                   : "NULL";
}

// Each adds `.field = value, ` to the text `out`, from the struct `from`.
#define NUMBER(field) text_printf(out, "." #field " = %" PRId64 ", ", (int64_t)from->field)
#define STRING(field) text_printf(out, "." #field " = %s, ", quoted(from->field))
#define TERM(field) text_printf(out, "." #field " = %s, ", term_address(from->field))

static void add_param(Text *out, const Param *from)
{
    STRING(name), STRING(c_type), NUMBER(role), NUMBER(passing), NUMBER(object), NUMBER(owner);
    NUMBER(may_be_null), NUMBER(stand_in), NUMBER(per_group), NUMBER(mirror), NUMBER(mirror_flips),
        NUMBER(cheapest);
    text_printf(out, ".attribute = %s", attribute_address(from->attribute));
}

static void add_operand(Text *out, const Operand *from)
{
    NUMBER(pointer), NUMBER(form), NUMBER(access), TERM(is_output), NUMBER(place),
        TERM(is_on_device);
    TERM(rows), TERM(columns), TERM(pitch), NUMBER(ld), NUMBER(op);
    TERM(count), NUMBER(stride), TERM(is_indirect), TERM(is_present), TERM(is_undescribed);
    NUMBER(type), NUMBER(type_param), TERM(default_type), TERM(alignment);
    NUMBER(unread_if_zero), NUMBER(may_be_null), NUMBER(is_triangle);
    TERM(fills), TERM(factor), TERM(last_position), NUMBER(is_workspace), NUMBER(answer);
}

static void add_requirement(Text *out, const Requirement *from)
{
    TERM(holds), NUMBER(culprit), NUMBER(rule), STRING(expectation);
}

static void add_limit(Text *out, const ContractLimit *from)
{
    TERM(holds), STRING(beyond);
}

static void add_in_place(Text *out, const InPlace *from)
{
    NUMBER(output), NUMBER(input), TERM(condition);
}

static void add_combination(Text *out, const TypeCombination *from)
{
    for (int i = 0; i < MAX_TYPE_COLUMNS; i++)
        text_printf(out, ".types[%d] = %" PRId64 ", ", i, from->types[i]);
}

#define ARRAY(Type, field, count, add)                                                             \
    do {                                                                                           \
        Text elements = {.arena = arena};                                                          \
        for (int i = 0; i < from->count; i++) {                                                    \
            text_add(&elements, "\n    {");                                                        \
            add(&elements, &from->field[i]);                                                       \
            text_add(&elements, "},");                                                             \
        }                                                                                          \
        text_printf(out, "." #field " = %s, ", define_array(#Type, &elements));                    \
        NUMBER(count);                                                                             \
    } while (0)

static const char *type_table_address(const TypeTable *from)
{
    if (!from)
        return "NULL";
    Text *out = &(Text){.arena = arena};
    for (int i = 0; i < from->column_count; i++)
        text_printf(out, ".columns[%d] = %s, ", i, term_address(from->columns[i]));
    NUMBER(column_count), NUMBER(has_compute_type), NUMBER(tried);
    ARRAY(TypeCombination, accepted, accepted_count, add_combination);
    return string_format(arena, "&%s", define_data("TypeTable", "", text_string(out)));
}

static void add_summand(Text *out, const Summand *from)
{
    NUMBER(scalar), NUMBER(conjugates_scalar), NUMBER(factor_count);
    for (int i = 0; i < from->factor_count; i++)
        text_printf(out, ".factors[%d] = {%d, %d, %d}, ", i, from->factors[i].operand,
                    from->factors[i].op, (int)from->factors[i].traits);
}

static const char *formula_address(const Formula *from)
{
    if (!from)
        return "NULL";
    Text *out = &(Text){.arena = arena};
    NUMBER(result), TERM(is_complete), NUMBER(summand_count);
    for (int i = 0; i < from->summand_count; i++) {
        text_printf(out, ".summands[%d] = {", i);
        add_summand(out, &from->summands[i]);
        text_add(out, "}, ");
    }
    return string_format(arena, "&%s", define_data("Formula", "", text_string(out)));
}

static void add_routine(Text *out, const Routine *from)
{
    STRING(symbol), STRING(spelling), STRING(family), NUMBER(api), NUMBER(action);
    STRING(c_result), NUMBER(returns_status), NUMBER(has_mirror), NUMBER(is_inline);
    NUMBER(arity), TERM(is_idle), STRING(query);
    text_printf(out, ".library = %s, ", library_address(from->library));
    ARRAY(Param, params, param_count, add_param);
    ARRAY(Operand, operands, operand_count, add_operand);
    ARRAY(Requirement, requirements, requirement_count, add_requirement);
    ARRAY(ContractLimit, limits, limit_count, add_limit);
    ARRAY(InPlace, in_place, in_place_count, add_in_place);
    text_printf(out, ".formula = %s, ", formula_address(from->formula));
    text_printf(out, ".types = %s", type_table_address(from->types));
}

static void add_attribute(Text *out, ModelAttribute *const *each)
{
    const Attribute *from = &(*each)->attribute;
    STRING(name), NUMBER(object), NUMBER(number), NUMBER(passing), NUMBER(initial), NUMBER(slot);
}

static void add_unfollowed(Text *out, const UnfollowedAttribute *from)
{
    NUMBER(object), NUMBER(number), NUMBER(size), NUMBER(is_harmless);
}

static void add_constant(Text *out, const Constant *from)
{
    STRING(name), NUMBER(value), NUMBER(role), NUMBER(meaning);
    text_printf(out, ".library = %s", library_address(from->library));
}

static void add_library(Text *out, const CheckedLibrary *from)
{
    text_add(out, "    {");
    STRING(name), STRING(stem), STRING(header), STRING(status_type), STRING(modules);
    STRING(shared_objects), NUMBER(invalid_value);
    NUMBER(may_take_zero_ld), NUMBER(has_own_flags);
    text_add(out, "},\n");
}

static void add_exemption(Text *out, const Exemption *from)
{
    STRING(symbol), STRING(reason);
}

#define TABLE(Type, name, add)                                                                     \
    do {                                                                                           \
        Text rows = {.arena = arena};                                                              \
        for (size_t i = 0; i < model.name##s.count; i++) {                                         \
            text_add(&rows, "    {");                                                              \
            add(&rows, &model.name##s.items[i]);                                                   \
            text_add(&rows, "},\n");                                                               \
        }                                                                                          \
        fprintf(out, "const " #Type " " #name "s[] = {\n%s};\n", text_string(&rows));              \
        fprintf(out, "const size_t " #name "_count = %zu;\n", model.name##s.count);                \
    } while (0)

void emit_tables(FILE *out)
{
    output = out;
    written = (Table){.arena = arena};
    fputs("#include \"rules/arithmetic.h\"\n#include \"rules/libraries.h\"\n"
          "#include \"rules/tables.h\"\n",
          out);
    Text libraries = {.arena = arena};
    list_each (LibraryDraft *const, library, &model.libraries)
        add_library(&libraries, &(*library)->record);
    fprintf(out, "const CheckedLibrary checked_libraries[] = {\n%s};\n", text_string(&libraries));
    fprintf(out, "const size_t checked_library_count = %zu;\n", model.libraries.count);
    TABLE(Attribute, attribute, add_attribute);
    TABLE(UnfollowedAttribute, unfollowed_attribute, add_unfollowed);
    TABLE(Constant, constant, add_constant);
    TABLE(Exemption, exemption, add_exemption);
    TABLE(Routine, routine, add_routine);
}
