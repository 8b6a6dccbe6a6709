/* Splitting f32 into bf16 planes, and recording the range that says whether that was sound. */
#pragma once

#include "half.cuh"
#include "product.h"

/* Takes the next plane off two neighbours, and returns it as one word. Rounding to bf16 and subtracting
 * is exact, so three planes sum to the value itself wherever is_splittable holds. */
DEVICE uint32_t take_plane(float &first, float &second) {
    uint32_t plane = narrow_pair<bf16>(first, second);
    first -= __uint_as_float(plane << 16);
    second -= __uint_as_float(plane & 0xffff0000);
    return plane;
}

/* Of the values that a thread has seen. */
struct Range {
    uint32_t largest = 0, below_smallest = ~0u; /* taking 1 off sends 0 to the far end */

    DEVICE void include(uint32_t bits) {
        largest = max(largest, bits << 1);
        below_smallest = min(below_smallest, (bits << 1) - 1);
    }

    /* As the two words that product.cuh describes. */
    DEVICE uint2 of_warp() const {
        return {__reduce_max_sync(~0u, largest >> 24), __reduce_max_sync(~0u, ~below_smallest >> 24)};
    }
};

/* A newer tag replaces whatever an earlier product left. */
DEVICE void record_range(uint64_t state, int input, int word, uint32_t tag, uint32_t value) {
    auto *place = reinterpret_cast<unsigned long long *>(&global<queue_state>(state)->ranges[input][word]);
    unsigned long long tagged = uint64_t{tag} << 32 | value;
    if (*static_cast<volatile unsigned long long *>(place) < tagged) /* most have nothing to add */
        atomicMax(place, tagged);
}
