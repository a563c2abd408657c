// Nearly every call is sound, and by the time that it comes the processor has forgotten the last.
// So a call first meets a short, straight test: its routine's contract, compiled by the generator
// into a Sieve that calls the functions below. That test never finds fault. It passes a call in
// which check_arguments would find nothing, and leaves any other to it.
#pragma once

#include "runtime_probe/preload/call.h"

typedef struct Screen Screen;
typedef bool Sieve(Screen *screen, const int64_t *values);

// One for each routine; NULL for those without operands, or that always take pointer arrays.
extern Sieve *const sieves[];

bool screen_passes(Call *call, struct Site *site);

typedef struct {
    Measures measures;
    int64_t address;
    uint16_t twins; // a bit for each earlier operand that may be in place with this one
    uint8_t index;  // among the routine's operands
    uint8_t form, place;
    uint8_t type; // of a scalar whose type is an argument
    bool is_written, may_be_null, is_undescribed;
} Sample;

bool screen_operand(Screen *screen, const Sample *sample);

// Whether a scalar that belongs on the host is plainly there. If not, screen_operand can tell more.
bool screen_is_on_host(int64_t address, int64_t length, int64_t element_size);

// As screen_operand, and its bits must suit its type.
bool screen_untyped_scalar(Screen *screen, const Sample *sample);

// False if the call's types are refused. Gives the cudaDataType of the scalars that go by the
// compute type. `key` has a byte for each type.
bool screen_types(Screen *screen, uint64_t key, int64_t *scale_type);
