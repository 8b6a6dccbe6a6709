/* Released buffers wait here, with their memory, for a request of about their size. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include <weft/backend.h>
#include <weft/buffer.h>

typedef enum pool_kind { POOL_DEVICE, POOL_PINNED, POOL_KINDS, POOL_NONE /* wrapped */ } pool_kind;

/* A size class is an eighth of a doubling. */
enum { POOL_STEP_BITS = 3, POOL_CLASSES = (64 << POOL_STEP_BITS) + 1 };

typedef struct pool {
    weft_buffer *idle[POOL_CLASSES];
    uint64_t idle_bytes, held_bytes; /* held: idle or in use */
} pool;

/* Work from the buffer's earlier life may still be in flight; see buffer.h. */
weft_status pool_take(weft_device *device, pool_kind kind, size_t bytes, weft_buffer **out);
/* Likewise, but gives NULL for memory that could be had only by waiting for queues, or not at all. */
weft_status pool_take_spare(weft_device *device, pool_kind kind, size_t bytes, weft_buffer **out);
void pool_put(weft_buffer *buffer);

/* Both free every idle buffer, after waiting for its work; the second, even if that fails. */
weft_status pool_trim(weft_device *device);
void pool_close(weft_device *device);

/* weft_host.trim */
weft_status pool_trim_for(const weft_call *call);

/* One lock guards every pool, and is never held during a driver call. */
void pool_lock(void);
void pool_unlock(void);

#endif
