/* What a weft_arg holds. */
#ifndef CORE_ARG_H
#define CORE_ARG_H

#include <weft/launch.h>

/* Far from 0, so that memory which was never set is unlikely to pass for an argument. */
typedef enum arg_kind { ARG_IN = 0x77656601, ARG_INOUT, ARG_OUT, ARG_VALUE, ARG_BYTES, ARG_LOCAL } arg_kind;

#define ARG_BIT(kind) (1u << ((kind)-ARG_IN))

typedef struct __attribute__((may_alias)) arg {
    union {
        struct {
            arg_kind kind;
            weft_dtype dtype;    /* of a view or a value */
            size_t bytes;        /* of the other three */
            const void *address; /* that weft_value or weft_bytes was given */
            uint64_t value;
            weft_view view;
        };
        weft_arg opaque;
    };
} arg;
_Static_assert(sizeof(arg) == sizeof(weft_arg), "an array of one is an array of the other");

static inline bool arg_is_view(const arg *self) {
    return self->kind >= ARG_IN && self->kind <= ARG_OUT;
}

static inline bool arg_is_written(const arg *self) {
    return self->kind == ARG_INOUT || self->kind == ARG_OUT;
}

/* The bytes of a weft_value or a weft_bytes. */
static inline const void *arg_value(const arg *self) {
    return self->kind == ARG_VALUE ? &self->value : self->address;
}

/* "weft_in", and so on. */
const char *arg_maker(const arg *self);

weft_status arg_check_list(const weft_arg *args, size_t count);

/* A failure's message continues one that names the argument. */
weft_status arg_check(const arg *self);

#endif
