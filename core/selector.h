/* From a selector's text to the best device that it names. */
#ifndef CORE_SELECTOR_H
#define CORE_SELECTOR_H

#include <weft/device.h>

/* Starts no driver that could not change the answer. The device is not yet opened. */
weft_status selector_choose(const char *text, uint32_t needs, weft_device **out);

#endif
