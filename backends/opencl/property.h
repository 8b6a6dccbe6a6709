/* What a driver says of a device and its platform. */
#ifndef BACKENDS_OPENCL_PROPERTY_H
#define BACKENDS_OPENCL_PROPERTY_H

#include "backends/opencl/driver.h"

enum { TEXT_BYTES = 256 };

/* A property that the driver will not give counts as 0, or as empty. Where a shortage was the cause, its code
 * is kept, so that a run of queries needs one check. */
typedef struct inquiry {
    cl_platform_id platform;
    cl_device_id id;
    cl_int code;
} inquiry;

/* Leaves `out` as it was, unless the driver answers. */
void property_read(inquiry *about, cl_device_info name, void *out, size_t bytes);
cl_uint property_uint(inquiry *about, cl_device_info name);
cl_ulong property_ulong(inquiry *about, cl_device_info name);

/* These two also take CL_PLATFORM_NAME and CL_PLATFORM_VERSION. */
void property_print(inquiry *about, cl_uint name, char out[TEXT_BYTES]);
bool property_mentions(inquiry *about, cl_uint name, const char *word);

/* All that decides a binary besides its source and options, for the caller to free. NULL without memory. */
char *identity_describe(inquiry *about);

/* Whether to leave binaries to a cache of the driver's own. */
bool platform_keeps_binaries(inquiry *about);

#endif
