#include "registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "error.h"
#include "fork.h"
#include "os.h"
#include "trace.h"

static os_lock lock = OS_LOCK_INIT;
static bool searched;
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

/* A search has no caller to fail to, so what goes wrong is listed as a backend with that reason. */
static void record(const char *path, weft_status status) {
    plugin *failed = status == WEFT_OK ? NULL : append(path, NULL);
    if (failed)
        plugin_disable(failed, status);
}

static void add_found(const char *path) {
    record(path, add(path));
}

static void search_folder(const char *start, size_t length, const char *suffix) {
    char *folder = NULL;
    /* An empty name must not come to mean the current directory. */
    if (length == 0 || asprintf(&folder, "%.*s%s", (int)length, start, suffix) < 0)
        return;
    record(folder, os_folder_libraries(folder, add_found));
    free(folder);
}

/* The user's folders come first, so that a plugin there replaces a shipped one of the same name. */
static void search(void) {
    const char *rest = os_variable("WEFT_BACKEND_PATH");
    while (rest && *rest) {
        size_t length = strcspn(rest, ":");
        search_folder(rest, length, "");
        rest += length + (rest[length] == ':');
    }
    search_folder(os_own_folder(), strlen(os_own_folder()), "/weft-backends");
}

void registry_enter(void) {
    os_lock_take(&lock);
    if (!searched) {
        searched = true;
        fork_watch();
        os_on_fork(NULL, NULL, trace_reset_after_fork);
        trace_file_is_on();
        search();
    }
}

void registry_leave(void) {
    os_lock_drop(&lock);
}

void registry_reset_after_fork(void) {
    os_lock_reset(&lock);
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
    if (self->started || !is_loaded(self))
        return;
    for (weft_device *device = plugin_start(self), *rest = NULL; device; device = rest) {
        rest = device->next;
        weft_device **at = &devices;
        while (*at && !precedes(device->offer.rank, self, device->offer.ordinal, *at))
            at = &(*at)->next;
        device->next = *at;
        *at = device;
    }
}

bool registry_start_rival(const weft_device *best) {
    plugin *rival = NULL;
    for (plugin *each = plugins; each; each = each->next)
        if (is_loaded(each) && !each->started && (!rival || each->table.best_rank > rival->table.best_rank))
            rival = each;
    if (!rival || (best && !precedes(rival->table.best_rank, rival, 0, best)))
        return false;
    registry_start(rival);
    return true;
}

weft_status weft_backend_load(const char *path) {
    if (!path)
        return error_publish("backend_load", FAIL_NULL("path"));
    registry_enter();
    weft_status status = add(path);
    registry_leave();
    return error_publish("backend_load", status);
}

const weft_backend_info *weft_backend_at(size_t index) {
    registry_enter();
    plugin *found = plugins;
    while (found && found->order != index)
        found = found->next;
    if (found)
        registry_start(found);
    registry_leave();
    return found ? &found->info : NULL;
}

const weft_device_info *weft_device_at(size_t index) {
    registry_enter();
    for (plugin *each = plugins; each; each = each->next)
        registry_start(each);
    const weft_device *found = devices;
    for (; found && index > 0; index--)
        found = found->next;
    registry_leave();
    return weft_device_describe(found);
}
