// Local variables and parameters.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

IrVariable *add_variable(Lowerer *l, CXCursor declaration, const IrType *type, IrStorage storage)
{
    IrVariable *variable =
        ir_add_variable(&l->builder, spelling_of(l->arena, declaration), type, storage);
    variable->location = lower_location(l, declaration);
    // In a macro's argument, the scope seems to end where the macro's name stands.
    variable->scope_end = l->scope_end > variable->location.offset ? l->scope_end : 0;
    return variable;
}

static bool has_variable_extent(CXType type)
{
    for (; is_array(type) || type.kind == CXType_Pointer; type = target_of(type))
        if (type.kind == CXType_VariableArray)
            return true;
    return false;
}

static void note_extents_of(Lowerer *l, CXCursor declaration)
{
    if (!has_variable_extent(type_of(declaration)))
        return;
    CursorList sizes = operands_of(l->scratch, declaration);
    if (sizes.count && !is_null(clang_Cursor_getVarDeclInitializer(declaration)))
        sizes.count--;
    note_variable_extents(l, type_of(declaration), sizes);
}

static void bind_variable(Lowerer *l, CXCursor declaration, const IrExpr *address)
{
    CXType type = type_of(declaration);
    bind_name(l, declaration,
              is_reference(type) ? lvalue_at(l, load(l, address), referent_of(type)).address
                                 : address);
}

// The callee destroys a parameter that is passed by value, since it may have moved from it.
void declare_parameter(Lowerer *l, CXCursor declaration, const IrVariable *parameter)
{
    const IrExpr *address = ir_address(l->arena, parameter);
    note_extents_of(l, declaration);
    bind_variable(l, declaration, address);
    destroy_later(l, address, type_of(declaration));
}

static void declare_variable_array(Lowerer *l, CXCursor declaration)
{
    CXType type = type_of(declaration), element = innermost_element(type);
    const IrExpr *memory =
        allocate(l, size_of(l, type), element, SPACE_HOST, spelling_of(l->arena, declaration));
    IrExprList extents = {0}, fastest_first = {0};
    for (CXType array = type; is_array(array); array = target_of(array))
        list_push(l->scratch, &extents, count_of(l, array));
    while (extents.count)
        list_push(l->arena, &fastest_first, extents.items[--extents.count]);
    const IrExpr *pointer =
        ir_address(l->arena, add_variable(l, declaration, memory->type, STORAGE_LOCAL));
    store(l, pointer, ir_shaped(l->arena, memory->type, memory, fastest_first, SPACE_HOST));
    bind_name(l, declaration, lvalue_at(l, load(l, pointer), type).address);
}

static void declare_static(Lowerer *l, CXCursor declaration)
{
    const IrVariable *variable = global_of(l->unit, declaration);
    const IrExpr *address = ir_address(l->arena, variable);
    bind_variable(l, declaration, address);
    if (!is_initialised_on_first_use(l->unit, declaration))
        return;
    IrVariable *guard =
        arena_new(l->arena, IrVariable, .name = string_format(l->arena, "%s.guard", variable->name),
                  .key = string_format(l->arena, "%s.guard", variable->key), .type = &truth_type,
                  .storage = STORAGE_GLOBAL, .space = SPACE_HOST, .location = variable->location,
                  .is_defined = true, .is_internal = variable->is_internal);
    list_push(l->arena, &l->unit->ir->globals, guard);
    const IrExpr *is_done = ir_address(l->arena, guard);
    uint32_t after = begin_if(l, ir_unary(l->arena, IR_NOT, &truth_type, load(l, is_done)));
    size_t mark = l->cleanups.count;
    initialise(l, address, type_of(declaration), clang_Cursor_getVarDeclInitializer(declaration));
    store(l, is_done, ir_integer(l->arena, &truth_type, 1));
    finish_initialiser(l, mark, address);
    l->cleanups.count = mark; // what the variable keeps alive lasts as long as the program
    end_if(l, after);
}

static const IrExpr *declare_local(Lowerer *l, CXCursor declaration)
{
    bool is_invalid = clang_isInvalidDeclaration(declaration);
    const IrType *type = is_invalid ? &ir_unknown_type : lower_type(l, type_of(declaration));
    IrVariable *variable = add_variable(l, declaration, type, STORAGE_LOCAL);
    if (l->device_depth)
        variable->space = SPACE_DEVICE;
    if (declaration.kind != CXCursor_VarDecl) {
        variable->name = "";
        variable->storage = STORAGE_TEMPORARY;
    }
    const IrExpr *address = ir_address(l->arena, variable);
    l->builder.location = variable->location;
    ir_emit(&l->builder, (IrInstruction){.kind = IR_DECLARE, .address = address});
    bind_variable(l, declaration, address);
    return address;
}

static ExprResult part_of(Lowerer *l, ExprResult whole, size_t index, CXType type)
{
    Elements elements;
    const RecordInfo *record = record_of(l->unit, whole.type);
    if (find_elements(l, whole, &elements))
        return lvalue_at(
            l, element_at(l, elements.first, long_constant(l, (int64_t)index), elements.type),
            type);
    if (record && index < record->fields.count)
        return field_operand(l, whole.address, &record->fields.items[index]);
    havoc_contents(l, whole.address, GAP_CONTAINER);
    return unknown_operand(l, type);
}

// The names of `auto [a, b]` stand for the parts of a hidden variable.
static void bind_parts(Lowerer *l, CXCursor declaration)
{
    ExprResult whole =
        lvalue_at(l, bound_address(l, declaration), referent_of(type_of(declaration)));
    CursorList children = children_of(l->scratch, declaration);
    size_t index = 0;
    list_each (const CXCursor, name, &children)
        if (name->kind == CXCursor_UnexposedDecl)
            bind_name(l, *name,
                      address_of(l, part_of(l, whole, index++, referent_of(type_of(*name)))));
}

static void finish_declaration(Lowerer *l, CXCursor declaration, const IrExpr *address)
{
    destroy_later(l, address, type_of(declaration));
    add_cleanup_attribute(l, declaration, address);
    if (declaration.kind == CXCursor_UnexposedDecl)
        bind_parts(l, declaration);
}

void declare_as(Lowerer *l, CXCursor declaration, ExprResult value)
{
    const IrExpr *address = declare_local(l, declaration);
    initialise_from(l, address, type_of(declaration), value);
    finish_declaration(l, declaration, address);
}

// Clang drops an initialiser that does not parse, and the declaration's extent then ends before it.
static bool lost_initialiser(Lowerer *l, CXCursor declaration)
{
    if (!l->has_errors)
        return false;
    const FileText *file;
    Location extent = extent_of(l->unit, declaration, &file);
    const char *next = file ? skip_blanks(file->bytes + extent.offset + extent.length) : "";
    if (*next == ';' || *next == ',')
        return false;
    const char *end = next;
    while (!is_closing(*end) && *end != ';')
        end = next_group(end);
    havoc_text(l, next, end);
    return true;
}

static void declare_automatic(Lowerer *l, CXCursor declaration)
{
    CXType type = type_of(declaration);
    note_extents_of(l, declaration);
    if (type.kind == CXType_VariableArray) {
        declare_variable_array(l, declaration);
        return;
    }
    const IrExpr *address = declare_local(l, declaration);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    size_t mark = l->cleanups.count;
    if (address->type->target->kind == TYPE_UNKNOWN) {
        // The type is dependent, or did not parse: it may be a class that does anything.
        if (!is_null(initialiser))
            evaluate(l, initialiser, NO_CONTEXT);
        havoc_contents(l, address, GAP_STATEMENT);
    } else if (!is_null(initialiser)) {
        initialise(l, address, type, initialiser);
    } else if (lost_initialiser(l, declaration) || is_reference(type) ||
               (is_object(l, type) && !clang_isPODType(type))) {
        havoc_contents(l, address, GAP_STATEMENT);
    }
    finish_initialiser(l, mark, address);
    if (!clang_isInvalidDeclaration(declaration))
        finish_declaration(l, declaration, address);
}

void lower_declaration(Lowerer *l, CXCursor declaration)
{
    int is_global = clang_Cursor_hasVarDeclGlobalStorage(declaration);
    if (is_global > 0)
        declare_static(l, declaration);
    else if (is_global == 0)
        declare_automatic(l, declaration);
    else if (declaration.kind == CXCursor_TypedefDecl)
        note_extents_of(l, declaration);
    else
        collect_definitions(l->unit, declaration);
}
