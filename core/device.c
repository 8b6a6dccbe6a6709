#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "expression.h"
#include "queue.h"
#include "selector.h"

/* Copies `text` to *space, and moves *space past it. */
static const char *keep(char **space, const char *text) {
    const char *kept = *space;
    *space = stpcpy(*space, text) + 1;
    return kept;
}

void device_reset_locks(weft_device *device) {
    os_lock_reset(&device->lock);
    os_lock_reset(&device->expressions_lock);
    os_lock_reset(&device->building_lock);
    os_lock_reset(&device->markers_lock);
    for (weft_queue *queue = device->queues; queue; queue = queue->next)
        queue_reset_locks(queue);
    if (device->next_wrapped)
        device_reset_locks(device->next_wrapped);
}

weft_status device_create(plugin *owner, const weft_offer *offer, weft_device **out) {
    char selector[PLUGIN_NAME_MAX + sizeof ":4294967295"];
    snprintf(selector, sizeof selector, "%s:%u", owner->info.name, offer->ordinal);
    const char *architecture = offer->architecture ? offer->architecture : "";
    const char *driver = offer->driver ? offer->driver : "";
    const char *advice = offer->advice ? offer->advice : "";
    size_t bytes = sizeof **out + sizeof selector + strlen(offer->name) + strlen(architecture) +
                   strlen(driver) + strlen(advice) + 4;
    weft_device *device = calloc(1, bytes);
    if (!device)
        return FAIL_HOST_MEMORY(bytes);

    device->info = (weft_device_info){
        .backend = owner->info.name,
        .is_gpu = offer->flags & WEFT_OFFER_GPU,
        .features = offer->features,
        .compute_units = offer->compute_units,
        .max_group_size = offer->max_group_size,
        .memory_bytes = offer->memory_bytes,
        .max_buffer_bytes = offer->max_buffer_bytes,
        .local_memory_bytes = offer->local_memory_bytes,
    };
    if (owner->table.launch && (offer->features & (WEFT_FEATURE_OPENCL_C | WEFT_FEATURE_CUDA_C)))
        device->info.features |= WEFT_FEATURE_EXPRESSIONS;
    memcpy(device->info.uuid, offer->uuid, sizeof offer->uuid);
    char *space = (char *)(device + 1);
    device->info.selector = keep(&space, selector);
    device->info.name = keep(&space, offer->name);
    device->info.architecture = keep(&space, architecture);
    device->info.driver = keep(&space, driver);
    device->info.advice = advice[0] ? keep(&space, advice) : NULL;

    device->offer = *offer;
    device->offer.name = device->offer.architecture = device->offer.driver = device->offer.advice = NULL;
    device->plugin = owner;
    device->slots = &owner->table;
    device_reset_locks(device);
    *out = device;
    return WEFT_OK;
}

weft_status device_check(const weft_device *device) {
    if (!device)
        return FAIL_NULL("device");
    if (device->plugin->orphaned)
        return FAIL(WEFT_DEVICE_LOST,
                    "%s is lost, because its driver started before this process was forked; use cpu, or "
                    "fork before the first use",
                    device->info.selector);
    if (device->lost)
        return FAIL(WEFT_DEVICE_LOST, "%s was lost to an earlier fault; restart the program to use it again",
                    device->info.selector);
    return WEFT_OK;
}

weft_status device_open(weft_device *device, weft_device **out) {
    TRY(device_check(device));
    weft_status status = WEFT_OK;
    os_lock_take(&device->lock);
    if (device->references == 0 && device->slots->device_open)
        status = device_report(device, device->slots->device_open(device->offer.ordinal, &device->native));
    if (status == WEFT_OK)
        *out = weft_device_retain(device);
    os_lock_drop(&device->lock);
    return status;
}

static weft_status add_twin(weft_device *device, weft_device **out) {
    weft_offer offer = device->offer;
    offer.name = device->info.name;
    offer.architecture = device->info.architecture;
    offer.driver = device->info.driver;
    offer.advice = device->info.advice;
    TRY(device_create(device->plugin, &offer, out));
    (*out)->is_wrapped = true;
    (*out)->next_wrapped = device->next_wrapped;
    device->next_wrapped = *out;
    return WEFT_OK;
}

/* Under the device's lock, without which no twin can go from closed to open. */
static weft_status open_twin(weft_device *device, uintptr_t context, uintptr_t handle, weft_device **out) {
    weft_device *closed = NULL;
    for (weft_device *twin = device->next_wrapped; twin && !*out; twin = twin->next_wrapped) {
        os_lock_take(&twin->lock);
        if (twin->references == 0)
            closed = twin;
        else if (twin->handle == handle && twin->slots->device_native(twin->native) == context)
            *out = weft_device_retain(twin);
        os_lock_drop(&twin->lock);
    }
    if (*out)
        return WEFT_OK;
    TRY(closed ? WEFT_OK : add_twin(device, &closed));
    TRY(device->slots->device_wrap(device->offer.ordinal, context, handle, &closed->native));
    closed->handle = handle;
    closed->lost = false;
    *out = weft_device_retain(closed);
    return WEFT_OK;
}

weft_status device_open_in(weft_device *device, uintptr_t context, uintptr_t handle, weft_device **out) {
    weft_device *found = NULL;
    os_lock_take(&device->lock);
    weft_status status = open_twin(device, context, handle, &found);
    os_lock_drop(&device->lock);
    TRY(status);
    status = device_check(found);
    if (status == WEFT_OK)
        *out = found;
    else
        weft_device_release(found);
    return status;
}

static weft_status open_device(const char *selector, uint32_t needs, weft_device **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    weft_device *device = NULL;
    TRY(selector_choose(selector, needs, &device));
    return device_open(device, out);
}

weft_status weft_device_open(const char *selector, uint32_t needs, weft_device **out) {
    return error_publish("device_open", open_device(selector, needs, out));
}

const weft_device_info *weft_device_describe(const weft_device *device) {
    return device ? &device->info : NULL;
}

weft_status device_relay(weft_device *device, weft_queue **out) {
    os_lock_take(&device->lock);
    weft_status status = device->relay ? WEFT_OK : queue_open(device, &device->relay);
    *out = device->relay;
    os_lock_drop(&device->lock);
    return status;
}

static void close_device(weft_device *device) {
    if (device->relay)
        queue_close(device->relay);
    device->relay = NULL;
    expression_forget_all(device);
    pool_close(device);
    if (device->slots->device_close)
        device->slots->device_close(device->native);
    device->native = NULL;
}

weft_device *weft_device_retain(weft_device *device) {
    if (device)
        device->references++;
    return device;
}

void weft_device_release(weft_device *device) {
    if (!device || device->plugin->orphaned)
        return;
    /* Only the last reference needs the lock, to keep an open from meeting a half-closed device. */
    for (size_t seen = device->references; seen > 1;)
        if (atomic_compare_exchange_weak(&device->references, &seen, seen - 1))
            return;
    os_lock_take(&device->lock);
    if (--device->references == 0)
        close_device(device);
    os_lock_drop(&device->lock);
}
