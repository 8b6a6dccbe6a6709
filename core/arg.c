#include "arg.h"

#include <string.h>

#include "check.h"
#include "dtype.h"
#include "error.h"

/* These two set only the members that the kind uses: clearing the rest would cost as much as the rest of a
 * launch's checks. */
static weft_arg of_view(arg_kind kind, const weft_view *view) {
    weft_arg out;
    arg *self = (arg *)&out;
    memcpy(&self->view, view, sizeof *view);
    self->kind = kind;
    self->dtype = view->dtype;
    return out;
}

static weft_arg of_bytes(arg_kind kind, weft_dtype dtype, size_t bytes, const void *address, uint64_t value) {
    weft_arg out;
    arg *self = (arg *)&out;
    self->kind = kind;
    self->dtype = dtype;
    self->bytes = bytes;
    self->address = address;
    self->value = value;
    return out;
}

weft_arg weft_in(weft_view view) {
    return of_view(ARG_IN, &view);
}

weft_arg weft_inout(weft_view view) {
    return of_view(ARG_INOUT, &view);
}

weft_arg weft_out(weft_view view) {
    return of_view(ARG_OUT, &view);
}

weft_arg weft_value(const void *value, weft_dtype dtype) {
    uint64_t copy = 0;
    switch (value ? dtype_size(dtype) : 0) {
    case 1: memcpy(&copy, value, 1); break;
    case 2: memcpy(&copy, value, 2); break;
    case 4: memcpy(&copy, value, 4); break;
    case 8: memcpy(&copy, value, 8); break;
    default: break;
    }
    return of_bytes(ARG_VALUE, dtype, dtype_size(dtype), value, copy);
}

weft_arg weft_bytes(const void *value, size_t bytes) {
    return of_bytes(ARG_BYTES, 0, bytes, value, 0);
}

weft_arg weft_local(size_t bytes) {
    return of_bytes(ARG_LOCAL, 0, bytes, NULL, 0);
}

const char *arg_maker(const arg *self) {
    static const char *const makers[] = {"weft_in",    "weft_inout", "weft_out",
                                         "weft_value", "weft_bytes", "weft_local"};
    return makers[self->kind - ARG_IN];
}

weft_status arg_check_list(const weft_arg *args, size_t count) {
    if (count > WEFT_MAX_ARGS)
        return FAIL(WEFT_INVALID_ARGUMENT, "%zu arguments are over the limit of %d; pass fewer", count,
                    WEFT_MAX_ARGS);
    return args || count == 0 ? WEFT_OK : FAIL_NULL("args");
}

weft_status arg_check(const arg *self) {
    switch (self->kind) {
    case ARG_IN: return check_input("its view", &self->view);
    case ARG_INOUT:
    case ARG_OUT: return check_output("its view", &self->view);
    case ARG_VALUE:
    case ARG_BYTES:
        if (self->kind == ARG_VALUE && self->bytes == 0)
            return FAIL(WEFT_INVALID_ARGUMENT, "its value has type %d; use a weft_dtype, such as WEFT_F32",
                        (int)self->dtype);
        return self->address ? WEFT_OK : FAIL_NULL("its value's address");
    case ARG_LOCAL: return WEFT_OK;
    }
    return FAIL(WEFT_INVALID_ARGUMENT,
                "it was never set; make it with weft_in, weft_inout, weft_out, weft_value, weft_bytes or "
                "weft_local");
}
