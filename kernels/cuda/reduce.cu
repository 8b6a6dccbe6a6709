/* Each thread keeps a running total of its own packs, and fixed trees combine the threads. No order
 * depends on timing, so a call repeats bit for bit. */
#include "rows.cuh"

/* Any layout: writes each segment's total to out[row][segment]. */
template <class Op, class T = typename Op::T>
DEVICE void reduce_rows(const rows_params &p) {
    Segment<T> segment(p);
    Span<T> in = segment.in;
    int lead = in.step == 1 ? lead_of<PACK_BYTES>(in.base + in.begin) : 0, apart = p.width * Pack<T>::size;
    in = {in.base + in.begin * in.step - lead, in.step, lead, in.end - in.begin + lead};
    Running<Op> total;
#pragma unroll 1
    for (int64_t at = segment.lane * Pack<T>::size; at < in.end; at += ROW_PACKS * apart) {
        Pack<T> packs[ROW_PACKS];
        in.load_packs(packs, at, apart, Op::turn(Op::identity(), p.flip));
        total.add(packs_total<Op>(packs, p.flip));
    }
    T result = lanes_total<Op>(total.high, p.width);
    if (segment.lane == 0 && segment.exists())
        segment.out_row[segment.index] = Op::turn(result, p.flip);
}

#define REDUCE_KERNEL(name, Op)                                                                              \
    KERNEL(BLOCK_THREADS) reduce_rows_##name(const rows_params p) {                                          \
        reduce_rows<Op>(p);                                                                                  \
    }

FOR_EACH_OPERATOR(REDUCE_KERNEL)
