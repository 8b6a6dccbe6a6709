/* A plugin with two devices whose queues really run later, each on its own thread and with random delays.
 * This is what a test can set and see of it. */
#ifndef WEFT_TESTS_ASYNC_H
#define WEFT_TESTS_ASYNC_H

#include <weft/backend.h>

#include <stdatomic.h>

typedef struct async_control {
    /* ---- Read when the core loads the plugin and starts its driver */
    bool devices_are_strangers; /* clears WEFT_BACKEND_DEVICES_COOPERATE */
    bool has_no_timer;
    bool has_programs; /* as programs.c describes them */
    uint32_t dlpack_type;
    uint64_t memory_bytes; /* of each device and of its largest buffer, unless it is 0 */

    /* ---- The gate. `hold` stops every queue that exists now; later ones run. A host that waits when
     * nothing more can run opens the gate, so that no test hangs or depends on timing. `release` opens it
     * too, and says whether it was still shut: that is, whether no call has blocked. */
    void (*hold)(void);
    bool (*release)(void);

    /* ---- Faults */
    size_t free_bytes;   /* unless it is 0, each device's driver refuses to hold more than this */
    size_t pinned_bytes; /* likewise, to pin more than this over its whole life */
    /* The fail_in-th call from now that can fail does, counting only fail_slot if that is not NULL. With
     * WEFT_DEVICE_LOST, that device drops its work and fails from then on, and so does any device whose
     * queue was waiting for that work. */
    size_t fail_in;
    const char *fail_slot;
    weft_status fail_status;

    /* ---- Counts so far */
    atomic_size_t calls; /* that can fail */
    atomic_size_t starts, device_opens, allocations, tasks;
    atomic_size_t device_bytes_taken, pinned_bytes_taken;

    /* ---- What exists now */
    atomic_size_t objects; /* open devices, queues, events and allocations */
    atomic_size_t bytes;   /* device and pinned */
} async_control;

WEFT_API extern async_control async;

#endif
