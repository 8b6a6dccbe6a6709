/* The build cache: the latest entries in memory, in front of a folder that processes share. */
#ifndef CORE_CACHE_H
#define CORE_CACHE_H

#include <weft/backend.h>

/* weft_host.cache_load and cache_store */
void *cache_load(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 size_t *bytes);
void cache_store(const weft_backend *owner, const weft_source *from, const char *const *identity,
                 const void *data, size_t bytes);

void cache_reset_after_fork(void);

#endif
