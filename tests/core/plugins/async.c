#include "async.h"

#include "slots.h"

#include <string.h>
#include <unistd.h>

const weft_host *driver_host;

/* Built as "cramped", its chunks are small, and its second device takes no strides. */
#ifdef CRAMPED
#define NAME "cramped"
#define STRIDED_DEVICES 1
#define MEMORY_BYTES (1 << 20)
#else
#define NAME "async"
#define STRIDED_DEVICES 2
#define MEMORY_BYTES 0
#endif

async_control async = {.memory_bytes = MEMORY_BYTES, .hold = stream_hold, .release = stream_release};

static weft_backend_device devices[2];
static pid_t started_in;
static bool has_offered;

static void check_device(const weft_backend_device *device) {
    GUARANTEED(getpid() == started_in);
    GUARANTEED((device == &devices[0] || device == &devices[1]) && device->is_open);
}

static weft_status fault(weft_backend_device *device, const char *slot) {
    async.calls++;
    if (device->is_lost) {
        stream_lose(device);
        return driver_host->fail(WEFT_DEVICE_LOST, "%s met a lost device", slot);
    }
    if (async.fail_in == 0 || (async.fail_slot && strcmp(async.fail_slot, slot) != 0) || --async.fail_in > 0)
        return WEFT_OK;
    if (async.fail_status == WEFT_DEVICE_LOST)
        stream_lose(device);
    return driver_host->fail(async.fail_status, "planted fault in %s", slot);
}

weft_status async_enter(weft_backend_device *device, const char *slot) {
    check_device(device);
    return fault(device, slot);
}

void async_count_made(weft_backend_device *device, size_t bytes) {
    device->objects++;
    async.objects++;
    async.bytes += bytes;
}

void async_count_gone(weft_backend_device *device, size_t bytes) {
    check_device(device);
    device->objects--;
    async.objects--;
    async.bytes -= bytes;
}

static weft_status discover(weft_discovery *discovery) {
    GUARANTEED(!has_offered && (started_in == 0 || started_in == getpid()));
    started_in = getpid();
    async.starts++;
    weft_status status = WEFT_OK;
    for (uint32_t i = 0; i < 2 && status == WEFT_OK; i++) {
        weft_offer *offer = &devices[i].offer;
        *offer = work_offer(i, "Asynchronous test device");
        work_offer_f64(offer);
        offer->dlpack_type = async.dlpack_type;
        /* The core is left to widen bf16. */
        offer->matmul_dtypes |= WEFT_DTYPE_BIT(WEFT_F16);
        if (i < STRIDED_DEVICES)
            offer->flags = WEFT_OFFER_STRIDED_ADD | WEFT_OFFER_STRIDED_SCAN | WEFT_OFFER_STRIDED_REDUCE |
                           WEFT_OFFER_STRIDED_MATMUL | WEFT_OFFER_STRIDED_CONVERT;
        if (async.memory_bytes)
            offer->memory_bytes = offer->max_buffer_bytes = async.memory_bytes;
        if (async.has_programs) {
            offer->features |= WEFT_FEATURE_OPENCL_C;
            offer->max_group_size = 4;
            offer->local_memory_bytes = 1024;
        }
        status = driver_host->offer(discovery, offer);
    }
    has_offered = status == WEFT_OK;
    return status;
}

static weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    GUARANTEED(getpid() == started_in && ordinal < 2);
    weft_status status = fault(&devices[ordinal], __func__);
    if (status != WEFT_OK)
        return status;
    *out = &devices[ordinal];
    GUARANTEED(!atomic_exchange(&(*out)->is_open, true));
    async.device_opens++;
    async.objects++;
    return WEFT_OK;
}

static void device_close(weft_backend_device *device) {
    check_device(device);
    GUARANTEED(device->objects == 0);
    device->is_open = false;
    async.objects--;
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    ENTER(device, __func__);
    GUARANTEED(bytes <= device->offer.max_buffer_bytes &&
               device->bytes + bytes <= device->offer.memory_bytes);
    if (async.free_bytes && device->bytes + bytes > async.free_bytes)
        return driver_host->fail(WEFT_OUT_OF_MEMORY, "the driver is full");
    *out = store_handle(store_add(device->offer.ordinal, bytes, false));
    device->bytes += bytes;
    async.device_bytes_taken += bytes;
    async.allocations++;
    async_count_made(device, bytes);
    return WEFT_OK;
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    async_count_gone(device, bytes);
    allocation *freed = store_find(device->offer.ordinal, memory);
    GUARANTEED(!freed->is_pinned && bytes == freed->bytes);
    device->bytes -= bytes;
    store_remove(freed);
}

static weft_status pinned_alloc(weft_backend_device *device, size_t bytes, void **host, uintptr_t *handle) {
    ENTER(device, __func__);
    if (async.pinned_bytes && async.pinned_bytes_taken + bytes > async.pinned_bytes)
        return driver_host->fail(WEFT_DRIVER_ERROR, "the system will lock no more pages");
    const allocation *added = store_add(device->offer.ordinal, bytes, true);
    *host = added->data;
    *handle = store_handle(added);
    async.pinned_bytes_taken += bytes;
    async.allocations++;
    async_count_made(device, bytes);
    return WEFT_OK;
}

static void pinned_free(weft_backend_device *device, void *host, uintptr_t handle) {
    allocation *freed = store_find(device->offer.ordinal, handle);
    GUARANTEED(freed->is_pinned && host == freed->data);
    async_count_gone(device, freed->bytes);
    store_remove(freed);
}

static weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    ENTER(device, __func__);
    *out = stream_create(device);
    if (!*out)
        return driver_host->fail(WEFT_OUT_OF_MEMORY, "no memory for a queue's thread");
    async_count_made(device, 0);
    return WEFT_OK;
}

static void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    GUARANTEED(stream_device(queue) == device);
    async_count_gone(device, 0);
    stream_destroy(queue);
}

const weft_offer *driver_offer(const weft_call *call) {
    check_device(call->device);
    GUARANTEED(stream_device(call->queue) == call->device);
    return &call->device->offer;
}

weft_status driver_submit(const weft_call *call, const char *slot, const work *task) {
    ENTER(call->device, slot);
    stream_enter(call);
    stream_submit(call->queue, task);
    stream_leave(call);
    async.tasks++;
    return WEFT_OK;
}

/* Waits before it fails, as a driver that reports an earlier task's error does. */
static weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    check_device(device);
    GUARANTEED(stream_device(queue) == device);
    stream_finish(queue);
    return fault(device, __func__);
}

static weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    ENTER(call->device, __func__);
    GUARANTEED(event->device == call->device || !async.devices_are_strangers);
    stream_enter(call);
    stream_wait(call->queue, event);
    stream_leave(call);
    return WEFT_OK;
}

static weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                                weft_backend_event **out) {
    ENTER(device, __func__);
    GUARANTEED(stream_device(queue) == device);
    *out = mark_record(queue, flags & WEFT_EVENT_TIMED);
    async_count_made(device, 0);
    return WEFT_OK;
}

static weft_status event_wait(weft_backend_device *device, weft_backend_event *event) {
    check_device(device);
    GUARANTEED(event->device == device);
    mark_await(event);
    return fault(device, __func__);
}

static weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    check_device(device);
    GUARANTEED(event->device == device);
    *done = event->is_done;
    return fault(device, __func__);
}

static void event_destroy(weft_backend_device *device, weft_backend_event *event) {
    GUARANTEED(event->device == device);
    async_count_gone(device, 0);
    mark_release(event);
}

static weft_status event_elapsed(weft_backend_device *device, weft_backend_event *start,
                                 weft_backend_event *end, double *seconds) {
    ENTER(device, __func__);
    GUARANTEED(start->device == device && start->is_done && start->is_timed);
    GUARANTEED(end->device == device && end->is_done && end->is_timed);
    *seconds = end->seconds - start->seconds;
    return WEFT_OK;
}

const weft_backend *weft_backend_entry(const weft_host *host) {
    static weft_backend table = {
        .abi = WEFT_BACKEND_ABI,
        .size = sizeof table,
        .name = NAME,
        .discover = discover,
        .memory_alloc = memory_alloc,
        .memory_free = memory_free,
        .device_open = device_open,
        .device_close = device_close,
        .queue_create = queue_create,
        .queue_destroy = queue_destroy,
        .queue_finish = queue_finish,
        .queue_wait = queue_wait,
        .event_record = event_record,
        .event_wait = event_wait,
        .event_poll = event_poll,
        .event_destroy = event_destroy,
        .pinned_alloc = pinned_alloc,
        .pinned_free = pinned_free,
    };
    driver_host = host;
    table.flags =
        WEFT_BACKEND_DISCOVERS_AGAIN | (async.devices_are_strangers ? 0 : WEFT_BACKEND_DEVICES_COOPERATE);
    table.event_elapsed = async.has_no_timer ? NULL : event_elapsed;
    contract_install(&table);
    if (async.has_programs)
        programs_install(&table);
    return &table;
}
