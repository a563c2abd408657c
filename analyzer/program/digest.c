#include "analyzer/program/digest.h"

#include "analyzer/ir/serial.h"
#include "analyzer/program/effects.h"

#include <string.h>
#include <xxhash.h>

static void add_bytes(Text *text, const void *bytes, size_t size)
{
    text_append(text, bytes, size);
}

static void add_name(Text *text, const char *name)
{
    add_bytes(text, name ? name : "", name ? strlen(name) + 1 : 1);
}

static void add_names(Text *text, const StringList *names)
{
    add_bytes(text, &names->count, sizeof names->count);
    list_each (const char *const, name, names)
        add_name(text, *name);
}

static void add_effects(Text *text, const Effects *effects)
{
    Effects plain;
    memcpy(&plain, effects, sizeof plain);
    NameSet *const sets[] = {&plain.fields, &plain.globals, &plain.roots};
    _Static_assert(offsetof(Effects, writes_words) - offsetof(Effects, fields) ==
                       LENGTH(sets) * sizeof(NameSet),
                   "every NameSet must be in `sets`");
    for (size_t i = 0; i < LENGTH(sets); i++) {
        add_names(text, &sets[i]->names);
        sets[i]->names = (StringList){0};
    }
    add_bytes(text, &plain, sizeof plain);
}

static Digest digest_of(const Text *text)
{
    XXH128_hash_t hash = XXH3_128bits(text->bytes, text->length);
    return (Digest){hash.low64, hash.high64};
}

static void add_global(Text *text, Global *global)
{
    if (!global->digest.low) {
        Text encoded = {.arena = text->arena};
        ir_encode_global(&encoded, global->ir);
        global->digest = digest_of(&encoded);
    }
    add_bytes(text, &global->digest, sizeof global->digest);
}

const Digest *function_digest(Program *program, Function *function)
{
    if (function->digest.low)
        return &function->digest;
    const IrFunction *ir = function->ir;
    const IrUnit *unit = function->unit;
    const size_t facts[] = {
        ir->parameter_count,
        !ir->location.file,
        function->position,
        function->is_initialiser ? function->cost : 0,
        function->calls_cublas,
        function->reaches_cublas,
        function->allocates,
        function->names_cublas,
        function->calls_pointers,
        function->calls_plain_pointers,
        function->names_a_deallocator,
        unit->memory,
    };
    Text text = {.arena = arena_create()};
    add_bytes(&text, facts, sizeof facts);
    add_name(&text, ir->name);
    add_name(&text, unit->path);
    add_names(&text, &unit->ambiguous_fields);
    add_effects(&text, function_effects(program, function));
    list_each (Global *const, global, &function->globals)
        add_global(&text, *global);
    function->digest = digest_of(&text);
    arena_destroy(text.arena);
    return &function->digest;
}
