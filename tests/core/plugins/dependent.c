/* A plugin that needs a library which the loader cannot find. */
#include <weft/backend.h>

int unrelated_function(void);

const weft_backend *weft_backend_entry(const weft_host *host) {
    (void)host;
    unrelated_function();
    return NULL;
}
