/* The build cache: the latest entries in memory, in front of a folder that processes share. */
#ifndef CORE_CACHE_H
#define CORE_CACHE_H

#include <weft/backend.h>

/* Notes which file a plugin has just been loaded from, since an upgrade may replace that while it runs. The
 * caller holds the registry's lock. A table that lies in no file gets no entries. */
weft_status cache_admit(const weft_backend *owner);

/* weft_host.cache_load and cache_store */
void *cache_load(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 size_t *bytes);
void cache_store(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 const void *data, size_t bytes);

void cache_reset_after_fork(void);

#endif
