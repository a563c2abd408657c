// The state of one path: its path condition, and an Object for each region that it has changed.
#pragma once

#include "analyzer/engine/state/order.h"
#include "analyzer/solver/scenario.h"

typedef enum { LIFE_LIVE, LIFE_ENDED, LIFE_UNSURE } Life;

// What a region holds where it has no cell.
typedef enum {
    FILL_INHERITED, // what its record holds there, or what it held at the entry
    FILL_UNDEFINED,
    FILL_ZERO,

    // A load gives a symbol of this origin, and the same one until the epoch changes.
    FILL_INPUT,
    FILL_EXTERNAL,
    FILL_OVERWRITTEN, // like FILL_EXTERNAL, but the gap may have left the old values
    FILL_OPAQUE,
} Fill;

typedef struct Cell {
    const Poly *offset, *bytes; // NULL bytes reach to the end
    Value value;
    const Symbol *counter; // if not NULL, there is such a cell for each iteration of its loop
    const struct Cell *older;
    uint32_t time;                     // of the store
    const Gap *gap;                    // why its value is unknown, or NULL
    const struct LoopBinding *binding; // if not NULL, the cell is a member's copy of its prototype
} Cell;

// The condition of an `if` clause, which the mapping assumes to hold.
typedef struct MapCondition {
    Test test;
    const struct MapCondition *earlier;
} MapCondition;

// What data clauses have put on the device.
typedef struct {
    Region *mirror;
    const Poly *start, *bytes;   // NULL bytes are unknown
    const Poly *row_bytes;       // of a two-dimensional section
    int structured, dynamic;     // OpenACC's reference counts. OpenMP has only the second
    const IrInstruction *clause; // the clause that created the mapping
    const MapCondition *conditions;
    const Gap *gap; // why the memory may not be mapped after all, or NULL
    bool is_lost;   // the gap has made the counts unknown too
} Mapping;

// An operand that a cuBLAS call has written.
typedef struct {
    struct Record *call;
    ParamIndex operand;
} Transfer;

// The fields with these names may have been written, at any depth.
typedef struct ChangedFields {
    const NameSet *names;
    const Gap *gap;
    Fill fill;
    uint32_t epoch;
    const struct ChangedFields *older;
    const Poly *element; // if a store such as `a[i].x = 1` is the cause, the offset of `a[i]`
} ChangedFields;

// What freed or destroyed something.
typedef struct {
    const IrInstruction *instruction;
    const struct Frame *frame;
} Ending;

typedef struct {
    Fill fill;
    uint32_t epoch;
    const Gap *gap;        // the gap that the fill comes from, or NULL
    const Poly *old_value; // of an integer with FILL_OVERWRITTEN: what it held before; or NULL
    const ChangedFields *changed_fields;
    const Cell *cells;
    const struct Unwritten *unwritten;
    const struct Write *writes;

    Life life;
    const Ending *ending;
    const Gap *life_gap;  // why it is LIFE_UNSURE
    const Gap *space_gap; // why its memory space is unknown, as after cudaHostRegister; or NULL
    Assumptions assumptions;

    const Mapping *mapping;
    bool may_be_mapped;        // by code that was not seen
    const Transfer *unfetched; // a cuBLAS result that has not been copied back from the device
} Object;

typedef struct {
    const char *types; // as in IrBlock.thrown; NULL if nothing has been thrown
    bool is_in_flight; // it is on its way from a call to the block that unwinds
    bool is_from_gap;
} Exception;

struct State {
    Engine *engine;
    Memory *memory;
    uint32_t stamp; // nodes of the memory with this stamp are not shared
    const Fact *facts;
    Scenario *scenario; // while a call is checked: the case split that `facts` is stated under

    // In `if (m != n) complain();` a function that is not followed may well end the program.
    const Gap *possible_exit; // the last such call
    const Fact *facts_at_possible_exit, *facts_at_pointer_store;
    const Gap *exit_gap; // a possible exit on this path that a sibling path does not have

    const Gap *lost_statements; // the path ran a function that had parse errors
    Exception exception;
    const Gap *device_gap; // the last gap that may have changed the current device
    uint32_t device_gap_time;
    const PendingAccess *pending;
    // The stream that is being captured into a graph, or NULL. After a possible wait it is not
    // sure.
    const Region *capture_stream;
    uint32_t capture_start;
    uint32_t last_possible_wait; // when code that is not followed may last have waited for a stream
    uint32_t last_implicit_wait; // see order_note_implicit_wait
    int device_depth;            // how many compute regions the path is inside
};

typedef LIST(State *) StateList;

State *state_fork(State *state);

// The memory as it is now; later changes leave it alone.
const Memory *state_snapshot(State *state);

// NULL if the region has never been changed.
const Object *memory_find(const Memory *memory, const Region *region);
Object state_object(const State *state, const Region *region);
void state_put(State *state, const Region *region, Object object);
void state_remove(State *state, const Region *region); // with its fields

// The regions whose objects differ, in the order of their creation.
RegionList memory_differences(Engine *engine, const Memory *a, const Memory *b);

// Whether the margin is not negative, given that sizes from outside are at least 1.
bool facts_prove_for_sizes(const Fact *facts, const Poly *margin);

Space state_space(const State *state, Value pointer);
