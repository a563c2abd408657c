// Where a host address is on the device.
#include "analyzer/engine/eval/eval.h"

Value in_mirror(Value host, const Mapping *mapping)
{
    host.region = mapping->mirror;
    return host;
}

bool needs_mapping(const State *state, Value host)
{
    Space space = state_space(state, host);
    return host.kind == VALUE_POINTER && space != SPACE_DEVICE && space != SPACE_MANAGED &&
           host.region->kind != REGION_OBJECT;
}

Value offload_device_address(State *state, Value host)
{
    Engine *engine = state->engine;
    if (!needs_mapping(state, host))
        return host;
    Object object = state_object(state, host.region);
    if (object.mapping)
        return in_mirror(host, object.mapping);
    if (engine_shares_host_memory(engine, host))
        return host;
    Region *root = region_root(host.region);
    if (root == host.region && root->birth && root->kind != REGION_UNKNOWN && !root->prototype &&
        !object.may_be_mapped && !state->lost_statements) {
        host.is_unmapped = true;
        return host;
    }
    // Code that was not seen must have mapped it, so its device copy is unknown memory.
    memory_havoc(state, host);
    Region *mirror = table_find(&engine->memos[MEMO_MIRROR], &host.region, sizeof host.region);
    if (!mirror) {
        bool is_callers =
            root->kind == REGION_UNKNOWN && !poly_depends_on(root->address, SYMBOL_GAP);
        gap_open(engine, GAP_CLAUSE, "use_device");
        mirror = value_fresh(engine, &(IrType){.kind = TYPE_POINTER, .target = &(IrType){0}},
                             is_callers ? SYMBOL_PARAMETER : SYMBOL_OPAQUE,
                             region_name(engine, host.region))
                     .region;
        mirror->space = SPACE_DEVICE;
        mirror->birth = host.region->birth;
        table_insert(&engine->memos[MEMO_MIRROR], &host.region, sizeof host.region, mirror);
    }
    host.region = mirror;
    return host;
}

Value offload_redirect(State *state, Value address)
{
    if (!state->device_depth || address.kind != VALUE_POINTER || address.type == DATA_POINTER)
        return address;
    const Mapping *mapping = state_object(state, address.region).mapping;
    bool is_scalar = poly_is(address.region->bytes, data_type_size(address.type));
    return mapping && !is_scalar ? in_mirror(address, mapping) : address;
}

void offload_note_read(State *state, Value address, Location location)
{
    const Transfer *result = state_object(state, address.region).unfetched;
    if (result && !state->device_depth && !state_object(state, address.region).mapping)
        result->call->outputs[result->operand].stale_read = location;
}
