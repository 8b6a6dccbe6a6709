/* What the files of the async plugin's slots share. */
#ifndef WEFT_TESTS_SLOTS_H
#define WEFT_TESTS_SLOTS_H

#include "stream.h"

/* Checks the device, and gives the planted fault if this call is the one. */
weft_status async_enter(weft_backend_device *device, const char *slot);

/* Starts each slot that can fail. */
#define ENTER(device, slot)                                                                                  \
    do {                                                                                                     \
        weft_status planted = async_enter(device, slot);                                                     \
        if (planted != WEFT_OK)                                                                              \
            return planted;                                                                                  \
    } while (0)

/* For each object that must be gone before its device closes. */
void async_count_made(weft_backend_device *device, size_t bytes);
void async_count_gone(weft_backend_device *device, size_t bytes);

void programs_install(weft_backend *table);

#endif
