/* A plugin with only the required slots. A test edits this before the core loads it, and so makes any
 * set of devices, or any broken table. */
#ifndef WEFT_TESTS_MINIMAL_H
#define WEFT_TESTS_MINIMAL_H

#include <weft/backend.h>

#define MINIMAL_MAX_OFFERS 4

typedef struct minimal_control {
    weft_backend table;
    void *later_slots[4]; /* what a table from a later release would have next */
    bool gives_no_table;

    weft_offer offers[MINIMAL_MAX_OFFERS];
    size_t offer_count;
    const char *failure; /* if not NULL, discover makes its offers and then fails with this message */

    int starts;
    const weft_host *host;
} minimal_control;

WEFT_API extern minimal_control minimal;

#endif
