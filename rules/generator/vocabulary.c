// The entries that routines are written in terms of: precisions, enums, objects, type tables.
#include "rules/generator/model.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool take_role(TokenLine *line, Role *role)
{
    static const char *const words[] = {
        [ROLE_OTHER] = "other",         [ROLE_OP] = "op",
        [ROLE_FILL] = "fill",           [ROLE_SIDE] = "side",
        [ROLE_DIAG] = "diag",           [ROLE_JOB] = "job",
        [ROLE_ORDER] = "order",         [ROLE_POINTER_MODE] = "pointer_mode",
        [ROLE_SIZE] = "size",           [ROLE_LD] = "ld",
        [ROLE_STRIDE] = "stride",       [ROLE_BATCH_COUNT] = "count",
        [ROLE_GROUP_COUNT] = "groups",  [ROLE_ELEMENT_SIZE] = "element_size",
        [ROLE_DATA_TYPE] = "type",      [ROLE_COMPUTE_TYPE] = "compute",
        [ROLE_ALGORITHM] = "algorithm", [ROLE_STREAM] = "stream",
        [ROLE_OPERAND] = "operand",
    };
    int choice = take_choice(line, words, LENGTH(words));
    *role = choice < 0 ? ROLE_OTHER : (Role)choice;
    return choice >= 0;
}

ObjectKind take_object(TokenLine *line)
{
    return (ObjectKind)expect_choice(line, model.object_words, OBJECT_KIND_COUNT,
                                     "a kind of object");
}

// The checks know some kinds by name. Any other takes the next free number.
static ObjectKind take_new_object(TokenLine *line)
{
    static const char *const words[] = {
        [OBJECT_HANDLE] = "handle",
        [OBJECT_XT_HANDLE] = "xt_handle",
        [OBJECT_LT_HANDLE] = "lt_handle",
        [OBJECT_LAYOUT] = "layout",
        [OBJECT_MATMUL_DESCRIPTOR] = "matmul",
        [OBJECT_TRANSFORM_DESCRIPTOR] = "transform",
    };
    const char *word = take(line);
    ObjectKind kind = OBJECT_HANDLE;
    while (kind < LENGTH(words) ? !string_equal(words[kind], word)
                                : model.object_words[kind] != NULL)
        if (kind++ == OBJECT_LAST)
            fail(line, "there are too many kinds of object");
    model.object_words[kind] = word;
    return kind;
}

Role object_role(ObjectKind object)
{
    return object <= OBJECT_LT_HANDLE ? ROLE_HANDLE : ROLE_DESCRIPTOR;
}

const char *object_type(ObjectKind object)
{
    return object == OBJECT_HANDLE ? model.library->handle_type : model.object_types[object];
}

static Passing passing_of(const char *c_type)
{
    static const struct {
        const char *c_type;
        Passing passing;
    } exact[] = {
        {"char", PASS_LETTER},          {"float", PASS_FLOAT},
        {"double", PASS_DOUBLE},        {"cuComplex", PASS_COMPLEX},
        {"int64_t", PASS_INT64},        {"cuDoubleComplex", PASS_DOUBLE_COMPLEX},
        {"uint64_t", PASS_INT64},       {"size_t", PASS_INT64},
        {"long long", PASS_INT64},      {"cublasLtMatmulPreference_t", PASS_POINTER},
        {"cudaStream_t", PASS_POINTER}, {"signed char", PASS_LETTER},
    };
    for (size_t i = 0; i < LENGTH(exact); i++)
        if (string_equal(exact[i].c_type, c_type))
            return exact[i].passing;
    for (size_t object = 0; object < LENGTH(model.object_types); object++)
        if (string_equal(model.object_types[object], c_type))
            return PASS_POINTER;
    return strchr(c_type, '*') || string_equal(c_type, model.library->handle_type) ? PASS_POINTER
                                                                                   : PASS_INT32;
}

static const char *without_v2(const char *name)
{
    const char *v2 = strstr(name, "_v2");
    return v2 ? string_format(arena, "%.*s%s", (int)(v2 - name), name, v2 + strlen("_v2")) : name;
}

Routine routine_named(Api api, const char *symbol, const char *stem)
{
    char *family = string_copy(arena, without_v2(stem));
    family[0] = (char)tolower((unsigned char)family[0]);
    return (Routine){.symbol = symbol,
                     .spelling = without_v2(symbol),
                     .family = family,
                     .api = api,
                     .library = &model.library->record,
                     .c_result = model.library->record.status_type,
                     .returns_status = true};
}

Param param_named(const char *name, const char *c_type, Role role, ParamIndex index)
{
    return (Param){.name = name,
                   .c_type = c_type,
                   .role = role,
                   .passing = c_type ? passing_of(c_type) : PASS_INT32,
                   .owner = NO_PARAM,
                   .cheapest = -1,
                   .stand_in = NO_PARAM,
                   .mirror = index};
}

static int64_t constant_value(const TokenLine *line, const char *prefix, const char *name)
{
    const Constant *constant =
        table_get(&model.constants_by_name, string_format(arena, "%s%s", prefix, name));
    if (!constant)
        fail(line, "`%s` is not known", name);
    return constant->value;
}

// constant = [ "-" ] NUMBER | LETTER | ENUMERATOR
int64_t take_constant(TokenLine *line)
{
    int64_t sign = take_if(line, "-") ? -1 : 1;
    const char *token = take(line);
    if (*token == '\'')
        return token[1];
    char *end;
    int64_t number = strtoll(token, &end, 10);
    return sign * (*end ? constant_value(line, "", token) : number);
}

static int64_t take_cuda_type(TokenLine *line)
{
    return constant_value(line, "CUDA_", take(line));
}

// "precision" LETTERS... ":" INPUT OUTPUT SCALAR
void define_precision(const ContractEntry *entry)
{
    TokenLine line = entry->head;
    Precision *precision = arena_array(arena, Precision, 1);
    while (!take_if(&line, ":"))
        table_put(&model.precisions, take(&line), precision);
    DataType *types[] = {&precision->input, &precision->output, &precision->scalar};
    for (size_t i = 0; i < LENGTH(types); i++) {
        const char *name = take(&line);
        *types[i] = data_type_named(string_format(arena, "CUDA_%s", name));
        if (*types[i] == DATA_UNKNOWN)
            fail(&line, "`%s` is not a data type", name);
    }
    expect_end(&line);
}

// "header" STRING, then the headers that it includes
void define_header(const ContractEntry *entry)
{
    TokenLine head = entry->head;
    HeaderDraft header = {take_string(&head), {.arena = arena}, {.arena = arena}};
    list_each (TokenLine, line, &entry->body)
        while (!at_end(line))
            text_printf(&header.includes, "#include <%s>\n", take_string(line));
    list_push(arena, &model.headers, header);
}

static Text *current_declarations(const TokenLine *line)
{
    if (!model.headers.count)
        fail(line, "a `header` entry must come first");
    return &model.headers.items[model.headers.count - 1].declarations;
}

static void read_meaning(TokenLine *line, Constant *constant, const char *prefix, const char *name)
{
    bool is_named = take_if(line, "as");
    constant->library = is_named || prefix ? &model.library->record : NULL;
    if (!constant->library)
        return;
    constant->meaning = is_named ? take_constant(line) : constant_value(line, prefix, name);
    model.library->record.has_own_flags = true;
}

// "enum" TYPE [ ROLE ], then lines of
// [ PREFIX [ "as" PREFIX ] ] ":" { NAME [ "=" constant ] [ "as" constant ] }
void define_enum(const ContractEntry *entry)
{
    TokenLine head = entry->head;
    const char *type = take(&head);
    Constant constant = {.value = -1};
    take_role(&head, &constant.role);
    expect_end(&head);

    Text *out = current_declarations(&head);
    text_printf(out, "typedef enum %s {\n", type);
    list_each (TokenLine, line, &entry->body) {
        const char *prefix = string_equal(peek(line), ":") ? "" : take(line);
        const char *meant_prefix = take_if(line, "as") ? take(line) : NULL;
        expect(line, ":");
        while (!at_end(line)) {
            const char *name = take(line);
            constant.name = string_format(arena, "%s%s", prefix, name);
            constant.value = take_if(line, "=") ? take_constant(line) : constant.value + 1;
            read_meaning(line, &constant, meant_prefix, name);
            list_push(arena, &model.constants, constant);
            table_put(&model.constants_by_name, constant.name,
                      arena_copy(arena, &constant, sizeof constant));
            text_printf(out, "    %s = %" PRId64 ",\n", constant.name, constant.value);
        }
    }
    text_printf(out, "} %s;\n", type);
}

void define_verbatim(const ContractEntry *entry)
{
    list_each (TokenLine, line, &entry->body)
        text_printf(current_declarations(line), "%s\n", take_string(line));
}

// "unfollowed" [ "harmless" ] BYTES NUMBER...
static void read_unfollowed(TokenLine *line, ObjectKind object)
{
    UnfollowedAttribute attribute = {object, .is_harmless = take_if(line, "harmless")};
    attribute.size = take_constant(line);
    while (!at_end(line)) {
        attribute.number = take_constant(line);
        list_push(arena, &model.unfollowed_attributes, attribute);
    }
}

// "object" KIND TYPE, then lines of NAME ROLE WIDTH INITIAL [ NUMBER ]
void define_object(const ContractEntry *entry)
{
    static const char *const widths[] = {
        [PASS_INT32] = "int32", [PASS_INT64] = "int64", [PASS_POINTER] = "pointer"};
    TokenLine head = entry->head;
    ObjectKind object = take_new_object(&head);
    model.object_types[object] = take(&head);
    int slot = 0;
    list_each (TokenLine, line, &entry->body) {
        if (take_if(line, "unfollowed")) {
            read_unfollowed(line, object);
            continue;
        }
        ModelAttribute *added =
            arena_new(arena, ModelAttribute, .attribute = {.name = take(line), .object = object});
        added->attribute.slot = slot++;
        if (added->attribute.slot == MAX_ATTRIBUTES)
            fail(line, "an object has at most %d attributes", MAX_ATTRIBUTES);
        if (!take_role(line, &added->role))
            fail(line, "`%s` is not a role", peek(line));
        added->attribute.passing = (Passing)expect_choice(line, widths, LENGTH(widths), "a width");
        added->attribute.initial = take_constant(line);
        added->attribute.number = at_end(line) ? -1 : take_constant(line);
        expect_end(line);
        list_push(arena, &model.attributes, added);
    }
}

// row = [ COMPUTE... ":" ] combination { "," combination }
// combination = ( TYPE | "?" )...
static TypeCombination take_combination(TokenLine *line, TypeTable *table)
{
    TypeCombination combination = {0};
    int count = table->has_compute_type;
    while (!at_end(line) && !string_equal(peek(line), ",")) {
        if (count == MAX_TYPE_COLUMNS)
            fail(line, "a combination has at most %d types", MAX_TYPE_COLUMNS);
        combination.types[count++] = take_if(line, "?") ? ANY_TYPE : take_cuda_type(line);
    }
    if (table->column_count && count != table->column_count)
        fail(line, "the combinations of a table must be equally long");
    table->column_count = count;
    return combination;
}

// "combinations" NAME [ "by" "compute" ], then "tried" TYPE..., and rows
void define_combinations(const ContractEntry *entry)
{
    TokenLine head = entry->head;
    const char *name = take(&head);
    TypeTable table = {.has_compute_type = take_if(&head, "by")};
    if (table.has_compute_type)
        expect(&head, "compute");
    LIST(TypeCombination) accepted = {0};
    list_each (TokenLine, line, &entry->body) {
        if (take_if(line, "tried")) {
            while (!at_end(line))
                table.tried |= UINT64_C(1) << take_cuda_type(line);
            continue;
        }
        TokenLine computes = *line;
        while (table.has_compute_type && !take_if(line, ":"))
            take(line);
        do {
            TypeCombination combination = take_combination(line, &table);
            if (!table.has_compute_type)
                list_push(arena, &accepted, combination);
            for (TokenLine rest = computes; table.has_compute_type && !take_if(&rest, ":");) {
                combination.types[0] = constant_value(line, "CUBLAS_COMPUTE_", take(&rest));
                list_push(arena, &accepted, combination);
            }
        } while (take_if(line, ","));
    }
    table.accepted = accepted.items;
    table.accepted_count = (int)accepted.count;
    table_put(&model.combinations, name, arena_copy(arena, &table, sizeof table));
}
