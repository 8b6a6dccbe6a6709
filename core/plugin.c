#include "plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "buffer.h"
#include "cache.h"
#include "device.h"
#include "error.h"
#include "fork.h"
#include "os.h"
#include "trace.h"

#define END_OF(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

struct weft_discovery {
    plugin *plugin;
    weft_device *devices;
};

void plugin_read_growing(void *to, size_t to_size, const void *from, size_t from_size) {
    memset(to, 0, to_size);
    memcpy(to, from, from_size < to_size ? from_size : to_size);
}

static weft_status check_offer(const weft_discovery *discovery, const weft_offer *offer) {
    const weft_backend *table = &discovery->plugin->table;
    bool host_memory = offer->flags & WEFT_OFFER_HOST_MEMORY;
    const char *fault = NULL;
    if (!offer->name || offer->memory_bytes == 0 || offer->max_buffer_bytes == 0)
        fault = "needs a size, a name, memory_bytes and max_buffer_bytes";
    else if (offer->rank > table->best_rank)
        fault = "has a rank above the backend's best_rank";
    else if (host_memory && plugin_is_asynchronous(discovery->plugin))
        fault = "has WEFT_OFFER_HOST_MEMORY, which is for synchronous backends";
    else if (!host_memory && (!table->upload || !table->download))
        fault = "needs the upload and download slots, or WEFT_OFFER_HOST_MEMORY";
    for (const weft_device *device = discovery->devices; device; device = device->next)
        if (device->offer.ordinal == offer->ordinal)
            fault = "was made twice";
    if (fault)
        return FAIL(WEFT_INVALID_ARGUMENT, "the offer of device %u %s; fix the plugin", offer->ordinal,
                    fault);
    return WEFT_OK;
}

static weft_status take_offer(weft_discovery *discovery, const weft_offer *theirs) {
    weft_offer offer;
    plugin_read_growing(&offer, sizeof offer, theirs, theirs->size);
    TRY(check_offer(discovery, &offer));
    weft_device *device = NULL;
    TRY(device_create(discovery->plugin, &offer, &device));
    device->next = discovery->devices;
    discovery->devices = device;
    return WEFT_OK;
}

static const weft_host host = {
    .abi = WEFT_BACKEND_ABI,
    .size = sizeof host,
    .revision = WEFT_BACKEND_REVISION,
    .fail = error_fail,
    .offer = take_offer,
    .scratch = buffer_scratch,
    .library_open = os_library_open,
    .library_function = os_library_function,
    .dtype_size = weft_dtype_size,
    .dtype_name = weft_dtype_name,
    .cache_load = cache_load,
    .cache_store = cache_store,
    .file_find = os_file_find,
    .process_run = os_process_run,
    .trim = pool_trim_for,
    .trace_begin = trace_host_begin,
    .trace_end = trace_host_end,
};

size_t plugin_name_span(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-");
}

static bool is_valid_name(const char *name) {
    size_t length = name ? plugin_name_span(name) : 0;
    return length > 0 && length <= PLUGIN_NAME_MAX && name[length] == '\0' && strcmp(name, "gpu") != 0;
}

static const char *find_fault(const weft_backend *table) {
    int asynchronous = !!table->queue_finish + !!table->queue_wait + !!table->event_record +
                       !!table->event_wait + !!table->event_poll + !!table->event_destroy;
    int programs = !!table->program_build + !!table->program_destroy + !!table->kernel_get +
                   !!table->kernel_destroy + !!table->launch;
    int handles = !!table->device_native + !!table->queue_native + !!table->memory_native +
                  !!table->device_find + !!table->device_wrap + !!table->queue_wrap + !!table->memory_wrap +
                  !!table->memory_unwrap;
    if (!is_valid_name(table->name))
        return "needs a name of 1 to 31 of a-z, 0-9, '_' and '-', other than \"gpu\"";
    if (!table->discover || !table->memory_alloc || !table->memory_free || !table->copy)
        return "lacks one of the required slots discover, memory_alloc, memory_free and copy";
    if (!table->device_open != !table->device_close)
        return "needs both of device_open and device_close, or neither";
    if (!table->queue_create != !table->queue_destroy)
        return "needs both of queue_create and queue_destroy, or neither";
    if (!table->pinned_alloc != !table->pinned_free)
        return "needs both of pinned_alloc and pinned_free, or neither";
    if (asynchronous != 0 && asynchronous != 6)
        return "needs all of queue_finish, queue_wait, event_record, event_wait, event_poll and "
               "event_destroy, or none";
    if (programs != 0 && programs != 5)
        return "needs all of program_build, program_destroy, kernel_get, kernel_destroy and launch, or none";
    if (handles != 0 && (handles != 8 || !table->device_open || !table->queue_create))
        return "needs all eight slots for native handles, with device_open and queue_create, or none";
    return NULL;
}

static weft_status read_table(const char *path, const weft_backend *theirs, weft_backend *table) {
    if (!theirs)
        return FAIL(WEFT_UNSUPPORTED, "%s gave no table to Weft %s; get a build of it for this version", path,
                    weft_version());
    if (theirs->abi != WEFT_BACKEND_ABI)
        return FAIL(WEFT_UNSUPPORTED, "%s has plugin ABI version %u, but Weft has %d; rebuild it", path,
                    theirs->abi, WEFT_BACKEND_ABI);
    if (theirs->size < END_OF(weft_backend, copy) || theirs->size % sizeof table->copy != 0)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "%s has a table of %u bytes, too short for the required slots or ending inside a slot; "
                    "set its size to sizeof(weft_backend)",
                    path, theirs->size);
    plugin_read_growing(table, sizeof *table, theirs, theirs->size);
    const char *fault = find_fault(table);
    return fault ? FAIL(WEFT_INVALID_ARGUMENT, "%s %s; fix the plugin", path, fault) : WEFT_OK;
}

weft_status plugin_load(const char *path, weft_backend *table) {
    TRY(os_library_check(path));
    void *library = NULL;
    weft_status status = os_library_open(path, &library);
    if (status == WEFT_NOT_FOUND)
        return FAIL(WEFT_INVALID_ARGUMENT, "%s does not load (%s); install what it needs, or rebuild it",
                    path, error_pending());
    TRY(status);
    typedef const weft_backend *entry_point(const weft_host *);
    entry_point *entry = (entry_point *)os_library_function(library, "weft_backend_entry");
    if (!entry)
        return FAIL(WEFT_INVALID_ARGUMENT, "%s has no entry point; a plugin exports weft_backend_entry",
                    path);
    const weft_backend *theirs = entry(&host);
    TRY(read_table(path, theirs, table));
    return cache_admit(theirs);
}

void plugin_settle(plugin *self, weft_status status) {
    self->may_retry &= status == WEFT_OUT_OF_MEMORY;
    self->info.status = status;
    self->info.reason = status == WEFT_OK || self->may_retry ? NULL : strdup(error_pending());
    if (status != WEFT_OK && !self->info.reason) {
        snprintf(self->reason, sizeof self->reason, "%s", error_pending());
        self->info.reason = self->reason;
    }
    error_clear();
}

weft_status plugin_start(plugin *self, weft_device **devices) {
    /* Until it is settled, this is what a forked child sees. */
    fork_block();
    self->started = true;
    self->is_due = false;
    self->may_retry = self->table.flags & WEFT_BACKEND_DISCOVERS_AGAIN;
    self->info.status = WEFT_DEVICE_LOST;
    self->info.reason =
        "its driver was starting when this process was forked; use cpu, or fork before the first use";
    fork_unblock();

    weft_discovery discovery = {.plugin = self};
    error_clear();
    weft_status status = self->table.discover(&discovery);
    if (status == WEFT_OK && !discovery.devices)
        status = FAIL(WEFT_NOT_FOUND, "its driver has no device");
    while (status != WEFT_OK && discovery.devices) {
        weft_device *device = discovery.devices;
        discovery.devices = device->next;
        free(device);
    }
    *devices = discovery.devices;
    return status;
}
