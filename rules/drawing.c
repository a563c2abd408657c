// Evaluates the contract on a witness's numbers, to say which cells the call touches.
#include "rules/drawing.h"

#include "common/text.h"
#include "rules/footprint.h"

enum { VECTOR_WIDTH = 16, SOME_ADDRESS = 1 << 12 };

// A witness may come from a file, and hold anything.
static bool is_modest(int64_t number)
{
    return number > -((int64_t)1 << 56) && number < (int64_t)1 << 56;
}

static bool is_plain_name(const char *text)
{
    const char *end = text;
    while (end && is_identifier_character(*end))
        end++;
    return end != text && !*end;
}

static const WitnessArgument *argument_named(const Witness *witness, const char *name)
{
    list_each (const WitnessArgument, argument, &witness->call)
        if (string_equal(argument->name, name))
            return argument;
    return NULL;
}

static const WitnessBuffer *buffer_of(const Witness *witness, const WitnessValue *value)
{
    bool is_pointer =
        value && value->kind == WITNESS_POINTER && value->buffer < witness->buffers.count;
    return is_pointer ? &witness->buffers.items[value->buffer] : NULL;
}

// What a pointer to the start of a buffer points at, or NULL.
static const WitnessValue *first_element(const Witness *witness, const WitnessValue *pointer)
{
    const WitnessBuffer *buffer = buffer_of(witness, pointer);
    return buffer && pointer->offset == 0 && buffer->contents.count ? buffer->contents.items : NULL;
}

// The parameter's value; for a grouped routine, that of the first group.
static int64_t number_of(const Witness *witness, const Param *param)
{
    const WitnessArgument *argument = argument_named(witness, param->name);
    if (!argument)
        return param->attribute ? param->attribute->initial : UNKNOWN_NUMBER;
    const WitnessValue *value = &argument->value;
    if (param->per_group && param->role != ROLE_OPERAND)
        value = first_element(witness, value);
    if (!value)
        return UNKNOWN_NUMBER;
    if (value->kind != WITNESS_INTEGER)
        return value->kind == WITNESS_NULL ? 0 : SOME_ADDRESS;
    return param->passing == PASS_LETTER ? flag_from_letter(param->role, value->integer)
                                         : value->integer;
}

static int64_t width_of(const Picture *picture)
{
    if (picture->is_matrix)
        return picture->pitch > picture->rows ? picture->pitch : picture->rows;
    int64_t span = picture->end > picture->size ? picture->end : picture->size;
    return span < 1 ? 1 : span < VECTOR_WIDTH ? span : VECTOR_WIDTH;
}

// Puts the footprint, which is in bytes, into the picture. False if it cannot be drawn.
static bool measure(Picture *picture, const WitnessBuffer *buffer, Footprint bytes, int64_t unit)
{
    if (unit <= 0 || footprint_is_empty(&bytes) || bytes.pitch < 0 || buffer->bytes < 0)
        return false;
    const int64_t numbers[] = {
        bytes.start,          bytes.run, bytes.pitch, bytes.stride, footprint_lowest(&bytes),
        footprint_end(&bytes)};
    for (size_t i = 0; i < LENGTH(numbers); i++)
        if (!is_modest(numbers[i]) || numbers[i] % unit != 0)
            return false;
    if (!picture->buffer)
        picture->buffer = buffer->name ? buffer->name : picture->operand;
    picture->state = buffer->freed                 ? "freed"
                     : buffer->space == SPACE_HOST ? "in host memory"
                                                   : NULL;
    picture->size = buffer->bytes / unit;
    picture->is_size_known = !buffer->size_chosen;
    picture->start = bytes.start / unit;
    picture->rows = bytes.run / unit;
    picture->columns = bytes.runs;
    picture->pitch = bytes.pitch / unit;
    picture->count = bytes.count;
    picture->stride = bytes.stride / unit;
    picture->lowest = footprint_lowest(&bytes) / unit;
    picture->end = footprint_end(&bytes) / unit;
    picture->width = width_of(picture);
    return is_modest(buffer->bytes);
}

static void add_pointer_array(Arena *arena, PictureList *pictures, Picture picture,
                              const WitnessBuffer *buffer, int64_t start, int64_t count)
{
    int64_t unit = data_type_size(DATA_POINTER);
    picture.element = "pointer";
    if (buffer && is_modest(count) && is_modest(start) &&
        measure(&picture, buffer, (Footprint){start, count * unit, .runs = 1, .count = 1}, unit))
        list_push(arena, pictures, picture);
}

static void add_operand(Arena *arena, PictureList *pictures, const Witness *witness,
                        const Numbers *call, const Operand *operand)
{
    const char *name = call->routine->params[operand->pointer].name;
    const WitnessArgument *argument = argument_named(witness, name);
    if (!argument || operand->form == FORM_SCALAR ||
        (operand->is_present && term_value(operand->is_present, call) != 1) ||
        (operand->is_undescribed && term_value(operand->is_undescribed, call) != 0))
        return;
    Picture picture = {.operand = name, .is_culprit = string_equal(name, witness->culprit)};
    const WitnessValue *pointer = &argument->value;
    if (pointer->offset == 0 && is_plain_name(argument->text)) // prefer the name at the call
        picture.buffer = argument->text;
    if (operand->is_indirect && term_value(operand->is_indirect, call) == 1) {
        if (picture.is_culprit && operand->count)
            add_pointer_array(arena, pictures, picture, buffer_of(witness, pointer),
                              pointer->offset, term_value(operand->count, call));
        pointer = first_element(witness, pointer);
        picture.buffer = NULL;
        picture.operand = string_format(arena, "the first of %s", name);
    }

    DataType type = operand_type(operand, call);
    picture.element = type == DATA_UNKNOWN ? "element" : data_type_c_name(type);
    picture.is_matrix = operand->form == FORM_MATRIX || operand->form == FORM_BAND;
    picture.is_written = operand->access & ACCESS_WRITE;
    const WitnessBuffer *buffer = buffer_of(witness, pointer);
    Footprint bytes;
    if (!buffer || !operand_footprint(operand, call, pointer->offset, &bytes) ||
        !measure(&picture, buffer, bytes, operand_element_size(operand, call)))
        return;
    int64_t step =
        argument->row_step > argument->column_step ? argument->row_step : argument->column_step;
    picture.is_laid_out = step > 0 && is_modest(step);
    if (picture.is_laid_out)
        picture.width = step;
    if (picture.is_culprit || picture.is_size_known || picture.is_laid_out)
        list_push(arena, pictures, picture);
}

PictureList finding_pictures(Arena *arena, const Finding *finding)
{
    PictureList pictures = {0};
    const Witness *witness = finding->witness;
    Numbers call = {.routine =
                        witness && witness->routine ? routine_by_symbol(witness->routine) : NULL};
    if (!call.routine)
        return pictures;
    for (ParamIndex i = 0; i < call.routine->param_count; i++)
        call.values[i] = number_of(witness, &call.routine->params[i]);
    for (int i = 0; i < call.routine->operand_count; i++)
        add_operand(arena, &pictures, witness, &call, &call.routine->operands[i]);
    return pictures;
}
