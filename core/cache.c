#include "cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cache_folder.h"
#include "error.h"
#include "os.h"
#include "source.h"

enum { MEMORY_BYTES_MAX = 32 << 20 };

typedef struct entry {
    struct entry *next; /* used less recently */
    hash key;
    size_t bytes;
    char data[];
} entry;

/* Lives until exit, as its plugin does. */
typedef struct plugin_file {
    const struct plugin_file *next;
    const weft_backend *table;
    char *stamp;
} plugin_file;

static os_lock lock = OS_LOCK_INIT;
static entry *entries;
static _Atomic(const plugin_file *) plugin_files;

static const plugin_file *file_of(const weft_backend *owner) {
    const plugin_file *file = plugin_files;
    while (file && file->table != owner)
        file = file->next;
    return file;
}

weft_status cache_admit(const weft_backend *owner) {
    if (file_of(owner))
        return WEFT_OK;
    plugin_file *added = calloc(1, sizeof *added);
    if (!added)
        return FAIL_HOST_MEMORY(sizeof *added);
    weft_status status = os_library_stamp(owner, &added->stamp);
    if (status != WEFT_OK) {
        free(added);
        error_clear();
        return status == WEFT_NOT_FOUND ? WEFT_OK : FAIL_HOST_MEMORY(sizeof *added);
    }
    added->table = owner;
    added->next = plugin_files;
    plugin_files = added;
    return WEFT_OK;
}

/* The plugin's file stands for whatever it does to the compiler's input and output. */
static bool make_key(const weft_backend *owner, const weft_source *from, const char *const *identity,
                     hash *out) {
    const plugin_file *file = file_of(owner);
    if (!file || (from && !source_of(from)->is_traced))
        return false;
    hasher key = hash_begin();
    hash_add_text(&key, file->stamp);
    hash_add_text(&key, from ? from->digest : "");
    for (; *identity; identity++)
        hash_add_text(&key, *identity);
    *out = hash_end(&key);
    return true;
}

static entry *unlink_entry(const hash *key) {
    entry **at = &entries;
    while (*at && memcmp(&(*at)->key, key, sizeof *key) != 0)
        at = &(*at)->next;
    entry *found = *at;
    if (found)
        *at = found->next;
    return found;
}

static void *recall(const hash *key, size_t *bytes) {
    os_lock_take(&lock);
    entry *found = unlink_entry(key);
    char *copy = found ? calloc(found->bytes + 1, 1) : NULL;
    if (copy)
        memcpy(copy, found->data, *bytes = found->bytes);
    if (found) {
        found->next = entries;
        entries = found;
    }
    os_lock_drop(&lock);
    return copy;
}

static void remember(const hash *key, const void *data, size_t bytes) {
    os_lock_take(&lock);
    free(unlink_entry(key));
    entry *added = bytes < MEMORY_BYTES_MAX ? malloc(sizeof *added + bytes) : NULL;
    if (added) {
        *added = (entry){entries, *key, bytes};
        memcpy(added->data, data, bytes);
        entries = added;
    }
    entry **at = &entries;
    for (size_t total = 0; *at && (total += sizeof **at + (*at)->bytes) <= MEMORY_BYTES_MAX;)
        at = &(*at)->next;
    while (*at) {
        entry *oldest = *at;
        *at = oldest->next;
        free(oldest);
    }
    os_lock_drop(&lock);
}

void *cache_load(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 size_t *bytes) {
    *bytes = 0;
    hash key;
    void *data = NULL;
    if (make_key(owner, from, identity, &key) && !(data = recall(&key, bytes)) &&
        (data = cache_folder_read(&key, bytes)))
        remember(&key, data, *bytes);
    error_clear();
    return data;
}

void cache_store(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 const void *data, size_t bytes) {
    hash key;
    if (make_key(owner, from, identity, &key) && (!from || source_is_unchanged(source_of(from)))) {
        remember(&key, data, bytes);
        cache_folder_write(&key, data, bytes);
    }
    error_clear();
}

/* Another thread may have been halfway through a change, and then the list is given up. */
void cache_reset_after_fork(void) {
    if (!os_lock_try(&lock))
        entries = NULL;
    os_lock_reset(&lock);
}
