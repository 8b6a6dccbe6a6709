#pragma once

#include "copy.h"
#include "memory.cuh"

/* The source and the target at the index-th position of the axes. */
template <class T>
DEVICE void locate(const copy_params &p, uint64_t index, T *&from, T *&to) {
    from = global<T>(p.from.address);
    to = global<T>(p.to.address);
    for_coordinates(p.axes, index, [&](int axis, int64_t at) {
        from += at * p.from.strides[axis];
        to += at * p.to.strides[axis];
    });
}
