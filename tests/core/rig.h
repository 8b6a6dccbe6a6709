/* The async plugin with both its devices open, and buffers of u32 on them. */
#ifndef WEFT_TESTS_RIG_H
#define WEFT_TESTS_RIG_H

#include "plugins/async.h"
#include "scenario.h"

typedef struct rig_state {
    weft_device *device, *other;
    weft_queue *queue; /* on `device` */
} rig_state;

extern rig_state rig;

/* The plugin's controls. Those for its loading must be set before rig_open. */
async_control *rig_driver(void);

void rig_load(void);
void rig_open(void);

/* Releases the rig and what it has kept, and fails if the driver still holds anything. */
void rig_close(void);

/* A vector that holds first, first + 1 and so on. The caller releases its buffer, or has rig_keep do so. */
weft_view rig_counting(weft_device *device, size_t count, uint32_t first);
weft_view rig_counting_pinned(weft_device *device, size_t count, uint32_t first, uint32_t **host);
weft_view rig_keep(weft_view view);

/* A vector with undefined contents, which no work has touched yet. */
weft_view rig_vector(weft_device *device, size_t count);

/* A queue that rig_close releases. */
weft_queue *rig_queue(weft_device *device);

/* Shuts the gate, and leaves the rig's queue with a copy yet to make from a vector that it then releases.
 * Gives the copy's target. */
weft_view rig_release_while_read(weft_view doomed);

/* Makes the queue's device fail for good, dropping the work that the gate holds. */
void rig_lose(weft_queue *queue);

/* Checks that element i is first + i * step. */
void rig_expect(weft_queue *queue, weft_view vector, uint32_t first, int32_t step);

#endif
