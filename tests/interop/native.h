/* What a test can set and see of the native plugin. The async plugin's controls work on it too. */
#ifndef WEFT_TESTS_NATIVE_H
#define WEFT_TESTS_NATIVE_H

#include <weft/backend.h>

#include <stdatomic.h>

enum {
    NATIVE_STRANGER = 13 /* a handle that every wrap refuses */,
    NATIVE_USUAL_CONTEXT = 100 /* + ordinal */
};

typedef struct native_control {
    bool lacks_a_slot;
    bool first_is_lost; /* as polls of its events tell; the other device notices nothing */
    uint32_t wrapping_flags;
    atomic_size_t wrapped; /* memory, now */
} native_control;

WEFT_API extern native_control native;

#endif
