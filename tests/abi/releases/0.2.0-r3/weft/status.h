/* Errors. Weft never aborts or exits, and prints only for $WEFT_LOG and $WEFT_TRACE. A refused call changes
 * nothing and sets *out to NULL. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

typedef enum weft_status {
    WEFT_OK,
    WEFT_INVALID_ARGUMENT, /* also: a view past its buffer's end, or whose extent overflows */
    WEFT_NOT_FOUND,        /* a device, file or kernel */
    WEFT_UNSUPPORTED,
    WEFT_OUT_OF_MEMORY, /* also: more than max_buffer_bytes */
    WEFT_COMPILE_FAILED,
    WEFT_DEVICE_LOST, /* after a device fault, and for a GPU driver in a forked child; it stays so */
    WEFT_DRIVER_ERROR
} weft_status;

/* The constant's own name, such as "WEFT_NOT_FOUND". Never NULL. */
WEFT_API const char *weft_status_name(weft_status status);

/* This thread's last failure: the cause, the values, the remedy. Valid until its next failure, and ""
 * before its first. */
WEFT_API const char *weft_last_error(void);

WEFT_END_DECLS

#endif
