/* Changing the float type of elements, within an operation of `queue`. */
#ifndef CORE_CONVERT_H
#define CORE_CONVERT_H

#include "queue.h"

/* The WEFT_DTYPE_BITs of the types that the device converts between. */
static inline uint64_t convert_dtypes(const weft_device *device) {
    return device->slots->convert ? device->offer.convert_dtypes : 0;
}

/* The views are checked, not empty, and of one shape and two types. They may be anywhere, and overlap. */
weft_status convert_anywhere(weft_queue *queue, weft_view from, weft_view to);

/* For views that the backend takes as they are, and that buffer_use has seen. They may be of one type, and
 * `to` may have a stride of 0 where `from` has. */
weft_status convert_submit(weft_queue *queue, const weft_view *from, const weft_view *to);

#endif
