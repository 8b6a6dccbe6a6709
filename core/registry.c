#include "registry.h"

#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "fork.h"
#include "os.h"
#include "text.h"
#include "trace_file.h"

static os_lock lock = OS_LOCK_INIT;
static bool entered, searched;
static bool was_cancellable; /* the lock's holder, who must not end with it */
static plugin *plugins;
static weft_device *devices;

static bool is_loaded(const plugin *self) {
    return self->table.name != NULL;
}

/* With no table, the plugin is named after its file. NULL if there is no memory to list it in. */
static plugin *append(const char *path, const weft_backend *table) {
    size_t path_bytes = strlen(path) + 1;
    plugin *self = calloc(1, sizeof *self + 2 * path_bytes);
    if (!self)
        return NULL;
    self->info.path = memcpy(self + 1, path, path_bytes);
    if (table) {
        self->table = *table;
        self->info.name = table->name;
        self->is_due = true;
    } else {
        const char *slash = strrchr(path, '/'), *file = slash && slash[1] ? slash + 1 : path;
        self->info.name = memcpy((char *)(self + 1) + path_bytes, file, strcspn(file + 1, ".") + 1);
    }
    plugin **end = &plugins;
    for (; *end; end = &(*end)->next)
        self->order++;
    *end = self;
    return self;
}

static weft_status add_resolved(const char *path) {
    for (const plugin *other = plugins; other; other = other->next)
        if (is_loaded(other) && strcmp(other->info.path, path) == 0)
            return WEFT_OK;
    weft_backend table;
    TRY(plugin_load(path, &table));
    for (const plugin *other = plugins; other; other = other->next)
        if (is_loaded(other) && strcmp(other->info.name, table.name) == 0)
            return FAIL(WEFT_INVALID_ARGUMENT,
                        "%s is named \"%s\", which %s already is; remove or rename one", path, table.name,
                        other->info.path);
    return append(path, &table) ? WEFT_OK : FAIL_HOST_MEMORY(sizeof(plugin));
}

static weft_status add(const char *path) {
    char *resolved = NULL;
    TRY(os_path_resolve(path, &resolved));
    weft_status status = add_resolved(resolved);
    free(resolved);
    return status;
}

static bool has_failed(const char *path) {
    const plugin *each = plugins;
    while (each && (is_loaded(each) || strcmp(each->info.path, path) != 0))
        each = each->next;
    return each;
}

/* What goes wrong is listed as a backend with that reason. A shortage ends the search instead, since a later
 * plugin of the same name would take this one's place for good. */
static weft_status record(const char *path, weft_status status) {
    if (status == WEFT_OK || status == WEFT_OUT_OF_MEMORY || has_failed(path))
        return status == WEFT_OUT_OF_MEMORY ? status : WEFT_OK;
    plugin *failed = append(path, NULL);
    if (!failed)
        return FAIL_HOST_MEMORY(sizeof *failed);
    plugin_settle(failed, status);
    return WEFT_OK;
}

static weft_status add_found(const char *path) {
    return record(path, add(path));
}

static weft_status search_folder(const char *start, size_t length, const char *suffix) {
    /* An empty name must not come to mean the current directory. */
    if (length == 0)
        return WEFT_OK;
    char *folder = NULL;
    TRY(text_format(&folder, "%.*s%s", (int)length, start, suffix));
    weft_status status = record(folder, os_folder_libraries(folder, add_found));
    free(folder);
    return status;
}

/* The user's folders come first, so that a plugin there replaces a shipped one of the same name. */
static weft_status search(void) {
    const char *rest = os_variable("WEFT_BACKEND_PATH");
    while (rest && *rest) {
        size_t length = strcspn(rest, ":");
        TRY(search_folder(rest, length, ""));
        rest += length + (rest[length] == ':');
    }
    return search_folder(os_own_folder(), strlen(os_own_folder()), "/weft-backends");
}

weft_status registry_enter(void) {
    os_lock_take(&lock);
    was_cancellable = os_thread_allow_cancel(false);
    if (!searched) {
        fork_block();
        entered = true;
        trace_file_is_on(); /* so that a program that does nothing leaves an empty trace */
        weft_status status = search();
        searched = status == WEFT_OK;
        fork_unblock();
        if (status != WEFT_OK) {
            registry_leave();
            return status;
        }
    }
    for (plugin *each = plugins; each; each = each->next)
        each->is_due |= each->may_retry && !each->orphaned;
    return WEFT_OK;
}

void registry_leave(void) {
    bool restored = was_cancellable;
    os_lock_drop(&lock);
    os_thread_allow_cancel(restored);
}

bool registry_reset_after_fork(void) {
    os_lock_reset(&lock);
    return entered;
}

plugin *registry_plugins(void) {
    return plugins;
}

weft_device *registry_devices(void) {
    return devices;
}

/* Whether a device of this rank, plugin and ordinal is better than `other`. The order does not depend on
 * which drivers have started. */
static bool precedes(uint32_t rank, const plugin *owner, uint32_t ordinal, const weft_device *other) {
    if (rank != other->offer.rank)
        return rank > other->offer.rank;
    return owner != other->plugin ? owner->order < other->plugin->order : ordinal < other->offer.ordinal;
}

void registry_start(plugin *self) {
    if (!self->is_due)
        return;
    weft_device *device = NULL;
    weft_status status = plugin_start(self, &device);
    fork_block();
    plugin_settle(self, status);
    for (weft_device *rest = NULL; device; device = rest) {
        rest = device->next;
        weft_device **at = &devices;
        while (*at && !precedes(device->offer.rank, self, device->offer.ordinal, *at))
            at = &(*at)->next;
        device->next = *at;
        *at = device;
    }
    fork_unblock();
}

bool registry_start_rival(const weft_device *best) {
    plugin *rival = NULL;
    for (plugin *each = plugins; each; each = each->next)
        if (each->is_due && (!rival || each->table.best_rank > rival->table.best_rank))
            rival = each;
    if (!rival || (best && !precedes(rival->table.best_rank, rival, 0, best)))
        return false;
    registry_start(rival);
    return true;
}

static weft_status load(const char *path) {
    if (!path)
        return FAIL_NULL("path");
    TRY(registry_enter());
    fork_block();
    weft_status status = add(path);
    fork_unblock();
    registry_leave();
    return status;
}

weft_status weft_backend_load(const char *path) {
    return error_publish("backend_load", load(path));
}

const weft_backend_info *weft_backend_at(size_t index) {
    if (error_publish("backend_at", registry_enter()) != WEFT_OK)
        return NULL;
    plugin *found = plugins;
    while (found && found->order != index)
        found = found->next;
    if (found)
        registry_start(found);
    registry_leave();
    return found ? &found->info : NULL;
}

const weft_device_info *weft_device_at(size_t index) {
    if (error_publish("device_at", registry_enter()) != WEFT_OK)
        return NULL;
    for (plugin *each = plugins; each; each = each->next)
        registry_start(each);
    const weft_device *found = devices;
    for (; found && index > 0; index--)
        found = found->next;
    registry_leave();
    return weft_device_describe(found);
}
