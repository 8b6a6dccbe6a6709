/* As add.cu, in any layout. It is a module apart so that a first dense add has less to compile. */
#include "copy.h"
#include "memory.cuh"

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

#define ADD_KERNEL(name, T)                                                                                  \
    KERNEL(BLOCK_THREADS) add_strided_##name(const add_params p) {                                           \
        add_strided<T>(p);                                                                                   \
    }

ADD_KERNEL(u32, uint32_t)
ADD_KERNEL(u64, uint64_t)
ADD_KERNEL(f32, float)
ADD_KERNEL(f64, double)
