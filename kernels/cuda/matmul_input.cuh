/* Finding and reading a product's inputs, for the kernels that use fused multiply-adds. */
#pragma once

#include <type_traits>

#include "product.cuh"

template <class In>
using sum_of = decltype(widen(In{}));

/* COUNT neighbours that one access reads. They stay in whole words, where 16-bit ones cost no moves. */
template <class In, int COUNT>
struct Run {
    static constexpr int BYTES = COUNT * sizeof(In);
    uint32_t words[(BYTES + 3) / 4];

    /* Through the read-only cache, which is safe because c shares no byte with a or b. */
    DEVICE void read(const In *from) {
        if constexpr (BYTES == 2) {
            words[0] = __ldg(reinterpret_cast<const uint16_t *>(from));
        } else if constexpr (BYTES == 4) {
            words[0] = __ldg(reinterpret_cast<const uint32_t *>(from));
        } else if constexpr (BYTES == 8) {
            uint2 pair = __ldg(reinterpret_cast<const uint2 *>(from));
            words[0] = pair.x, words[1] = pair.y;
        } else {
            uint4 four = __ldg(reinterpret_cast<const uint4 *>(from));
            words[0] = four.x, words[1] = four.y, words[2] = four.z, words[3] = four.w;
        }
    }

    DEVICE sum_of<In> operator[](int i) const {
        if constexpr (std::is_same_v<In, double>)
            return __hiloint2double(words[2 * i + 1], words[2 * i]);
        else if constexpr (std::is_same_v<In, float>)
            return __uint_as_float(words[i]);
        else if constexpr (std::is_same_v<In, bf16>)
            return __uint_as_float(i % 2 ? words[i / 2] & 0xffff0000 : words[i / 2] << 16);
        else
            return widen(f16{static_cast<uint16_t>(words[i / 2] >> i % 2 * 16)});
    }
};

/* Division is slow, and most of those that place a block are trivial. */
DEVICE uint64_t quotient(uint64_t count, uint64_t part) {
    return part == 1 ? count : count < part ? 0 : count / part;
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
