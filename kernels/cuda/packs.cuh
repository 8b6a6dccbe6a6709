/* Totals and scans of the packs that a thread holds, in a fixed order. */
#pragma once

#include "combine.cuh"
#include "rows.h"

template <class Op, class T>
DEVICE Pack<T> turned(Pack<T> pack, uint64_t flip) {
    for (T &x : pack.at)
        x = Op::turn(x, flip);
    return pack;
}

template <class Op, class T>
DEVICE T packs_total(const Pack<T> (&packs)[ROW_PACKS], uint64_t flip) {
    T totals[ROW_PACKS];
#pragma unroll
    for (int i = 0; i < ROW_PACKS; i++)
        totals[i] = tree_total<Op, Pack<T>::size>(turned<Op>(packs[i], flip).at);
    return tree_total<Op, ROW_PACKS>(totals);
}

/* These work on each `width` adjacent lanes, a power of two. The whole warp must call them. */

template <class Op, class T>
DEVICE T lanes_scan(T x, int width = WARP) {
    int lane = threadIdx.x & (width - 1);
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        if (distance < width) {
            T left = __shfl_up_sync(WHOLE_WARP, x, distance, width);
            x = lane >= distance ? Op::apply(left, x) : x;
        }
    }
    return x;
}

/* Makes that scan exclusive. */
template <class Op, class T>
DEVICE T lanes_before(T through, int width = WARP) {
    T left = __shfl_up_sync(WHOLE_WARP, through, 1, width);
    return threadIdx.x & (width - 1) ? left : Op::identity();
}
