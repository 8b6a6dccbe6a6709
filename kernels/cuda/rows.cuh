/* Reading and writing rows a pack at a time. An element's place in the order of combining depends on its
 * index alone, so the narrow accesses of an unaligned or strided row change no bit of the result. */
#pragma once

#include "packs.cuh"

/* Elements begin to end, `step` apart. Element 0 is at `base`. */
template <class T>
struct Span {
    static constexpr int N = Pack<T>::size;
    T *base;
    int64_t step, begin, end;

    DEVICE bool holds(int64_t at, int64_t count = 1) const {
        return at >= begin && at + count <= end;
    }

    /* Whether packs can cover these elements whole. `at` is a multiple of N. */
    DEVICE bool is_packed(int64_t at, int64_t count) const {
        return step == 1 && is_pack_aligned(base) && holds(at, count);
    }

    DEVICE Pack<T> load(int64_t at, T padding) const {
        if (is_packed(at, N))
            return pack_at(base + at);
        Pack<T> pack;
        for (int i = 0; i < N; i++)
            pack.at[i] = holds(at + i) ? base[(at + i) * step] : padding;
        return pack;
    }

    DEVICE void store(int64_t at, const Pack<T> &pack) const {
        if (is_packed(at, N)) {
            pack_at(base + at) = pack;
            return;
        }
        for (int i = 0; i < N; i++)
            if (holds(at + i))
                base[(at + i) * step] = pack.at[i];
    }

    /* ROW_PACKS packs, `apart` elements from each other, with all their loads in flight together. */
    DEVICE void load_packs(Pack<T> (&packs)[ROW_PACKS], int64_t at, int apart, T padding) const {
        if (is_packed(at, (ROW_PACKS - 1) * apart + N)) {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                packs[i] = pack_at(base + at + i * apart);
        } else {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                packs[i] = load(at + i * apart, padding);
        }
    }

    DEVICE void store_packs(const Pack<T> (&packs)[ROW_PACKS], int64_t at, int apart) const {
        if (is_packed(at, (ROW_PACKS - 1) * apart + N)) {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                pack_at(base + at + i * apart) = packs[i];
        } else {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                store(at + i * apart, packs[i]);
        }
    }
};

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
