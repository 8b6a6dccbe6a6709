/* One plugin file: loading it, checking its table, and starting its driver. */
#ifndef CORE_PLUGIN_H
#define CORE_PLUGIN_H

#include <weft/backend.h>

enum { PLUGIN_NAME_MAX = 31, PLUGIN_REASON_BYTES = 512 };

/* Lives until exit. */
typedef struct plugin {
    weft_backend_info info;
    weft_backend table; /* all zeros if the file did not load */
    size_t order;       /* of discovery */
    bool started;
    bool is_due;    /* discover is to be called when its devices are next needed */
    bool may_retry; /* and again, since the last call met a shortage or never returned */
    bool orphaned;  /* this is a forked child, and the driver belongs to the parent */
    struct plugin *next;
    char reason[PLUGIN_REASON_BYTES]; /* where the heap's memory cannot be relied on */
} plugin;

/* Gives the plugin's table at this core's size. `path` is absolute. */
weft_status plugin_load(const char *path, weft_backend *table);

/* Starts the driver, and gives its devices as a list. plugin_settle follows, with the status. */
weft_status plugin_start(plugin *self, weft_device **devices);

/* Makes the pending error, if there is one, the plugin's reason for having no device. */
void plugin_settle(plugin *self, weft_status status);

/* Reads a struct that another release may have made longer or shorter. */
void plugin_read_growing(void *to, size_t to_size, const void *from, size_t from_size);

/* The length of the backend name that `text` starts with. */
size_t plugin_name_span(const char *text);

static inline bool plugin_is_asynchronous(const plugin *self) {
    return self->table.queue_finish != NULL;
}

#endif
