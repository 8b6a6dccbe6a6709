/* out = a + b. Each thread reads its own elements before it writes them, so an input may be the output.
 * Signed integers use the unsigned kernels, whose sums wrap to the same bits. */
#include "copy.h"
#include "early.cuh"
#include "span.cuh"

/* At any alignment. */
template <class T>
DEVICE void add_dense(const add_dense_params &p) {
    constexpr int N = Pack<T>::size;
    int lead = lead_of(global<T>(p.out));
    const auto a = Span<T>::dense(global<T>(p.a), p.count, lead),
               b = Span<T>::dense(global<T>(p.b), p.count, lead),
               out = Span<T>::dense(global<T>(p.out), p.count, lead);
    int64_t at = thread_in_grid() * N;
    let_next_kernel_start();
    await_previous_kernel();
    Pack<T> x, y;
    if (out.holds(at, N) && is_pack_aligned(a.base) && is_pack_aligned(b.base)) {
        x = pack_at(a.base + at);
        y = pack_at(b.base + at);
    } else {
        x = a.load(at, 0);
        y = b.load(at, 0);
    }
    for (int i = 0; i < N; i++)
        x.at[i] += y.at[i];
    out.store(at, x);
}

template <class T>
DEVICE void add_strided(const add_params &p) {
    uint64_t first = uint64_t{blockIdx.x} * BLOCK_THREADS * STRIDED_ITEMS + threadIdx.x;
    T x[STRIDED_ITEMS], y[STRIDED_ITEMS], *out[STRIDED_ITEMS];
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++) {
        if (first + i * BLOCK_THREADS >= p.axes.count)
            continue;
        T *a = global<T>(p.a.address), *b = global<T>(p.b.address);
        out[i] = global<T>(p.out.address);
        for_coordinates(p.axes, first + i * BLOCK_THREADS, [&](int axis, int64_t at) {
            a += at * p.a.strides[axis];
            b += at * p.b.strides[axis];
            out[i] += at * p.out.strides[axis];
        });
        x[i] = *a;
        y[i] = *b;
    }
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++)
        if (first + i * BLOCK_THREADS < p.axes.count)
            *out[i] = x[i] + y[i];
}

#define ADD_KERNELS(name, T)                                                                                 \
    KERNEL(BLOCK_THREADS) add_dense_##name(const add_dense_params p) {                                       \
        add_dense<T>(p);                                                                                     \
    }                                                                                                        \
    KERNEL(BLOCK_THREADS) add_strided_##name(const add_params p) {                                           \
        add_strided<T>(p);                                                                                   \
    }

ADD_KERNELS(u32, uint32_t)
ADD_KERNELS(u64, uint64_t)
ADD_KERNELS(f32, float)
ADD_KERNELS(f64, double)
