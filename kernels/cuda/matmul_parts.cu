/* The end of a product whose k was cut into parts. A few lanes share a few elements of c: each sums its own
 * parts in order, compensated, and a fixed tree joins them, so the bits never depend on timing. */
#include "combine.cuh"
#include "matmul_input.cuh"

template <class T>
DEVICE void sum_parts(const parts_params &q) {
    constexpr int BATCH = 4; /* loads in flight for each */
    const matmul_params &p = q.product;
    await_previous_kernel();
    let_next_kernel_start();
    if (is_other_paths_turn(p))
        return;
    /* Neighbouring lanes take neighbouring elements, and those that share one are `across` apart. */
    int across = WARP / q.lanes, lane = threadIdx.x % WARP;
    uint64_t count = p.axes.count * p.m * p.n,
             warp = (p.first_block * BLOCK_THREADS + thread_in_grid()) / WARP;
    uint64_t first = warp * across * PARTS_ITEMS + (lane & (across - 1));
    const T *partials = global<T>(q.partials) + first;
    Running<Sum<T>> totals[PARTS_ITEMS];
#pragma unroll 1
    for (uint64_t part = lane / across; part < q.parts; part += BATCH * q.lanes) {
        T values[PARTS_ITEMS][BATCH];
        for (int item = 0; item < PARTS_ITEMS; item++)
            for (int i = 0; i < BATCH; i++)
                values[item][i] = part + i * q.lanes < q.parts && first + item * across < count
                                      ? partials[(part + i * q.lanes) * count + item * across]
                                      : 0;
        for (int item = 0; item < PARTS_ITEMS; item++)
            totals[item].add(tree_total<Sum<T>, BATCH>(values[item]));
    }
#pragma unroll 1
    for (int distance = across; distance < WARP; distance *= 2)
        for (Running<Sum<T>> &total : totals)
            total.high += __shfl_xor_sync(WHOLE_WARP, total.high, distance);
    if (lane >= across)
        return;

    uint64_t col = p.n; /* so that the first element finds its row */
    int64_t row_offset = 0;
#pragma unroll
    for (int item = 0; item < PARTS_ITEMS; item++, col += across) {
        uint64_t element = first + item * across;
        if (element >= count)
            return;
        if (col >= p.n) {
            uint64_t line = element / p.n, batch = quotient(line, p.m);
            col = element - line * p.n;
            row_offset = (line - batch * p.m) * p.c.row_stride;
            for_coordinates(p.axes, batch,
                            [&](int axis, int64_t at) { row_offset += at * p.c.strides[axis]; });
        }
        finish_element(p, row_offset + col * p.c.col_stride, totals[item].high);
    }
}

KERNEL(BLOCK_THREADS) matmul_parts_f32(const parts_params q) {
    sum_parts<float>(q);
}

KERNEL(BLOCK_THREADS) matmul_parts_f64(const parts_params q) {
    sum_parts<double>(q);
}
