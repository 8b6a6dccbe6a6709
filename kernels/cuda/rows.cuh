/* Rows in any layout, shared out among groups of lanes. */
#pragma once

#include "packs.cuh"
#include "span.cuh"

/* The part of a row that this thread's group of lanes works on. Adjacent groups take adjacent rows, so
 * that with a width of 1 a warp reads across a matrix whose columns are the rows. Groups past the last
 * segment get an empty one, and still take part in their warp's shuffles. */
template <class T>
struct Segment {
    Span<T> in;
    T *out_row;
    uint64_t row, index;
    int lane;

    DEVICE explicit Segment(const rows_params &p) {
        uint64_t group = thread_in_grid() >> (__ffs(p.width) - 1);
        lane = threadIdx.x & (p.width - 1);
        index = group / p.axes.count;
        row = group - index * p.axes.count;
        int64_t begin = index * p.segment_length;
        in = {global<T>(p.in.address), p.in.col_stride, begin,
              static_cast<int64_t>(min(begin + p.segment_length, p.length))};
        out_row = global<T>(p.out.address);
        for_coordinates(p.axes, row, [&](int axis, int64_t at) {
            in.base += at * p.in.strides[axis];
            out_row += at * p.out.strides[axis];
        });
    }

    DEVICE bool exists() const {
        return in.begin < in.end;
    }
};
