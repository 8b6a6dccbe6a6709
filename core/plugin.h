/* One plugin file: loading it, checking its table, and starting its driver. */
#ifndef CORE_PLUGIN_H
#define CORE_PLUGIN_H

#include <weft/backend.h>

enum { PLUGIN_NAME_MAX = 31 };

/* Lives until exit. */
typedef struct plugin {
    weft_backend_info info;
    weft_backend table; /* all zeros if the file did not load */
    size_t order;       /* of discovery */
    bool started;
    bool orphaned; /* this is a forked child, and the driver belongs to the parent */
    struct plugin *next;
} plugin;

/* Gives the plugin's table at this core's size. `path` is absolute. */
weft_status plugin_load(const char *path, weft_backend *table);

/* Starts the driver, and gives its devices as a list. On failure the plugin's info holds the reason. */
weft_device *plugin_start(plugin *self);

/* Makes the pending error the plugin's reason for having no device. */
void plugin_disable(plugin *self, weft_status status);

/* Reads a struct that another release may have made longer or shorter. */
void plugin_read_growing(void *to, size_t to_size, const void *from, size_t from_size);

/* The length of the backend name that `text` starts with. */
size_t plugin_name_span(const char *text);

static inline bool plugin_is_asynchronous(const plugin *self) {
    return self->table.queue_finish != NULL;
}

#endif
