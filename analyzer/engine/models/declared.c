// The allocators and accessors that the configuration declares.
#include "analyzer/engine/models/models.h"

#include "common/text.h"

bool model_declared_allocator(const Invocation *call)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    list_each (const DeclaredAllocator, declared, &engine->options->allocators) {
        if (!string_equal(declared->function, call->name))
            continue;
        // A method's object is the one argument that is not written between the parentheses.
        int skipped = call->count && !call->site->call->arguments.items[0].text;
        const uintptr_t key[] = {(uintptr_t)declared, (uintptr_t)nth_argument(call, 1).region,
                                 (uintptr_t)nth_argument(call, 1).poly,
                                 (uintptr_t)nth_argument(call, 2).poly};
        Value *known = table_find(&engine->memos[MEMO_DECLARED_BLOCK], key, sizeof key);
        if (!known || !declared->is_accessor) {
            Value bytes =
                nth_argument(call, declared->size_argument ? declared->size_argument + skipped : 0);
            bytes.poly = poly_times(bytes.poly, declared->element_bytes);
            Value pointer = model_allocate(call->at, declared->space, bytes);
            memory_havoc(state, pointer);
            known = arena_copy(engine->arena, &pointer, sizeof pointer);
            table_insert(&engine->memos[MEMO_DECLARED_BLOCK], key, sizeof key, known);
        }
        return_pointer(call, declared->pointer_argument ? declared->pointer_argument + skipped : 0,
                       *known);
        return true;
    }
    return false;
}
