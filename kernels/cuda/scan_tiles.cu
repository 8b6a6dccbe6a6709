/* A scan of dense rows of up to a few million elements, in one pass and an ordinary launch.
 *
 * A block takes one tile, and publishes its total. It then adds up the totals of all the tiles before it in
 * its row, in an order that depends on nothing but their places, and writes its own. Tiles are dealt out as
 * blocks start, so a block waits only for others that are already running, and those publish without waiting.
 */
#include "early.cuh"
#include "mailbox.cuh"
#include "stage.cuh"

DEVICE unsigned take_tile(const tiles_params &p) {
    __shared__ unsigned taken;
    if (p.tiles == 1)
        return blockIdx.x;
    if (threadIdx.x == 0)
        taken = atomicInc(&global<queue_state>(p.state)->started, gridDim.x - 1); /* wraps to 0 */
    __syncthreads();
    return taken;
}

/* This warp's share of the total of tiles begin to end. */
template <class Op, class T = typename Op::T>
DEVICE T share_of_tiles(const tiles_params &p, unsigned begin, unsigned end) {
    T total = Op::identity();
    if (begin + threadIdx.x / WARP * WARP >= end)
        return total;
#pragma unroll 1
    for (unsigned tile = begin + threadIdx.x; tile < end; tile += blockDim.x) {
        Letter<T> theirs;
        do
            theirs.read(p.state, tile);
        while (!theirs.has(p.tag));
        total = Op::apply(total, theirs.total());
    }
    return lanes_total<Op>(total);
}

template <class Op, class T = typename Op::T>
DEVICE void scan_tiles(const tiles_params &p) {
    extern __shared__ uint4 stages[];
    __shared__ T of_tile[SCAN_WARPS_MAX], of_left[SCAN_WARPS_MAX]; /* from each warp */
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
    const Stage<Op> stage = {reinterpret_cast<Pack<T> *>(stages) + warp * WARP * ROW_PACKS};
    const T none = Op::identity();
    await_previous_kernel();
    const unsigned tile = take_tile(p), row = tile / p.tiles, index = tile - row * p.tiles;

    T *from = global<T>(p.in.address), *to = global<T>(p.out.address);
    for_coordinates(p.axes, p.first_row + row, [&](int axis, int64_t at) {
        from += at * p.in.strides[axis];
        to += at * p.out.strides[axis];
    });
    const int lead = lead_of(to), first = (index * warps + warp) * stage.ELEMENTS;
    stage.fetch(Span<T, int>::dense(from, p.length, lead), first, p.flip);
    async_close_group();
    async_await<0>();
    const T through = stage.total_through_lane(p.flip);
    if (lane == WARP - 1)
        of_tile[warp] = through;
    __syncthreads();

    if (warp == 0 && index + 1 < p.tiles) {
        T total = lanes_total<Op>(lane < warps ? of_tile[lane] : none, SCAN_WARPS_MAX);
        if (lane == 0)
            publish(p.state, tile, p.tag, total);
    }
    T start = lane < warp ? of_tile[lane] : none;
    if (index > 0) {
        T share = share_of_tiles<Op>(p, tile - index, tile);
        if (lane == 0)
            of_left[warp] = share;
        __syncthreads();
        start = Op::apply(lane < warps ? of_left[lane] : none, start);
    }

    Pack<T> results[ROW_PACKS];
    stage.scan(lanes_total<Op>(start), lanes_before<Op>(through), p.exclusive, p.flip);
    stage.take(results);
    stage.store(Span<T, int>::dense(to, p.length, lead), first, results);
}

#define SCAN_KERNEL(name, Op)                                                                                \
    KERNEL(SCAN_WARPS_MAX *WARP, 3) scan_tiles_##name(const tiles_params p) {                                \
        scan_tiles<Op>(p);                                                                                   \
    }

FOR_EACH_OPERATOR(SCAN_KERNEL)
