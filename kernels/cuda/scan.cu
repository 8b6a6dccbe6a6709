/* A scan of rows in any layout. A group of lanes walks each segment from its seed, which earlier launches
 * have computed, so no block waits for another. Each thread writes only elements that it has already read,
 * so the input may be the output. */
#include "rows.cuh"

/* Scans one pack from each lane, as they lie in memory, after `carry` and then `before`. Returns the
 * results as they are to be stored, and moves `before` past all the packs. */
template <class Op, class T>
DEVICE Pack<T> scan_packs(Pack<T> pack, const Running<Op> &carry, T &before, bool exclusive, uint64_t flip,
                          int width) {
    constexpr int N = Pack<T>::size;
    pack = turned<Op>(pack, flip);
    for (int i = 1; i < N; i++)
        pack.at[i] = Op::apply(pack.at[i - 1], pack.at[i]);

    T through = lanes_scan<Op>(pack.at[N - 1], width);
    T start = carry.followed_by(Op::apply(before, lanes_before<Op>(through, width)));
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

template <class Op, class T = typename Op::T>
DEVICE void scan_rows(const rows_params &p) {
    Segment<T> segment(p);
    Span<T> out = {segment.out_row, p.out.col_stride, segment.in.begin, segment.in.end};
    int apart = p.width * Pack<T>::size;
    Running<Op> carry;
    if (p.seeds && segment.exists())
        carry.high = Op::turn(global<T>(p.seeds)[segment.row * p.segments + segment.index], p.flip);

        /* Every lane makes the same number of steps, for the shuffles' sake. */
#pragma unroll 1
    for (uint64_t done = 0; done < p.segment_length; done += ROW_PACKS * apart) {
        int64_t at = segment.in.begin + done + segment.lane * Pack<T>::size;
        Pack<T> packs[ROW_PACKS];
        segment.in.load_packs(packs, at, apart, Op::turn(Op::identity(), p.flip));
        T before = Op::identity();
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++)
            if (done + i * apart < p.segment_length)
                out.store(at + i * apart, scan_packs(packs[i], carry, before, p.exclusive, p.flip, p.width));
        carry.add(before);
    }
}

#define SCAN_KERNEL(name, Op)                                                                                \
    KERNEL(BLOCK_THREADS) scan_rows_##name(const rows_params p) {                                            \
        scan_rows<Op>(p);                                                                                    \
    }

FOR_EACH_OPERATOR(SCAN_KERNEL)
