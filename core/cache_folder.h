/* The build cache's files. Whatever goes wrong with one is a miss. */
#ifndef CORE_CACHE_FOLDER_H
#define CORE_CACHE_FOLDER_H

#include "hash.h"

/* The folder's entries are cut back to three quarters of this when they exceed it. */
enum { CACHE_FOLDER_BYTES_MAX = 256 << 20 };

/* The bytes, with a NUL after them, for the caller to free; or NULL. */
void *cache_folder_read(const hash *key, size_t *bytes);
void cache_folder_write(const hash *key, const void *data, size_t bytes);

#endif
