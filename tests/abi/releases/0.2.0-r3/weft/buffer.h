/* Memory. Size 0 is valid everywhere. A new buffer's contents are undefined. */
#ifndef WEFT_BUFFER_H
#define WEFT_BUFFER_H

#include <weft/status.h>

WEFT_BEGIN_DECLS

/* Device memory, from a pool: a released buffer's memory serves later ones without a driver call. */
WEFT_API weft_status weft_buffer_create(weft_device *device, size_t bytes, weft_buffer **out);

/* Host memory that the device copies to and from without blocking; *host is its address until the last
 * release. Wait for the work that names the buffer before you touch the memory. */
WEFT_API weft_status weft_buffer_create_pinned(weft_device *device, size_t bytes, void **host,
                                               weft_buffer **out);

/* The size that the buffer was created with; 0 for NULL. */
WEFT_API size_t weft_buffer_size(const weft_buffer *buffer);

WEFT_API weft_buffer *weft_buffer_retain(weft_buffer *buffer);
WEFT_API void weft_buffer_release(weft_buffer *buffer);

/* Hands pooled memory back to the driver, after waiting for the work that last used it. */
WEFT_API weft_status weft_device_trim(weft_device *device);

WEFT_END_DECLS

#endif
