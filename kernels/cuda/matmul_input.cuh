/* Finding and reading a product's inputs, for the kernels that use fused multiply-adds. */
#pragma once

#include "product.cuh"

template <class In>
using sum_of = decltype(widen(In{}));

/* Neighbours that one access moves. */
template <class T, int COUNT>
struct alignas(COUNT * sizeof(T)) Run {
    T at[COUNT];
};

/* Through the read-only cache, which is safe because c shares no byte with a or b. */
template <int COUNT, class T>
DEVICE Run<T, COUNT> read_run(const T *from) {
    Run<T, COUNT> run;
    auto read_as = [&](auto word) {
        word = __ldg(reinterpret_cast<const decltype(word) *>(from));
        memcpy(&run, &word, sizeof run);
    };
    if constexpr (sizeof run == sizeof(uint4))
        read_as(uint4{});
    else if constexpr (sizeof run == sizeof(uint2))
        read_as(uint2{});
    else if constexpr (sizeof run == sizeof(uint32_t))
        read_as(uint32_t{});
    else
        read_as(uint16_t{});
    return run;
}

/* Where one part of the sum for c's element (row, col) of a batch begins, and how long it is. */
template <class In>
struct Corner {
    const In *a, *b;
    int64_t c, k; /* c is an offset, since its type is known only at run time */

    DEVICE Corner(const matmul_params &p, uint64_t batch, int64_t part, int64_t row, int64_t col) {
        int64_t first = part * p.part_k;
        a = global<In>(p.a.address) + row * p.a.row_stride + first * p.a.col_stride;
        b = global<In>(p.b.address) + first * p.b.row_stride + col * p.b.col_stride;
        c = part * p.c_part_stride + row * p.c.row_stride + col * p.c.col_stride;
        k = min(p.part_k, p.k - first);
        for_coordinates(p.axes, batch, [&](int axis, int64_t at) {
            a += at * p.a.strides[axis];
            b += at * p.b.strides[axis];
            c += at * p.c.strides[axis];
        });
    }
};
