/* The core, as a shipped plugin sees it. `fail` is in parentheses here, since in tests it is also a macro. */
#ifndef COMMON_HOST_H
#define COMMON_HOST_H

#include <weft/backend.h>

#include "common/try.h"

/* Set by the plugin's entry point. */
extern const weft_host *host;

/* Before a plugin that uses the newest of the core's functions starts its driver. */
static inline weft_status host_check_revision(void) {
    if (host->revision >= WEFT_BACKEND_REVISION)
        return WEFT_OK;
    return (host->fail)(WEFT_UNSUPPORTED, "this plugin is newer than libweft; install both from one release");
}

static inline weft_status no_memory(const char *purpose) {
    (void)(host->fail)(WEFT_OUT_OF_MEMORY, "no host memory for %s; free some", purpose);
    return WEFT_OUT_OF_MEMORY;
}

#endif
