#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include <stdatomic.h>

#include "os.h"
#include "plugin.h"
#include "pool.h"

/* Lives until exit. The driver's device is open while there are references. */
struct weft_device {
    weft_device_info info;
    weft_offer offer; /* without its strings */
    plugin *plugin;
    const weft_backend *slots;
    weft_device *next; /* in the registry */

    /* The same device in the user's own contexts. A closed one serves the next context. */
    _Atomic(weft_device *) next_wrapped;
    bool is_wrapped;
    uintptr_t handle; /* the native device in that context */

    os_lock lock; /* for opening, closing and `relay` */
    atomic_size_t references;
    atomic_bool lost;
    weft_backend_device *native;
    pool pools[POOL_KINDS];
    _Atomic(weft_queue *) queues; /* every queue struct made for it, open or not */
    weft_queue *relay;            /* moves its data for other devices' queues; made on first need */

    struct kept_expression *expressions;
    os_lock expressions_lock; /* for that list */
    os_lock building_lock;    /* held while one is compiled */

    atomic_size_t markers; /* in all its queues; see wrapped.h */
    os_lock markers_lock;
};

/* One allocation, which free() undoes. */
weft_status device_create(plugin *owner, const weft_offer *offer, weft_device **out);

/* Its own, its queues' and those of its wrapped twins. */
void device_reset_locks(weft_device *device);

/* Both give a new reference: to the device itself, or to it in a native context. */
weft_status device_open(weft_device *device, weft_device **out);
weft_status device_open_in(weft_device *device, uintptr_t context, uintptr_t handle, weft_device **out);

static inline bool device_is_gone(const weft_device *device) {
    return device->lost || device->plugin->orphaned;
}

/* Refuses a NULL or lost device. */
weft_status device_check(const weft_device *device);

/* Every slot's status passes through here, which latches a loss. */
static inline weft_status device_report(weft_device *device, weft_status status) {
    if (status == WEFT_DEVICE_LOST)
        device->lost = true;
    return status;
}

weft_status device_relay(weft_device *device, weft_queue **out);

/* Any of these weft_offer_flags. */
static inline bool device_has(const weft_device *device, uint32_t flags) {
    return device->offer.flags & flags;
}

/* Whether its memory is the host's own, behind a driver. */
static inline bool device_is_cpu_driver(const weft_device *device) {
    return device->offer.rank == WEFT_RANK_CPU_DRIVER && !device->info.is_gpu;
}

/* Whether each can wait for the other's events, and transfer with its pinned memory, without the host. */
static inline bool devices_cooperate(const weft_device *a, const weft_device *b) {
    return a == b || (a->plugin == b->plugin && !a->is_wrapped && !b->is_wrapped &&
                      (a->slots->flags & WEFT_BACKEND_DEVICES_COOPERATE));
}

#endif
