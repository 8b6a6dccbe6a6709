/* One dense row's total, in one launch. Each thread keeps a running total of its own packs, and fixed trees
 * combine the threads. Each block publishes its total, fences, and counts itself in; whichever arrives last
 * therefore sees every total, and combines them in the order of the blocks. */
#include "early.cuh"
#include "packs.cuh"
#include "span.cuh"

/* The result is in the first warp. */
template <class Op, class T>
DEVICE T block_total(T x, T (&of_warp)[REDUCE_THREADS / WARP]) {
    x = lanes_total<Op>(x);
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = x;
    __syncthreads();
    return lanes_total<Op>(threadIdx.x < REDUCE_THREADS / WARP ? of_warp[threadIdx.x] : Op::identity());
}

template <class Op, class T = typename Op::T>
DEVICE void reduce_line(const line_params &p) {
    constexpr int APART = REDUCE_THREADS * Pack<T>::size, TILE = ROW_PACKS * APART;
    __shared__ T of_warp[REDUCE_THREADS / WARP];
    __shared__ bool is_last;
    const auto in = Span<T>::dense(global<T>(p.in), p.length, lead_of(global<T>(p.in)));
    await_previous_kernel();
    Running<Op> total;
#pragma unroll 1
    for (int64_t at = int64_t{blockIdx.x} * TILE + threadIdx.x * Pack<T>::size; at < in.end;
         at += int64_t{gridDim.x} * TILE) {
        Pack<T> packs[ROW_PACKS];
        in.load_packs(packs, at, APART, Op::turn(Op::identity(), p.flip));
        total.add(packs_total<Op>(packs, p.flip));
    }
    T result = block_total<Op>(total.high, of_warp);

    if (gridDim.x > 1) {
        queue_state *state = global<queue_state>(p.state);
        volatile uint64_t *partials = state->partials;
        if (threadIdx.x == 0) {
            partials[blockIdx.x] = to_bits(result);
            __threadfence();
            is_last = atomicInc(&state->arrived, gridDim.x - 1) == gridDim.x - 1; /* wraps to 0 */
            __threadfence();
        }
        __syncthreads();
        if (!is_last)
            return;
        result = Op::identity();
        for (unsigned block = threadIdx.x; block < gridDim.x; block += REDUCE_THREADS)
            result = Op::apply(result, from_bits<T>(partials[block]));
        result = block_total<Op>(result, of_warp);
    }
    if (threadIdx.x == 0)
        *global<T>(p.out) = Op::turn(result, p.flip);
}

#define REDUCE_KERNEL(name, Op)                                                                              \
    KERNEL(REDUCE_THREADS) reduce_line_##name(const line_params p) {                                         \
        reduce_line<Op>(p);                                                                                  \
    }

FOR_EACH_OPERATOR(REDUCE_KERNEL)
