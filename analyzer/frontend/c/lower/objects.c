// The construction of objects. Implicit constructors are lowered in place.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

// A field's children also hold its array bounds, its width and the expressions in its type.
static CXCursor default_initialiser(Lowerer *l, const Field *field)
{
    CursorList operands = operands_of(l->scratch, field->cursor);
    CXCursor last = last_of(operands);
    if (is_null(last) || operands.count <= (size_t)clang_Cursor_isBitField(field->cursor) ||
        (is_array(field->type) && !is_array(type_of(last))))
        return clang_getNullCursor();
    const FileText *file;
    Location start = extent_of(l->unit, last, &file);
    unsigned name;
    clang_getExpansionLocation(clang_getCursorLocation(field->cursor), NULL, NULL, NULL, &name);
    return file && start.offset >= name ? last : clang_getNullCursor();
}

static bool has_written_initialiser(Lowerer *l, const Field *field)
{
    const FileText *file;
    const char *text =
        next_token(spelled_at(l->unit, clang_getCursorLocation(field->cursor), &file));
    return *field->name && (*text == '=' || *text == '{');
}

void construct_field(Lowerer *l, const IrExpr *object, const Field *field)
{
    const IrExpr *address = field_at(l, object, field);
    CXCursor initialiser = default_initialiser(l, field);
    if (!is_null(initialiser)) {
        const IrExpr *self = l->self;
        size_t mark = l->cleanups.count;
        l->self = object;
        initialise(l, address, field->type, initialiser);
        finish_cleanups(l, mark);
        l->self = self;
    } else if (has_written_initialiser(l, field)) {
        // The initialiser did not parse, or only a library's body would have instantiated it.
        havoc_contents(l, address, GAP_STATEMENT);
    } else {
        construct_default(l, address, field->type);
    }
}

// Constructs the bases and the fields, except the base `done`, which may be NO_TYPE.
static void construct_members_but(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                                  CXType done)
{
    list_each (const CXType, base, &record->bases)
        if (!is_same_class(*base, done) && model_of(l, *base) != MODEL_OPAQUE)
            construct_default(l, address, *base);
    install_virtual_methods(l, address, record);
    list_each (const Field, field, &record->fields)
        if (!record->is_union || !is_null(default_initialiser(l, field)))
            construct_field(l, address, field);
}

// After `using Base::Base`, the constructor has the name of the base.
static bool is_inherited(Lowerer *l, CXCursor constructor)
{
    return !string_equal(spelling_of(l->scratch, constructor),
                         spelling_of(l->scratch, clang_getCursorSemanticParent(constructor)));
}

static bool is_written_constructor(Lowerer *l, CXCursor method)
{
    return method.kind == CXCursor_Constructor && !is_compiler_written(method) &&
           !clang_CXXMethod_isDeleted(method) && !is_inherited(l, method);
}

static void call_constructor(Lowerer *l, CXCursor constructor, const IrExpr *address,
                             ExprResults arguments)
{
    SourceCall call = call_to(l, constructor, address, arguments);
    emit_call(l, &call);
}

void construct_default(Lowerer *l, const IrExpr *address, CXType type)
{
    const RecordInfo *record = record_of(l->unit, innermost_element(type));
    if (!record || clang_isPODType(type))
        return;
    if (is_array(type)) {
        construct_elements(l, array_elements(l, address, type));
        return;
    }
    if (record->model != MODEL_NONE) {
        model_construct(l, address, record, (ExprResults){0});
        return;
    }
    list_each (const CXCursor, method, &record->methods) {
        if (is_written_constructor(l, *method) &&
            clang_CXXConstructor_isDefaultConstructor(*method)) {
            call_constructor(l, *method, address, (ExprResults){0});
            return;
        }
    }
    construct_members_but(l, address, record, NO_TYPE);
}

// How well an argument suits a parameter, as in C++'s overload resolution.
typedef enum { MATCH_NONE, MATCH_CONSTRUCTED, MATCH_CONVERTED, MATCH_EXACT } Match;

static bool is_same_unqualified(CXType a, CXType b)
{
    return clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

static Match match_of(Lowerer *l, ExprResult argument, CXType parameter)
{
    const RecordInfo *class = is_object(l, parameter) ? record_of(l->unit, parameter) : NULL;
    if (class && is_object(l, argument.type)) {
        if (is_same_class(parameter, argument.type))
            return MATCH_EXACT;
        // libclang does not list the bases of a library's templates, such as std::ifstream.
        bool are_opaque =
            class->model == MODEL_OPAQUE && model_of(l, argument.type) == MODEL_OPAQUE;
        return are_opaque || derives_from(l->unit, argument.type, class->name) ? MATCH_CONVERTED
                                                                               : MATCH_NONE;
    }
    if (is_object(l, argument.type))
        return MATCH_NONE;
    const IrType *given = value_type(l, argument.type), *wanted = value_type(l, parameter);
    if (class) // a literal for a std::string
        return class->model == MODEL_OPAQUE && given->kind == TYPE_POINTER ? MATCH_CONSTRUCTED
                                                                           : MATCH_NONE;
    if (is_same_unqualified(argument.type, parameter))
        return MATCH_EXACT;
    if (parameter.kind == CXType_Bool)
        return MATCH_CONVERTED;
    if (parameter.kind == CXType_Enum ||
        (given->kind == TYPE_POINTER) != (wanted->kind == TYPE_POINTER))
        return MATCH_NONE;
    CXType from = clang_getPointeeType(argument.type), to = clang_getPointeeType(parameter);
    bool is_other_pointer = from.kind != CXType_Invalid && to.kind != CXType_Invalid &&
                            to.kind != CXType_Void && !is_object(l, to) &&
                            !is_same_unqualified(from, to);
    return is_other_pointer ? MATCH_NONE : MATCH_CONVERTED;
}

static CXType parameter_at(CXCursor constructor, size_t index)
{
    return referent_of(type_of(clang_Cursor_getArgument(constructor, (unsigned)index)));
}

// A reference to a number that is not const takes only a variable of the same type.
static bool can_bind(Lowerer *l, ExprResult argument, CXType parameter)
{
    CXType referent = referent_of(parameter);
    return parameter.kind != CXType_LValueReference || clang_isConstQualifiedType(referent) ||
           is_object(l, referent) ||
           (argument.address && clang_equalTypes(argument.type, referent));
}

static bool accepts(Lowerer *l, CXCursor constructor, ExprResults arguments)
{
    size_t count = (size_t)clang_Cursor_getNumArguments(constructor);
    for (size_t i = 0; i < count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(constructor, (unsigned)i);
        if (i < arguments.count
                ? match_of(l, arguments.items[i], parameter_at(constructor, i)) == MATCH_NONE ||
                      !can_bind(l, arguments.items[i], type_of(parameter))
                : is_null(clang_Cursor_getVarDeclInitializer(parameter)))
            return false;
    }
    return count >= arguments.count;
}

// Whether no argument suits `b` better than `a`, and some argument suits `a` exactly and not `b`.
static bool is_better(Lowerer *l, CXCursor a, CXCursor b, ExprResults arguments)
{
    bool gains = false;
    for (size_t i = 0; i < arguments.count; i++) {
        Match first = match_of(l, arguments.items[i], parameter_at(a, i));
        Match second = match_of(l, arguments.items[i], parameter_at(b, i));
        if (first < second)
            return false;
        gains |= first == MATCH_EXACT && second != MATCH_EXACT;
    }
    return gains;
}

static ExprResults converted_for(Lowerer *l, CXCursor constructor, ExprResults arguments)
{
    ExprResults converted = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        ExprResult argument = arguments.items[i];
        CXType type = parameter_at(constructor, i);
        if (match_of(l, argument, type) == MATCH_CONSTRUCTED) {
            const IrExpr *address = storage_for(l, type, NO_CONTEXT);
            construct(l, address, type, one_operand(l, argument));
            argument = fresh_object(l, address, type, NO_CONTEXT);
        }
        list_push(l->scratch, &converted, argument);
    }
    return converted;
}

typedef enum { HIDES_NONE, HIDES_INHERITED = 1, HIDES_TEMPLATES = 2 } HiddenConstructors;

// The constructors that are not among a class's methods: templates, and those that
// `using Base::Base` brings in.
static HiddenConstructors hidden_constructors(Lowerer *l, const RecordInfo *record)
{
    CXCursor class = clang_getTypeDeclaration(record->type);
    CursorList members = written_members_of(l->scratch, class);
    HiddenConstructors hidden = HIDES_NONE;
    list_each (const CXCursor, member, &members)
        if (clang_getTemplateCursorKind(*member) == CXCursor_Constructor)
            hidden |= HIDES_TEMPLATES;
        else if (member->kind == CXCursor_UsingDeclaration &&
                 string_equal(spelling_of(l->scratch, *member), spelling_of(l->scratch, class)))
            hidden |= HIDES_INHERITED;
    return hidden;
}

static bool suits_exactly(Lowerer *l, CXCursor constructor, ExprResults arguments)
{
    for (size_t i = 0; i < arguments.count; i++)
        if (match_of(l, arguments.items[i], parameter_at(constructor, i)) != MATCH_EXACT)
            return false;
    return true;
}

// For emplace_back and make_unique, clang's choice of constructor is inside the library. One is
// called only if it is better than every other that accepts the arguments.
static void construct_by_arguments(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                                   ExprResults arguments)
{
    CursorList viable = {0};
    list_each (const CXCursor, method, &record->methods)
        if (is_written_constructor(l, *method) && accepts(l, *method, arguments))
            list_push(l->scratch, &viable, *method);
    list_each (const CXCursor, candidate, &viable) {
        bool is_best = suits_exactly(l, *candidate, arguments) || !hidden_constructors(l, record);
        list_each (const CXCursor, other, &viable)
            is_best &= other == candidate || is_better(l, *candidate, *other, arguments);
        if (is_best) {
            call_constructor(l, *candidate, address, converted_for(l, *candidate, arguments));
            return;
        }
    }
    bool has_own = false;
    list_each (const CXCursor, method, &record->methods)
        has_own |= is_written_constructor(l, *method) &&
                   (size_t)clang_Cursor_getNumArguments(*method) >= arguments.count;
    if (!has_own && record->bases.count == 1 && hidden_constructors(l, record) == HIDES_INHERITED) {
        construct(l, address, record->bases.items[0], arguments);
        construct_members_but(l, address, record, record->bases.items[0]);
        return;
    }
    havoc(l, address, GAP_CALL, MAY_WRITE, record->name);
    list_each (const ExprResult, argument, &arguments) {
        if (is_object(l, argument->type) && !clang_isConstQualifiedType(argument->type))
            havoc(l, address_of(l, *argument), GAP_CALL, MAY_WRITE | MAY_FREE, record->name);
        else if (argument->type.kind == CXType_Pointer) // the object may own it from now on
            havoc(l, value_of(l, *argument), GAP_CALL,
                  record->needs_destruction ? MAY_WRITE | MAY_FREE : MAY_WRITE, record->name);
        expose_callable(l, *argument, GAP_CALL, record->name);
    }
}

void construct(Lowerer *l, const IrExpr *address, CXType type, ExprResults arguments)
{
    const RecordInfo *record = record_of(l->unit, type);
    if (arguments.count == 1 && (!record || is_same_class(arguments.items[0].type, type))) {
        initialise_from(l, address, type, arguments.items[0]);
    } else if (record && record->model != MODEL_NONE) {
        model_construct(l, address, record, arguments);
    } else if (!arguments.count) {
        zero_object(l, address, type);
        construct_default(l, address, type);
    } else if (record) {
        construct_by_arguments(l, address, record, arguments);
    } else {
        store(l, address, complex_from(l, lower_type(l, type), arguments));
    }
}

// `T()` and `T{}` are zero before their members are constructed; a plain `T x;` is not.
static bool is_value_initialised(Lowerer *l, CXCursor expression)
{
    const FileText *file;
    Location extent = extent_of(l->unit, expression, &file);
    return file && extent.length && is_closing(file->bytes[extent.offset + extent.length - 1]);
}

static bool construct_inherited(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                                const SourceCall *call)
{
    list_each (const CXType, base, &record->bases) {
        if (!string_equal(call->callee->simple_name,
                          spelling_of(l->scratch, clang_getTypeDeclaration(*base))) ||
            !is_inherited(l, call->callee->declaration))
            continue;
        construct(l, address, *base, call->arguments);
        construct_members_but(l, address, record, *base);
        return true;
    }
    return false;
}

// Of the system's plain structs, only dim3 has a constructor that matters.
static bool construct_dimensions(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                                 ExprResults arguments)
{
    if (!string_equal(record->name, "dim3") || arguments.count != record->fields.count)
        return false;
    for (size_t i = 0; i < arguments.count; i++)
        assign(l, field_operand(l, address, &record->fields.items[i]),
               value_of(l, arguments.items[i]));
    return true;
}

ExprResult lower_construction(Lowerer *l, SourceCall *call)
{
    CXType type = type_of(call->cursor);
    CXCursor constructor = call->callee->declaration;
    const RecordInfo *record = record_of(l->unit, type);
    ExprResults arguments = call->arguments;
    ExprContext context = call->context;
    bool copies = is_copier(constructor, COPY_CONSTRUCTS) && arguments.count == 1;
    if (copies && arguments.items[0].is_fresh && is_same_class(arguments.items[0].type, type))
        return arguments.items[0];

    const IrExpr *address = storage_for(l, type, context);
    if (!record) {
        construct_default(l, address, type);
    } else if (copies && (record->model != MODEL_NONE || is_compiler_written(constructor))) {
        arguments.items[0].is_movable = is_mover(constructor);
        copy_object(l, address, type, arguments.items[0], COPY_CONSTRUCTS);
    } else if (record->model != MODEL_NONE) {
        if (is_thread(record))
            construct_thread(l, address, arguments, context);
        else if (record->model != MODEL_NUMBER || !is_compiler_written(constructor) ||
                 is_value_initialised(l, call->cursor))
            model_construct(l, address, record, arguments);
    } else if (is_compiler_written(constructor)) {
        if (is_value_initialised(l, call->cursor))
            zero_object(l, address, type);
        construct_members_but(l, address, record, NO_TYPE);
    } else if (!construct_inherited(l, address, record, call) &&
               !construct_dimensions(l, address, record, arguments)) {
        call->object = (ExprResult){.address = address, .type = type};
        call->context = NO_CONTEXT;
        emit_call(l, call);
    }
    return fresh_object(l, address, type, context);
}
