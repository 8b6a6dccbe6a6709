/* A plugin that stops loading once it is copied away from a library that it needs. */
#include <weft/backend.h>

int unrelated_function(void);

const weft_backend *weft_backend_entry(const weft_host *host) {
    (void)host;
    unrelated_function();
    return NULL;
}
