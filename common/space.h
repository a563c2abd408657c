#pragma once

// Where memory lives.
typedef enum {
    SPACE_UNKNOWN,
    SPACE_HOST, // pageable: the stack, globals, malloc
    SPACE_PINNED,
    SPACE_MANAGED,
    SPACE_DEVICE,
} Space;
