/* Copies between layouts, by element size. The source and the target share no byte, so no order between
 * threads matters. */
#include "copy.cuh"

template <class T>
DEVICE void copy_strided(const copy_params &p) {
    uint64_t first = uint64_t{blockIdx.x} * BLOCK_THREADS * STRIDED_ITEMS + threadIdx.x;
    T values[STRIDED_ITEMS], *from, *to[STRIDED_ITEMS];
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++) {
        if (first + i * BLOCK_THREADS < p.axes.count) {
            locate(p, first + i * BLOCK_THREADS, from, to[i]);
            values[i] = *from;
        }
    }
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++)
        if (first + i * BLOCK_THREADS < p.axes.count)
            *to[i] = values[i];
}

/* A dense target at any alignment. Each thread takes one aligned pack, or what the target has of it. */
template <class T>
DEVICE void fill_dense(const fill_params &p) {
    constexpr int N = Pack<T>::size;
    T value = *global<T>(p.value), *to = global<T>(p.to);
    int64_t at = thread_in_grid() * N - p.to % PACK_BYTES / sizeof(T), count = p.count;
    if (at >= 0 && at + N <= count) {
        Pack<T> values;
        for (int i = 0; i < N; i++)
            values.at[i] = value;
        pack_at(to + at) = values;
    } else {
#pragma unroll 1
        for (int64_t i = max(at, int64_t{0}); i < min(at + N, count); i++)
            to[i] = value;
    }
}

#define COPY_KERNELS(bytes, T)                                                                               \
    KERNEL(BLOCK_THREADS) copy_strided_##bytes(const copy_params p) {                                        \
        copy_strided<T>(p);                                                                                  \
    }                                                                                                        \
    KERNEL(BLOCK_THREADS) fill_dense_##bytes(const fill_params p) {                                          \
        fill_dense<T>(p);                                                                                    \
    }

COPY_KERNELS(1, uint8_t)
COPY_KERNELS(2, uint16_t)
COPY_KERNELS(4, uint32_t)
COPY_KERNELS(8, uint64_t)

KERNEL(BLOCK_THREADS) copy_strided_16(const copy_params p) {
    copy_strided<uint4>(p);
}
