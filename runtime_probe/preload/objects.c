#include "runtime_probe/preload/objects.h"

#include "runtime_probe/preload/driver.h"
#include "runtime_probe/preload/memory.h"
#include "runtime_probe/preload/sites.h"
#include "runtime_probe/preload/state.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021 };

// A descriptor in the program's own memory may be copied or overwritten unseen, so it is not
// followed: cuBLAS is asked about it at each use.
typedef enum { LIFE_UNSEEN, LIFE_LIVE, LIFE_DESTROYED } Life;

typedef struct Object {
    int64_t address;
    ObjectKind kind;
    Life life;
    int device;
    int attribute_count;
    int64_t values[MAX_ATTRIBUTES];
    struct Object *next;
} Object;

static Object *buckets[BUCKETS];

static Object *object_at(int64_t address)
{
    Object *object = buckets[(uint64_t)address % BUCKETS];
    while (object && object->address != address)
        object = object->next;
    return object;
}

static Object *object_begin(int64_t address, ObjectKind kind, int device)
{
    Object *object = object_at(address);
    if (!object) {
        object = calloc(1, sizeof *object);
        if (!object)
            return NULL;
        Object **bucket = &buckets[(uint64_t)address % BUCKETS];
        object->next = *bucket;
        *bucket = object;
    }
    *object = (Object){address, kind, LIFE_LIVE, device, .next = object->next};
    const Attribute *attributes = attributes_of(kind, &object->attribute_count);
    for (int slot = 0; slot < object->attribute_count; slot++)
        object->values[slot] = attributes[slot].initial;
    return object;
}

static int64_t value_in(const void *buffer, const Attribute *attribute)
{
    union {
        int32_t narrow;
        int64_t wide;
    } value;
    memcpy(&value, buffer, (size_t)attribute_size(attribute));
    return attribute->passing == PASS_INT32 ? value.narrow : value.wide;
}

static const Routine *getter_for(ObjectKind kind)
{
    static const Routine *_Atomic getters[OBJECT_KIND_COUNT];
    for (size_t i = 0; !getters[kind] && i < routine_count; i++)
        if (routines[i].params[0].object == kind && strstr(routines[i].symbol, "GetAttribute"))
            getters[kind] = &routines[i];
    return getters[kind];
}

static int64_t ask_cublas(const Call *call, int64_t address, const Attribute *attribute)
{
    typedef int Getter(void *object, int name, void *buffer, size_t size, size_t *written);
    Getter *get = (Getter *)site_at(getter_for(attribute->object), call->return_address)->real;
    int64_t buffer = 0;
    size_t written;
    // An older cuBLAS lacks some attributes, and so acts as their initial values say.
    int status = get(as_pointer(address), (int)attribute->number, &buffer,
                     (size_t)attribute_size(attribute), &written);
    return status == 0 ? value_in(&buffer, attribute) : attribute->initial;
}

static Life life_of(const Object *object, const Param *param)
{
    // A cuBLAS handle may stand for the cublasLt handle that it holds.
    bool fits = object && (object->kind == param->object ||
                           (object->kind == OBJECT_HANDLE && param->object == OBJECT_LT_HANDLE));
    return fits ? object->life : LIFE_UNSEEN;
}

// Gives the life of each object, and the attributes of those that are live. An object's attributes
// stand together among the Params, in the order of their slots.
static void recall(Call *call, uint8_t lives[MAX_PARAMS])
{
    const Routine *routine = call->numbers.routine;
    int64_t *values = call->numbers.values;
    ParamIndex next = routine->arity;
    state_lock();
    for (ParamIndex i = 0; i < routine->arity; i++) {
        const Param *param = &routine->params[i];
        if (!param->object)
            continue;
        const Object *object = object_at(values[i]);
        lives[i] = life_of(object, param);
        bool is_live = object && lives[i] == LIFE_LIVE;
        if (is_live && param->object == OBJECT_HANDLE)
            call->device = object->device;
        if (is_live && next < routine->param_count && routine->params[next].owner == i) {
            memcpy(&values[next], object->values, (size_t)object->attribute_count * sizeof *values);
            next += object->attribute_count;
        }
        while (next < routine->param_count && routine->params[next].owner == i)
            values[next++] = UNKNOWN_NUMBER;
    }
    state_unlock();
}

static Fault examine(Call *call, ParamIndex index, Life life)
{
    const Routine *routine = call->numbers.routine;
    const Param *param = &routine->params[index];
    int64_t *values = call->numbers.values;
    if (life == LIFE_DESTROYED)
        return FAULT_DESTROYED_OBJECT;
    if (!values[index])
        return param->may_be_null || routine->action == ACTION_DESTROY ? FAULT_NONE
                                                                       : FAULT_NULL_OBJECT;
    if (!host_is_readable(values[index]))
        return FAULT_WILD_OBJECT;
    if (param->object == OBJECT_HANDLE)
        note_gap(call, GAP_HANDLE);
    for (ParamIndex i = routine->arity; i < routine->param_count; i++)
        if (routine->params[i].owner == index && param->role == ROLE_DESCRIPTOR)
            values[i] = ask_cublas(call, values[index], routine->params[i].attribute);
    return FAULT_NONE;
}

bool objects_examine(Call *call, Problem *problem)
{
    const Routine *routine = call->numbers.routine;
    if (routine->action == ACTION_CREATE || routine->action == ACTION_INITIALISE)
        return true;
    uint8_t lives[MAX_PARAMS] = {LIFE_UNSEEN};
    recall(call, lives);
    for (ParamIndex i = 0; i < routine->arity; i++) {
        if (!routine->params[i].object || lives[i] == LIFE_LIVE)
            continue;
        Fault fault = examine(call, i, lives[i]);
        if (fault) {
            *problem = problem_with(fault, RULE_HANDLE, i);
            return false;
        }
    }
    return true;
}

void objects_before(const Call *call)
{
    Action action = call->numbers.routine->action;
    if (action != ACTION_DESTROY && action != ACTION_INITIALISE)
        return;
    state_lock();
    Object *object = object_at(call->numbers.values[0]);
    if (object)
        object->life = action == ACTION_DESTROY ? LIFE_DESTROYED : LIFE_UNSEEN;
    state_unlock();
}

static void apply_settings(const Call *call, Object *object)
{
    const Routine *routine = call->numbers.routine;
    const int64_t *values = call->numbers.values;
    if (routine->action == ACTION_SET_BY_NAME) {
        const Attribute *attribute = attribute_by_number(
            routine->params[0].object, values[routine_param(routine, ROLE_ATTRIBUTE_NAME)]);
        const void *buffer = as_pointer(values[routine_param(routine, ROLE_ATTRIBUTE_BUFFER)]);
        int64_t size = values[routine_param(routine, ROLE_ATTRIBUTE_SIZE)];
        if (attribute && buffer && size == attribute_size(attribute))
            object->values[attribute->slot] = value_in(buffer, attribute);
        else if (attribute)
            object->life = LIFE_UNSEEN;
    }
    for (ParamIndex i = 1; i < routine->arity; i++)
        if (routine->params[i].attribute)
            object->values[routine->params[i].attribute->slot] = values[i];
}

void objects_after_success(const Call *call)
{
    const Routine *routine = call->numbers.routine;
    Action action = routine->action;
    if (action != ACTION_CREATE && action != ACTION_SET && action != ACTION_SET_BY_NAME)
        return;
    int64_t first = call->numbers.values[0];
    ObjectKind kind = routine->params[0].object;
    int device = action == ACTION_CREATE && kind == OBJECT_HANDLE ? driver_current_device() : -1;
    state_lock();
    Object *object = action == ACTION_CREATE
                         ? object_begin((intptr_t)*(void **)as_pointer(first), kind, device)
                         : object_at(first);
    if (object && object->life == LIFE_LIVE)
        apply_settings(call, object);
    state_unlock();
}
