/* The allocations of one call, each with two mirrors on the host: what it holds before the call, and what
 * it must hold after. Whole allocations are compared, inputs too, so a stray write anywhere is caught.
 *
 * Add views, write the inputs to scene_before, scene_upload, make the call, write the right result to
 * scene_after, scene_verify. Whatever is not an input starts as poison, which is a NaN in every float type.
 */
#ifndef WEFT_SUITE_SCENE_H
#define WEFT_SUITE_SCENE_H

#include "suite.h"

typedef enum placement {
    ON_DEVICE,
    ON_PINNED,
    ON_HOST,
    ON_PEER, /* these two mean the suite's own device if it has no peer */
    ON_PEER_PINNED,
    PLACEMENT_COUNT
} placement;

uint64_t scene_poison(weft_dtype dtype);

/* Gives the layout memory of its own. */
weft_view scene_add(placement place, weft_view layout);

/* Puts the layout on the memory of another view. */
weft_view scene_share(weft_view other, weft_view layout);

/* The same elements of a pinned buffer, named by their host address. */
weft_view scene_as_host(weft_view pinned);

typedef enum arrangement {
    ARRANGE_STRIDES,    /* random layouts, each on its own device buffer */
    ARRANGE_PLACEMENTS, /* and anywhere */
    ARRANGE_OVERLAPS    /* and with inputs in the output's allocation */
} arrangement;

/* Replaces each shape with a random view of that shape. The last one is the output. */
void scene_arrange(arrangement how, weft_view *views, size_t count);

/* The mirrors of the view's whole allocation, which layout_at indexes. */
void *scene_before(const weft_view *view);
void *scene_after(const weft_view *view);

/* Names the call and its views in any failure from here on, and writes every allocation. */
void scene_upload(const char *call, const weft_view *views, size_t count);

typedef enum comparison {
    SAME_BITS,
    SAME_BITS_OR_NAN, /* any NaN but poison will do for a NaN */
    SAME_VALUE        /* and either zero for a zero */
} comparison;

/* Compares every allocation, and empties the scene. */
void scene_verify(comparison how);

/* For results that are not known exactly: makes what the output holds now the expected result. */
void scene_accept(const weft_view *out);

void scene_clear(void);

#endif
