// An operand's line gives its shape, and declares its pointer and the parameters that follow it:
// the data type in an `ex` form, the ld or increment, and the stride in a `strided` one.
#include "rules/generator/draft.h"

#include <ctype.h>
#include <string.h>

typedef enum { AS_USUAL, AS_REAL, AS_INT, AS_INDEX, AS_FLOAT, AS_DOUBLE, AS_BYTES } Element;

// What the line says that an Operand has no field for.
typedef struct {
    const char *key;
    Element element;
    bool has_length;       // of a scalar, which the legacy API then takes by address
    const char *step;      // the ld or increment to declare
    bool step_may_be_zero; // of an increment
    const char *type_key;  // the parameter that gives the type, in a form without a precision
} Clauses;

// shape = ( "matrix" | "band" ) "(" term "," term ")" | ( "vector" | "array" ) "(" term ")"
//       | "scalar" [ "(" term ")" ]
static void read_shape(const Draft *draft, TokenLine *line, Operand *operand, Clauses *clauses)
{
    static const char *const forms[] = {[FORM_MATRIX] = "matrix",
                                        [FORM_BAND] = "band",
                                        [FORM_VECTOR] = "vector",
                                        [FORM_ARRAY] = "array",
                                        [FORM_SCALAR] = "scalar"};
    operand->form = (Form)expect_choice(line, forms, LENGTH(forms), "a shape");
    operand->rows = operand->columns = constant_term(1);
    if (operand->form == FORM_SCALAR && !string_equal(peek(line), "("))
        return;
    clauses->has_length = true;
    expect(line, "(");
    *(operand->form == FORM_VECTOR ? &operand->columns : &operand->rows) = take_term(draft, line);
    if (operand->form == FORM_MATRIX || operand->form == FORM_BAND) {
        expect(line, ",");
        operand->columns = take_term(draft, line);
    }
    expect(line, ")");
}

// The contract gives the shape of op(X); this turns it into the stored shape of X.
static void apply_op(Operand *operand, ParamIndex op)
{
    const Term *is_plain = binary_term(TERM_EQUAL, param_term(op), constant_term(OP_N));
    const Term *rows = operand->rows;
    operand->op = op;
    operand->rows = if_term(is_plain, rows, operand->columns);
    operand->columns = if_term(is_plain, operand->columns, rows);
}

static void read_clause(const Draft *draft, TokenLine *line, Operand *operand, Clauses *clauses)
{
    static const char *const elements[] = {[AS_REAL] = "real",     [AS_INT] = "int",
                                           [AS_INDEX] = "index",   [AS_FLOAT] = "float",
                                           [AS_DOUBLE] = "double", [AS_BYTES] = "bytes"};
    static const char *const term_words[] = {
        "count",        "indirect",   "present", "on_device", "undescribed",
        "default_type", "written_if", "fills",   "factor",    "position"};
    const Term **term_fields[] = {&operand->count,          &operand->is_indirect,
                                  &operand->is_present,     &operand->is_on_device,
                                  &operand->is_undescribed, &operand->default_type,
                                  &operand->is_output,      &operand->fills,
                                  &operand->factor,         &operand->last_position};
    int term = take_choice(line, term_words, LENGTH(term_words));
    if (term >= 0) {
        *term_fields[term] = take_term(draft, line);
    } else if (take_if(line, "by")) {
        clauses->step_may_be_zero = take_if(line, "any");
        clauses->step = take(line);
    } else if (take_if(line, "using")) {
        operand->ld = take_param(draft, line);
    } else if (take_if(line, "stride")) {
        operand->stride = take_param(draft, line);
    } else if (take_if(line, "op")) {
        apply_op(operand, take_param(draft, line));
    } else if (take_if(line, "typed")) {
        clauses->type_key = take_key(line);
    } else if (take_if(line, "as")) {
        clauses->element = (Element)expect_choice(line, elements, LENGTH(elements), "an element");
    } else if (take_if(line, "on")) {
        expect(line, "host");
        operand->place = PLACE_HOST;
    } else if (take_if(line, "unread_if_zero")) {
        operand->unread_if_zero = take_param(draft, line);
    } else if (take_if(line, "optional")) {
        operand->may_be_null = true;
    } else if (take_if(line, "triangle")) {
        operand->is_triangle = true;
    } else {
        expect_end(line);
    }
}

// DATA_UNKNOWN where a parameter decides, and for plain bytes.
static DataType fixed_type(const Draft *draft, const Operand *operand, Element element)
{
    if (element == AS_INT || element == AS_INDEX)
        return element == AS_INDEX && is_wide(draft) ? DATA_R_64I : DATA_R_32I;
    if (element == AS_FLOAT || element == AS_DOUBLE)
        return element == AS_FLOAT ? DATA_R_32F : DATA_R_64F;
    const Precision *precision = draft->precision;
    if (!precision || element == AS_BYTES)
        return DATA_UNKNOWN;
    if (operand->form == FORM_SCALAR)
        return element == AS_REAL ? data_type_real_part(precision->scalar) : precision->scalar;
    if (has_trait(draft, "ex"))
        return DATA_UNKNOWN;
    DataType type = operand->access == ACCESS_READ ? precision->input : precision->output;
    return element == AS_REAL ? data_type_real_part(type) : type;
}

// The legacy API takes scalars such as alpha by value, and returns results.
static bool passes_without_pointer(Draft *draft, const TokenLine *line, const Operand *operand,
                                   const Clauses *clauses)
{
    if (draft->routine.api != API_LEGACY || operand->form != FORM_SCALAR || clauses->has_length)
        return false;
    const char *c_type = data_type_c_name(operand->type);
    if (operand->access == ACCESS_READ)
        declare(draft, line, clauses->key, c_type, ROLE_SCALAR_VALUE);
    else if (string_equal(clauses->key, "result"))
        draft->routine.c_result = c_type;
    else
        return false;
    return true;
}

static void place_scalar(const Draft *draft, const TokenLine *line, Operand *operand)
{
    if (operand->place == PLACE_HOST)
        return;
    operand->place = PLACE_HOST;
    if (has_trait(draft, "grouped")) {
        operand->rows = param_term(find_param(draft, line, "group_count"));
        return;
    }
    for (ParamIndex i = 0; i < draft->param_count; i++)
        if (draft->params[i].role == ROLE_POINTER_MODE) {
            operand->place = PLACE_BY_POINTER_MODE;
            if (!operand->is_on_device)
                operand->is_on_device =
                    binary_term(TERM_NOT_EQUAL, param_term(i), constant_term(POINTER_MODE_HOST));
        }
}

static void declare_pointer(Draft *draft, const TokenLine *line, Operand *operand, const char *key,
                            bool is_pointer_array)
{
    bool is_const = operand->access == ACCESS_READ || has_trait(draft, "query");
    const char *c_type =
        string_format(arena, "%s%s*%s", is_const ? "const " : "",
                      operand->type == DATA_UNKNOWN ? "void" : data_type_c_name(operand->type),
                      is_pointer_array ? " const*" : "");
    if (strchr(key, '.')) {
        operand->pointer = find_param(draft, line, key);
        return;
    }
    operand->pointer = declare(draft, line, key, c_type, ROLE_OPERAND);
    Param *param = &draft->params[operand->pointer];
    if (is_pointer_array && strlen(key) == 1)
        param->name = string_format(arena, "%sarray", key);
    if (operand->form == FORM_SCALAR && has_trait(draft, "grouped"))
        param->name = string_format(arena, "%s_array", key);
}

static void declare_type(Draft *draft, const TokenLine *line, Operand *operand,
                         const Clauses *clauses)
{
    if (operand->type != DATA_UNKNOWN || clauses->element == AS_BYTES)
        return;
    const char *suffix = isupper((unsigned char)clauses->key[0]) ? "type" : "Type";
    const char *key = clauses->key;
    const char *name =
        has_trait(draft, "generic")
            ? string_format(arena, "dataType%c%s", toupper((unsigned char)*key), key + 1)
            : string_format(arena, "%s%s", key, suffix);
    if (clauses->type_key)
        operand->type_param = find_param(draft, line, clauses->type_key);
    else
        operand->type_param = declare(draft, line, name, "cudaDataType", ROLE_DATA_TYPE);
}

static void declare_step(Draft *draft, const TokenLine *line, Operand *operand,
                         const Clauses *clauses)
{
    bool is_vector = operand->form == FORM_VECTOR;
    if (clauses->step)
        operand->ld = declare_per_group(draft, line, clauses->step, integer_type(draft),
                                        is_vector ? ROLE_INCREMENT : ROLE_LD);
    if ((operand->ld == NO_PARAM) != (operand->form == FORM_ARRAY || operand->form == FORM_SCALAR))
        fail(line, "matrices, bands and vectors need `by` or `using`, and nothing else takes them");
    operand->pitch = operand->ld == NO_PARAM ? operand->rows : param_term(operand->ld);
    if (!is_vector)
        return;
    if (!clauses->step_may_be_zero)
        require(draft, operand->ld, binary_term(TERM_NOT_EQUAL, operand->pitch, constant_term(0)),
                "not be 0");
    operand->pitch = arena_new(arena, Term, .kind = TERM_ABS, .a = operand->pitch);
}

static Operand blank_operand(Access access, Place place)
{
    return (Operand){.access = access,
                     .place = place,
                     .ld = NO_PARAM,
                     .op = NO_PARAM,
                     .stride = NO_PARAM,
                     .type_param = NO_PARAM,
                     .unread_if_zero = NO_PARAM,
                     .answer = NO_PARAM};
}

static void add_operand(Draft *draft, const TokenLine *line, Operand operand)
{
    if (draft->operands.count == MAX_OPERANDS)
        fail(line, "%s has more than %d operands", draft->routine.symbol, MAX_OPERANDS);
    list_push(arena, &draft->operands, operand);
}

// A query is given the routine's arrays, and touches none of them.
static void leave_untouched(Draft *draft, const Operand *operand)
{
    draft->params[operand->pointer].role = ROLE_OTHER;
    if (operand->form != FORM_MATRIX)
        return;
    const Term *holds = binary_term(TERM_AT_LEAST, operand->pitch, operand->rows);
    require(draft, operand->ld,
            operand->is_present ? if_term(operand->is_present, holds, constant_term(1)) : holds,
            "");
}

// operand = ( "in" | "out" | "inout" ) key shape { clause }
void read_operand(Draft *draft, TokenLine *line, Access access)
{
    Clauses clauses = {.key = take_key(line)};
    Operand operand = blank_operand(access, draft->routine.api == API_XT ? PLACE_ANYWHERE
                                                                         : model.library->memory);
    read_shape(draft, line, &operand, &clauses);
    while (!at_end(line))
        read_clause(draft, line, &operand, &clauses);
    operand.type = fixed_type(draft, &operand, clauses.element);
    if (passes_without_pointer(draft, line, &operand, &clauses))
        return;
    if (operand.form == FORM_SCALAR)
        place_scalar(draft, line, &operand);

    bool repeats = operand.form != FORM_SCALAR && clauses.element != AS_INT;
    bool is_strided = repeats && has_trait(draft, "strided");
    bool is_indirect = repeats && (has_trait(draft, "batched") || has_trait(draft, "grouped"));
    bool has_type_first = has_trait(draft, "generic");
    if (has_type_first)
        declare_type(draft, line, &operand, &clauses);
    declare_pointer(draft, line, &operand, clauses.key, is_indirect);
    if (!has_type_first)
        declare_type(draft, line, &operand, &clauses);
    declare_step(draft, line, &operand, &clauses);
    if (is_strided)
        operand.stride = declare(draft, line, string_format(arena, "stride%s", clauses.key),
                                 "long long", ROLE_STRIDE);
    if (is_indirect)
        operand.is_indirect = constant_term(1);
    for (ParamIndex i = 0; i < draft->param_count && (is_strided || is_indirect); i++)
        if (draft->params[i].role == ROLE_BATCH_COUNT)
            operand.count = param_term(i);

    if (has_trait(draft, "query"))
        leave_untouched(draft, &operand);
    else
        add_operand(draft, line, operand);
}

// "workspace" NAME [ "by" SIZE ] [ "as" "bytes" ] [ "on" "host" ]
// In the query, the line declares where the size goes instead.
void read_workspace(Draft *draft, TokenLine *line)
{
    const char *key = take(line), *size = take_if(line, "by") ? take(line) : NULL;
    Operand operand = blank_operand(ACCESS_WRITE, model.library->memory);
    Clauses clauses = {.key = key};
    while (!at_end(line))
        read_clause(draft, line, &operand, &clauses);
    bool is_bytes = clauses.element == AS_BYTES;
    operand.rows = operand.columns = constant_term(1);
    if (has_trait(draft, "query")) {
        operand.form = FORM_SCALAR;
        operand.place = PLACE_HOST;
        operand.type = is_bytes ? DATA_R_64U : DATA_R_32I;
        operand.pointer = declare(draft, line, size ? size : "lwork", is_bytes ? "size_t*" : "int*",
                                  ROLE_OPERAND);
    } else {
        operand.form = FORM_ARRAY;
        operand.is_workspace = true;
        operand.type = fixed_type(draft, &operand, clauses.element);
        declare_pointer(draft, line, &operand, key, false);
        if (size)
            operand.rows = param_term(
                declare(draft, line, size, is_bytes ? "size_t" : "int", ROLE_WORKSPACE_SIZE));
        if (!draft->routine.query)
            fail(line, "a routine with a workspace must be `queried`");
    }
    operand.pitch = operand.rows;
    add_operand(draft, line, operand);
}

// A query's operands are the sizes of the routine's workspaces, in the same order.
void link_workspaces(Draft *draft, const Routine *query)
{
    int next = 0;
    list_each (Operand, operand, &draft->operands)
        if (operand->is_workspace && next < query->operand_count)
            operand->answer = query->operands[next++].pointer;
}
