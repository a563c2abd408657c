// What each call site computes, and whether that was compared with what the program means.
#include "analyzer/obligations/formula.h"
#include "analyzer/report/report.h"

enum { MOST_VARIANTS = 4 };

static void add_variant(Arena *arena, Meaning *meaning, Variant variant)
{
    list_each (const Variant, known, &meaning->variants)
        if (string_equal(known->formula, variant.formula))
            return;
    if (meaning->variants.count < MOST_VARIANTS)
        list_push(
            arena, &meaning->variants,
            (Variant){string_copy(arena, variant.formula), string_copy(arena, variant.shapes)});
}

void meaning_merge(Arena *arena, Meaning *meaning, const Meaning *other)
{
    if (other->is_general && !meaning->is_general)
        meaning->variants.count = 0;
    meaning->is_general |= other->is_general;
    list_each (const Variant, variant, &other->variants)
        if (other->is_general == meaning->is_general)
            add_variant(arena, meaning, *variant);
    if (other->agreement > meaning->agreement || !meaning->evidence) {
        meaning->agreement = other->agreement;
        meaning->evidence = string_copy(arena, other->evidence);
    }
}

void meaning_add(Arena *arena, Meaning *meaning, Call *call)
{
    if (!call->routine->formula)
        return;
    Meaning seen = {.is_general = !call->record->frame->caller,
                    .agreement = call->agreement,
                    .evidence = call->evidence};
    if (seen.is_general > meaning->is_general ||
        (seen.is_general == meaning->is_general && meaning->variants.count < MOST_VARIANTS)) {
        const char **names = formula_names(call, 0);
        list_push(call->engine->arena, &seen.variants,
                  (Variant){formula_both_ways(call, names), formula_shapes(call, names)});
    }
    meaning_merge(arena, meaning, &seen);
}
