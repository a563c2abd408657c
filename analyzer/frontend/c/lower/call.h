// Calls, as the source has them.
#pragma once

#include "analyzer/frontend/c/lower/operand.h"

typedef struct {
    CXCursor cursor; // null if clang dropped it
    const char *text;
    Location location;
    bool is_editable;
} WrittenArgument;

typedef LIST(WrittenArgument) WrittenArguments;

typedef struct {
    CXCursor cursor;        // null for an implicit call
    CXCursor name_cursor;   // the callee's name in the text, or null
    FunctionSymbol *callee; // NULL for a call through
    const IrExpr *pointer;  // this pointer
    CXType signature;
    ExprResult object; // has no address unless this is a method
    ExprResults arguments;
    CursorList sources;       // of the written arguments
    WrittenArguments written; // instead, where some may have been dropped
    CXType result_type;       // as declared: it may be a reference
    ExprContext context;
    const IrExpr *stream, *grid, *block;
    bool is_launch, is_virtual, is_repeated;
} SourceCall;

// call.c
ExprResult lower_call(Lowerer *l, CXCursor expression, ExprContext context);
SourceCall call_to(Lowerer *l, CXCursor function, const IrExpr *object, ExprResults arguments);
ExprResult emit_call(Lowerer *l, const SourceCall *call);
ExprResults one_operand(Lowerer *l, ExprResult operand);
ExprResults operands_from(ExprResults operands, size_t first);

// arguments.c
WrittenArguments written_arguments(Lowerer *l, CXCursor name, const char *spelling,
                                   CursorList arguments, bool may_have_gaps);
Location name_location(Lowerer *l, CXCursor name);

// lambda.c
ExprResult lower_lambda(Lowerer *l, CXCursor expression, ExprContext context);
void bind_captures(Lowerer *l, const RecordInfo *closure, const IrExpr *object);
CXCursor call_operator(Lowerer *l, const RecordInfo *record, size_t arity);
const IrExpr *capture_field(Lowerer *l, const IrExpr *closure, const Capture *capture);
ExprResult invoke(Lowerer *l, ExprResult callable, ExprResults arguments);
