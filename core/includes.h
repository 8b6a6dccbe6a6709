/* Finding what a source may include, for the cache's key: neither OpenCL nor NVRTC reports what it read. */
#ifndef CORE_INCLUDES_H
#define CORE_INCLUDES_H

#include <stdbool.h>

#include "hash.h"
#include "text.h"

/* Adds the path and contents of every file that `text` could include, directly or not. False if that cannot
 * be known, as when a macro names one. `folders` ends with NULL. `files` starts empty, and gets the paths
 * that were found; the caller frees it. */
bool includes_hash(hasher *all, const char *text, const char *const *folders, text_list *files);

#endif
