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

/* Scans one pack from each lane, as they lie in memory, after `carry` and then `before`. Returns the
 * results as they are to be stored, and moves `before` past all the packs. */
template <class Op, class T>
DEVICE Pack<T> scan_packs(Pack<T> pack, const Running<Op> &carry, T &before, bool exclusive, uint64_t flip,
                          int width = WARP) {
    constexpr int N = Pack<T>::size;
    int lane = threadIdx.x & (width - 1);
    pack = turned<Op>(pack, flip);
    for (int i = 1; i < N; i++)
        pack.at[i] = Op::apply(pack.at[i - 1], pack.at[i]);

    T through = pack.at[N - 1];
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        if (distance < width) {
            T left = __shfl_up_sync(WHOLE_WARP, through, distance, width);
            through = lane >= distance ? Op::apply(left, through) : through;
        }
    }
    T left = __shfl_up_sync(WHOLE_WARP, through, 1, width);
    T start = carry.followed_by(lane > 0 ? Op::apply(before, left) : before);
    before = Op::apply(before, __shfl_sync(WHOLE_WARP, through, width - 1, width));

    Pack<T> results;
    T previous = start;
    for (int i = 0; i < N; i++) {
        T current = Op::apply(start, pack.at[i]);
        results.at[i] = Op::turn(exclusive ? previous : current, flip);
        previous = current;
    }
    return results;
}
