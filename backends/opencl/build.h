/* Building a program, the user's or a built-in, through the build cache. */
#ifndef BACKENDS_OPENCL_BUILD_H
#define BACKENDS_OPENCL_BUILD_H

#include "backends/opencl/device.h"
#include "backends/opencl/property.h"
#include "backends/opencl/signature.h"

enum { BUILD_MAX_TEXTS = 7 };

typedef struct build_request {
    const char *name; /* for messages */
    const char *options;
    const char *texts[BUILD_MAX_TEXTS]; /* compiled as one; the list may end early */
    const weft_source *source;          /* the user's, which follows the texts; NULL for a built-in */
    bool describes;                     /* with -cl-kernel-arg-info */
} build_request;

/* `signatures` is NULL for a built-in. */
weft_status build_get(weft_backend_device *device, const build_request *request, cl_program *out,
                      signature_list *signatures);

/* The driver's compiler, with no cache. `ending` is one more text, or NULL. WEFT_UNSUPPORTED means that
 * the driver could not assemble its own description of the parameters. */
weft_status build_run(weft_backend_device *device, const build_request *request, const char *ending,
                      cl_program *out);

/* Compiles the user's source, and learns its signatures. The caller releases both even after a failure. */
weft_status describe_run(weft_backend_device *device, const build_request *request, cl_program *out,
                         signature_list *signatures);

/* Fills in the bytes of each value that has none yet. */
weft_status probe_run(weft_backend_device *device, const build_request *request, signature_list *signatures);

/* All that decides a binary besides its source and options, for the caller to free. NULL without memory. */
char *identity_describe(inquiry *about);

/* Whether to leave binaries to a cache of the driver's own. */
bool platform_keeps_binaries(inquiry *about);

#endif
