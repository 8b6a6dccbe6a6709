/* What the plugin makes of one device's properties. */
#ifndef BACKENDS_OPENCL_OFFER_H
#define BACKENDS_OPENCL_OFFER_H

#include "backends/opencl/discover.h"
#include "backends/opencl/property.h"

typedef enum kernel_choice { KERNELS_BY_DEVICE, KERNELS_GPU, KERNELS_CPU } kernel_choice;

/* Why the kernels cannot run on the device, or NULL. */
const char *device_flaw(inquiry *about);

found_device device_describe(inquiry *about, kernel_choice kernels);

/* All but its ordinal and its texts. */
weft_offer offer_describe(inquiry *about, const found_device *found);

#endif
