/* Finding and loading NVRTC. Loading takes from 4 to 500 ms, so only a build that is not cached does it. */
#ifndef BACKENDS_CUDA_NVRTC_H
#define BACKENDS_CUDA_NVRTC_H

#include "backends/cuda/nvrtc_api.h"
#include "backends/cuda/ptx.h"

#define NVRTC_MEMBER(symbol, ...) nvrtc_result (*symbol)(__VA_ARGS__);
typedef struct nvrtc {
    char *path, *stamp;
    char *headers, *headers_stamp; /* the toolkit's include folder, or NULL */

    /* Once it is loaded */
    NVRTC_FUNCTIONS(NVRTC_MEMBER)
    int major, minor;
    bool is_entered;
} nvrtc;

/* The newest that compiles for the architecture, and whose major version is not past the driver's, where that
 * is not 0. WEFT_UNSUPPORTED says what to install. *out is to be destroyed even after a failure. */
weft_status nvrtc_find(int driver_major, int architecture, nvrtc *out);
void nvrtc_destroy(nvrtc *self);

/* It is in use from here until nvrtc_destroy. A child that was forked during such a use is refused. */
weft_status nvrtc_load(nvrtc *self);

/* The highest architecture that it knows, up to that one. */
weft_status nvrtc_nearest(const nvrtc *self, int architecture, int *out);

#endif
