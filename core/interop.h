/* The public functions of these names, with a failure left pending. */
#ifndef CORE_INTEROP_H
#define CORE_INTEROP_H

#include <weft/interop.h>

#include "wrapped.h"

weft_status interop_buffer_native(weft_buffer *buffer, uintptr_t *out);
weft_status interop_buffer_wrap(weft_device *device, uintptr_t native, size_t bytes, bool is_read_only,
                                wrapped_owner owner, weft_buffer **out);

#endif
