// One path's knowledge: its facts, and an Object for each region that it has changed.
#pragma once

#include "analyzer/engine/state/value.h"
#include "analyzer/symbolic/scenario.h"

typedef enum { LIFE_LIVE, LIFE_ENDED, LIFE_UNSURE } Life;

// What a region holds where it has no cell.
typedef enum {
    FILL_INHERITED, // what its record holds there, or what it held at the entry
    FILL_UNDEFINED,
    FILL_ZERO,
    FILL_AMBIENT, // symbols; the same ones until the epoch changes
    FILL_OPAQUE,
} Fill;

typedef struct Cell {
    const Poly *offset, *bytes; // NULL bytes reach to the end
    Value value;
    const Symbol *counter; // if not NULL, there is such a cell for each iteration of its loop
    const struct Cell *older;
} Cell;

// What a data clause has put on the device.
typedef struct {
    Region *mirror;
    const Poly *start, *bytes; // NULL bytes are unknown
    const Poly *row_bytes;     // of a two-dimensional section
    int references;
    const IrInstruction *clause;
} Mapping;

// An asynchronous copy or cuBLAS call that may still be running.
typedef struct {
    Value stream;
    uint32_t waits; // as stream_waits gave it: any wait since then may have been for it
    Location location;
    struct Record *call; // NULL for a copy
    ParamIndex operand;
} Transfer;

// What freed or destroyed something.
typedef struct {
    const IrInstruction *instruction;
    const struct Frame *frame;
} Ending;

typedef struct {
    Fill fill;
    uint32_t epoch;
    const Cell *cells;
    const struct Write *writes;

    Life life;
    const Ending *ending;
    bool space_is_unknown; // it was registered, or the program asks where it lives

    const Mapping *mapping;
    bool may_be_mapped;        // by code that was not seen
    uint32_t waits;            // of a stream: when the program last waited for it alone
    const Transfer *transfer;  // the last one to write it
    const Transfer *unfetched; // a result that is only in its mirror
} Object;

typedef struct {
    Engine *engine;
    Memory *memory;
    uint32_t stamp; // nodes of the memory with this stamp are not shared
    const Fact *facts;
    Scenario *scenario; // while a call is judged: the choices that its facts are stated under

    const Fact *facts_at_unknown_call; // one that might not return, as an error handler
    bool is_doubtful;                  // it made such a call where another path did not
    bool is_damaged;                   // it ran a function that may have lost statements
    uint32_t waits;                    // changes whenever the program may wait for a stream
    int device_depth;                  // of compute regions
} State;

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

Space state_space(const State *state, Value pointer);
