// Texts, as far as programs choose by them: options, and the names of layers and weights. Each has
// a number, and equal texts have equal numbers.
#include "analyzer/engine/eval/eval.h"
#include "analyzer/ir/build.h"
#include "common/text.h"

#include <inttypes.h>
#include <string.h>

Value text_of_literal(Engine *engine, const char *spelling)
{
    Region *text = table_get(&engine->literals, spelling);
    if (!text) {
        list_push(engine->arena, &engine->spellings, spelling);
        text = region_of_text(engine,
                              poly_constant(engine->algebra, (int64_t)engine->spellings.count));
        table_put(&engine->literals, spelling, text);
    }
    return value_start_of(engine, text);
}

static Value unknown_text(Engine *engine, bool varies)
{
    return value_fresh(engine, &ir_long_type, varies ? SYMBOL_OPAQUE : SYMBOL_EXTERNAL, NULL);
}

Value text_of_value(Engine *engine, Value value)
{
    int64_t number;
    if (value.kind == VALUE_INTEGER && poly_is_constant(value.poly, &number) && number >= 0)
        value = text_of_literal(engine, string_format(engine->arena, "\"%" PRId64 "\"", number));
    return text_number(value) ? value_integer(engine, text_number(value))
                              : unknown_text(engine, value_varies(value));
}

// With its quotes. NULL unless the text is known, and is spelled just as it is.
static const char *spelling_of(const Engine *engine, Value text)
{
    int64_t number;
    if (text.kind != VALUE_INTEGER || !poly_is_constant(text.poly, &number) || number < 1 ||
        (size_t)number > engine->spellings.count)
        return NULL;
    const char *spelling = engine->spellings.items[number - 1];
    return strchr(spelling, '\\') ? NULL : spelling;
}

Value text_join(Engine *engine, Value a, Value b)
{
    enum { MAX_LENGTH = 200 };
    const char *head = spelling_of(engine, a), *tail = spelling_of(engine, b);
    if (!head || !tail || strlen(head) + strlen(tail) > MAX_LENGTH)
        return unknown_text(engine, value_varies(a) || value_varies(b));
    const char *both =
        string_format(engine->arena, "%.*s%s", (int)strlen(head) - 1, head, tail + 1);
    return text_of_value(engine, text_of_literal(engine, both));
}
