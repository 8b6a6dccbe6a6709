#include "pinned.h"

#include <search.h>

#include "error.h"

static void *buffers; /* a search tree, under the pool's lock */

/* Two that share a byte are equal. */
static int compare(const void *left, const void *right) {
    const weft_buffer *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->host, b_start = (uintptr_t)b->host;
    return (a_start >= b_start + b->capacity) - (b_start >= a_start + a->capacity);
}

weft_status pinned_enter(const weft_buffer *buffer) {
    pool_lock();
    bool entered = tsearch(buffer, &buffers, compare);
    pool_unlock();
    return entered ? WEFT_OK : FAIL_HOST_MEMORY(sizeof *buffer);
}

void pinned_leave(const weft_buffer *buffer) {
    pool_lock();
    tdelete(buffer, &buffers, compare);
    pool_unlock();
}

bool pinned_covers(const void *address) {
    weft_buffer byte = {.host = (void *)address, .capacity = 1};
    pool_lock();
    bool found = tfind(&byte, &buffers, compare);
    pool_unlock();
    return found;
}
