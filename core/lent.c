#include "lent.h"

#include "error.h"

static weft_status use_on(weft_buffer *buffer, weft_queue *queue) {
    if (!queue_pin(queue))
        return WEFT_OK;
    queue_begin(queue);
    weft_status status = queue_end(queue, buffer_use(buffer, queue));
    queue_unpin(queue);
    return status;
}

/* A queue that opens meanwhile is either seen here, or sees `lent_after` in lent_admit. */
static weft_status follow_everywhere(weft_buffer *buffer) {
    for (const buffer_use_record *use = buffer->uses; use; use = use->next)
        queue_raise(&use->queue->lent_after, use->inherited);
    for (weft_queue *queue = buffer->device->queues; queue; queue = queue->next)
        if (!buffer_is_settled(buffer, queue))
            TRY(use_on(buffer, queue));
    return WEFT_OK;
}

weft_status lent_begin(weft_buffer *buffer) {
    if (buffer->is_lent || !plugin_is_asynchronous(buffer->device->plugin))
        return WEFT_OK;
    TRY(follow_everywhere(buffer));
    buffer->is_lent = true;
    return WEFT_OK;
}

weft_status lent_admit(weft_queue *queue) {
    for (weft_queue *leader = queue->device->queues; leader; leader = leader->next) {
        if (queue_is_done(leader, leader->lent_after))
            continue;
        queue_begin(queue);
        TRY(queue_end(queue, queue_follow(queue, leader)));
    }
    return WEFT_OK;
}

/* An operation that ends after this call, so that whatever shows it done covers the others' work too: an
 * empty one, or if the queue is taken, the one under way or next. */
static uint64_t number_from_now(weft_queue *queue) {
    uint64_t number = queue_current(queue);
    if (!queue_pin(queue))
        return number;
    if (os_lock_try(&queue->turn))
        queue_end(queue, WEFT_OK);
    queue_unpin(queue);
    return number;
}

/* Weft never reuses wrapped memory, so there only the work that other libraries could have given counts. */
void lent_end(weft_buffer *buffer) {
    buffer->is_lent = false;
    for (weft_queue *queue = buffer->device->queues; queue && !queue->device->plugin->orphaned;
         queue = queue->next) {
        if (!queue->is_users || (buffer->kind == POOL_NONE && !queue->is_shared))
            continue;
        buffer_use_record *use = buffer_record_make(buffer, queue);
        if (use)
            use->latest = number_from_now(queue);
        else
            queue_await(queue);
    }
}
