/* out = a + b. Each thread reads its own elements before it writes them, so an input may be the output.
 * Signed integers use the unsigned kernels, whose sums wrap to the same bits. */
#include "copy.h"
#include "memory.cuh"

/* All three are aligned to a pack. */
template <class T>
DEVICE void add_dense(const add_dense_params &p) {
    constexpr int N = Pack<T>::size;
    T *a = global<T>(p.a), *b = global<T>(p.b), *out = global<T>(p.out);
    uint64_t at = thread_in_grid() * N;
    if (at + N <= p.count) {
        Pack<T> x = pack_at(a + at), y = pack_at(b + at);
        for (int i = 0; i < N; i++)
            x.at[i] += y.at[i];
        pack_at(out + at) = x;
    } else {
#pragma unroll 1
        for (; at < p.count; at++)
            out[at] = a[at] + b[at];
    }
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
