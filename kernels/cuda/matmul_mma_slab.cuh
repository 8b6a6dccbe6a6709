/* A slab of a or b in shared memory: how it lies there, how it arrives, and how a warp reads it. An element
 * is named by its k and by its `outer` index, which is a's row or b's column. */
#pragma once

#include <type_traits>

#include "matmul_mma_ops.cuh"

constexpr int BANK_ROW_BYTES = 128; /* that touch every bank once */

/* Lines of contiguous elements, running the same way as in global memory. Each line's pieces are permuted by
 * an xor with its number, so that the same piece of neighbouring lines falls in different banks. */
template <class Element, int OUTER, int DEPTH, bool IS_ALONG_K>
struct Slab {
    using T = Element;
    static constexpr bool ALONG_K = IS_ALONG_K, IS_F64 = std::is_same_v<T, double>;
    static constexpr int SIZE = sizeof(T), K = DEPTH, BYTES = OUTER * DEPTH * SIZE;
    static constexpr int LINES = ALONG_K ? OUTER : DEPTH, LINE_BYTES = BYTES / LINES;
    static constexpr int PIECE_BYTES = IS_F64 ? STEP_BYTES : PACK_BYTES; /* read from one line at once */

    static DEVICE uint32_t offset_in_lines(uint32_t line, uint32_t element) {
        constexpr int SPAN = LINE_BYTES < BANK_ROW_BYTES ? LINE_BYTES : BANK_ROW_BYTES;
        return line * LINE_BYTES + (element * SIZE ^ line / (BANK_ROW_BYTES / SPAN) * PIECE_BYTES % SPAN);
    }

    static DEVICE uint32_t offset(uint32_t outer, uint32_t k) {
        return ALONG_K ? offset_in_lines(outer, k) : offset_in_lines(k, outer);
    }

    /* The offset of the sum of two positions that have no bit in common. That is the xor of their offsets,
     * but the part of a constant that is added costs no register. */
    static DEVICE uint32_t join(uint32_t offset, uint32_t constant) {
        return (offset ^ constant % BANK_ROW_BYTES) + constant / BANK_ROW_BYTES * BANK_ROW_BYTES;
    }
};

/* The part of a or b that one block multiplies. */
template <class T>
struct Source {
    const T *corner;
    int64_t outer_stride, k_stride, plane_stride;
    int outer; /* how many rows or columns of the tile exist */
};

/* A thread's share of copying slab after slab. It keeps its place in the line, and takes every few lines.
 * Whatever lies outside the matrix arrives as zeros and is not read. */
template <class Layout, int PLANES, int THREADS>
struct SlabLoader {
    using T = typename Layout::T;
    /* f64 goes by elements, which allows any strides. */
    static constexpr int WIDTH = Layout::IS_F64 ? Layout::SIZE : PACK_BYTES, ELEMENTS = WIDTH / Layout::SIZE;
    static constexpr int ACROSS = Layout::LINE_BYTES / WIDTH, DOWN = THREADS / ACROSS;
    static constexpr int COPIES = Layout::LINES / DOWN;
    static_assert(THREADS % ACROSS == 0 && Layout::LINES % DOWN == 0, "the threads must tile the slab");

    const T *from;
    int64_t copy_stride, slab_stride, plane_stride;
    int line = threadIdx.x / ACROSS, element = threadIdx.x % ACROSS * ELEMENTS, outer;

    DEVICE explicit SlabLoader(const Source<T> &source)
        : plane_stride(source.plane_stride), outer(source.outer) {
        int64_t line_stride = Layout::ALONG_K ? source.outer_stride : source.k_stride;
        int64_t element_stride = ELEMENTS > 1 ? 1 : Layout::ALONG_K ? source.k_stride : source.outer_stride;
        from = source.corner + line * line_stride + element * element_stride;
        copy_stride = DOWN * line_stride;
        slab_stride = Layout::K * (Layout::ALONG_K ? element_stride : line_stride);
    }

    /* Starts one of SHARES shares of the copies of a slab, of which `depth` values of k exist. */
    template <int SHARES>
    DEVICE void start(uint32_t slab, int depth, int share) {
        int lines_left = (Layout::ALONG_K ? outer : depth) - line;
        int bytes = min(max((Layout::ALONG_K ? depth : outer) - element, 0), ELEMENTS) * Layout::SIZE;
        uint32_t first = Layout::offset_in_lines(line, element);
#pragma unroll
        for (int i = share * COPIES / SHARES; i < (share + 1) * COPIES / SHARES; i++) {
            uint32_t to = slab + Layout::join(first, Layout::offset_in_lines(i * DOWN, 0));
#pragma unroll
            for (int plane = 0; plane < PLANES; plane++)
                async_copy<WIDTH>(to + plane * Layout::BYTES, from + plane * plane_stride,
                                  i * DOWN < lines_left ? bytes : 0);
            from += i < COPIES - 1 ? copy_stride : slab_stride - (COPIES - 1) * copy_stride;
        }
    }
};

/* Reads the fragments of a warp whose rows or columns begin at `first`. */
template <class Layout, bool IS_A>
struct SlabReader {
    using T = typename Layout::T;
    static constexpr int STEP = STEP_BYTES / Layout::SIZE, HALF = MMA_ROWS / 2;
    static_assert(Layout::ALONG_K || Layout::SIZE != 4, "ldmatrix transposes only 16-bit elements");

    uint32_t own;

    DEVICE explicit SlabReader(int first) {
        int lane = threadIdx.x % WARP;
        if constexpr (Layout::IS_F64) {
            own = Layout::offset(first + lane / STEP, lane % STEP);
        } else {
            /* mma wants a's four quarters with the outer index running first, and b's with k first. */
            int line = lane % HALF, quarter = lane / HALF;
            int outer = first + (IS_A ? quarter % 2 : quarter / 2) * HALF;
            int k = (IS_A ? quarter / 2 : quarter % 2) * (STEP / 2);
            own = Layout::ALONG_K ? Layout::offset(outer + line, k) : Layout::offset(outer, k + line);
        }
    }

    DEVICE Fragment<T> read(const char *slab, int index, int step) const {
        Fragment<T> fragment;
        auto address = [&](int outer) {
            return slab + Layout::join(own, Layout::offset(index * MMA_ROWS + outer, step * STEP));
        };
        if constexpr (Layout::IS_F64) {
            for (int i = 0; i < 2; i++)
                fragment.at[i] = *reinterpret_cast<const double *>(address(i * HALF));
        } else {
            load_matrices<!Layout::ALONG_K>(fragment.at, shared_address(address(0)));
        }
        return fragment;
    }
};
