/* What a driver says of a device. A property that it will not give counts as 0, or as empty. */
#ifndef BACKENDS_OPENCL_PROPERTY_H
#define BACKENDS_OPENCL_PROPERTY_H

#include "backends/opencl/driver.h"

enum { TEXT_BYTES = 256 };

cl_uint property_uint(cl_device_id id, cl_device_info name);
cl_ulong property_ulong(cl_device_id id, cl_device_info name);
void property_print(cl_device_id id, cl_device_info name, char out[TEXT_BYTES]);
bool property_mentions(cl_device_id id, cl_device_info name, const char *word);

/* All that decides a binary besides its source and options, for the caller to free. NULL without memory. */
char *identity_describe(cl_platform_id platform, cl_device_id id);

/* Whether to leave binaries to a cache of the driver's own. */
bool platform_keeps_binaries(cl_platform_id platform);

#endif
