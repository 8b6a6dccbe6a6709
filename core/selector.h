/* From a selector's text to the best device that it names. */
#ifndef CORE_SELECTOR_H
#define CORE_SELECTOR_H

#include <weft/device.h>

/* Starts no driver that could not change the answer. The device is not yet opened. */
weft_status selector_choose(const char *text, uint32_t needs, weft_device **out);

/* The device with that ordinal, or with NULL any device, of the backend that `text` names. */
weft_status selector_backend(const char *text, const uint32_t *ordinal, weft_device **out);

#endif
