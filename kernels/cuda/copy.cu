/* Copies between layouts, by element size. The source and the target share no byte, so no order between
 * threads matters, apart from the barrier that turns a tile in shared memory. */
#include "copy.h"
#include "memory.cuh"

template <class T>
DEVICE void locate(const copy_params &p, uint64_t index, T *&from, T *&to) {
    from = global<T>(p.from.address);
    to = global<T>(p.to.address);
    for_coordinates(p.axes, index, [&](int axis, int64_t at) {
        from += at * p.from.strides[axis];
        to += at * p.to.strides[axis];
    });
}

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

/* A warp reads down a column of the source and writes along a row of the target. */
template <class T>
DEVICE void copy_transposed(const copy_params &p) {
    constexpr int TILE = TRANSPOSE_TILE, LINES = BLOCK_THREADS / TILE, ITEMS = TILE / LINES;
    __shared__ T tile[TILE][TILE + (sizeof(T) < 4 ? 4 / sizeof(T) : 1)];
    uint32_t across = (p.cols + TILE - 1) / TILE, down = (p.rows + TILE - 1) / TILE;
    int64_t col = int64_t{blockIdx.x % across} * TILE, row = int64_t{blockIdx.x / across % down} * TILE;
    int cols = min(p.cols - col, uint64_t{TILE}), rows = min(p.rows - row, uint64_t{TILE});
    int along = threadIdx.x % TILE, line = threadIdx.x / TILE;
    T *from, *to, values[ITEMS] = {};
    locate(p, blockIdx.x / across / down, from, to);

    from += (row + along) * p.from.row_stride + (col + line) * p.from.col_stride;
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        if (along < rows && line + i * LINES < cols)
            values[i] = from[i * LINES * p.from.col_stride];
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        tile[line + i * LINES][along] = values[i];
    __syncthreads();
    to += (row + line) * p.to.row_stride + (col + along) * p.to.col_stride;
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        if (along < cols && line + i * LINES < rows)
            to[i * LINES * p.to.row_stride] = tile[along][line + i * LINES];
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
    KERNEL(BLOCK_THREADS) copy_transposed_##bytes(const copy_params p) {                                     \
        copy_transposed<T>(p);                                                                               \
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
