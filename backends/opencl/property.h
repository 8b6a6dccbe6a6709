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

/* These three also take CL_PLATFORM_NAME and CL_PLATFORM_VERSION. */
char *property_text(inquiry *about, cl_uint name); /* for the caller to free, or NULL */
void property_print(inquiry *about, cl_uint name, char out[TEXT_BYTES]);
bool property_mentions(inquiry *about, cl_uint name, const char *word);

#endif
