/* Chunks on their way between the host and the device, within an operation of one queue.
 *
 * A driver moves plain host memory slowly, on one thread, and waits for it. So a team copies each chunk to or
 * from one of a ring of pinned slots while the others travel. A slot's download reaches its destination when
 * the slot is next needed, or when the ring closes. */
#ifndef CORE_RING_H
#define CORE_RING_H

#include "queue.h"
#include "team.h"

enum { RING_SLOTS = 8 };

typedef struct ring_slot {
    weft_buffer *buffer;
    weft_backend_event *arrival; /* of the chunk that it holds, if any */
    bool is_download;
    weft_view packed, destination;
} ring_slot;

typedef struct ring {
    weft_queue *queue;
    weft_queue *returns; /* runs the downloads: `queue`, or its companion */
    team helpers;
    ring_slot slots[RING_SLOTS];
    size_t size, turns; /* the slots that can be had, and how often one has been taken */
} ring;

/* Whether the view is host memory that, in bulk, reaches the device faster this way. */
bool ring_suits(const weft_device *device, const weft_view *view);

/* If chunks go `both_ways`, downloads get a queue of their own and run beside later uploads. Their sources
 * must then be temporaries that are not written again before their release. */
weft_status ring_open(ring *self, weft_queue *queue, bool both_ways);

/* As transfer, for chunks, but plain host memory in `to` may be written as late as the ring's close. */
weft_status ring_transfer(ring *self, const weft_view *from, const weft_view *to);

/* Gives `status`, or else its own. Plain host memory is done with either way. */
weft_status ring_close(ring *self, weft_status status);

/* A whole transfer through a ring of its own. `host` is the one of the two views that decides the chunks. */
weft_status ring_copy(weft_queue *queue, const weft_view *from, const weft_view *to, const weft_view *host);

#endif
