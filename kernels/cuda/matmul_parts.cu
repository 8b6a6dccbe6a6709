/* The end of a product whose k was cut into parts. A few lanes share an element of c: each sums its own
 * parts in order, compensated, and a fixed tree joins them, so the bits never depend on timing. */
#include "combine.cuh"
#include "product.cuh"

template <class T>
DEVICE void sum_parts(const parts_params &q) {
    constexpr int BATCH = 4; /* loads in flight */
    const matmul_params &p = q.product;
    if (is_other_paths_turn(p))
        return;
    /* Neighbouring lanes take neighbouring elements, and those that share one are `across` apart. */
    int across = WARP / q.lanes, lane = threadIdx.x % WARP;
    uint64_t count = p.axes.count * p.m * p.n,
             element = thread_in_grid() / WARP * across + (lane & (across - 1));
    const T *partials = global<T>(q.partials) + element;
    Running<Sum<T>> total;
#pragma unroll 1
    for (uint64_t part = lane / across; part < q.parts && element < count; part += BATCH * q.lanes) {
        T values[BATCH];
        for (int i = 0; i < BATCH; i++)
            values[i] = part + i * q.lanes < q.parts ? partials[(part + i * q.lanes) * count] : 0;
        total.add(tree_total<Sum<T>, BATCH>(values));
    }
    T sum = total.high;
    for (int distance = across; distance < WARP; distance *= 2)
        sum += __shfl_xor_sync(WHOLE_WARP, sum, distance);
    if (lane >= across || element >= count)
        return;

    uint64_t line = element / p.n, batch = line / p.m;
    int64_t offset = (line - batch * p.m) * p.c.row_stride + (element - line * p.n) * p.c.col_stride;
    for_coordinates(p.axes, batch, [&](int axis, int64_t at) { offset += at * p.c.strides[axis]; });
    finish_element(p, offset, sum);
}

KERNEL(BLOCK_THREADS) matmul_parts_f32(const parts_params q) {
    sum_parts<float>(q);
}

KERNEL(BLOCK_THREADS) matmul_parts_f64(const parts_params q) {
    sum_parts<double>(q);
}
