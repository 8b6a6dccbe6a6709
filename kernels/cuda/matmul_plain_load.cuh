/* Moving an operand of a product into shared memory, a slab of DEPTH values of k at a time.
 *
 * Both operands are seen as EXTENT x k (so b transposed), and a slab is stored k-major and widened. The first
 * slab is the short one: it starts before k = 0 and is padded with zeros, so that no later load needs a
 * guard. Rows past the operand's edge get values that are valid to read and whose results nobody stores. */
#pragma once

#include "matmul_input.cuh"

template <class In>
struct Source {
    const In *corner; /* the tile's first row, at k = 0 */
    int64_t row_stride, k_stride;
    int rows; /* that the operand has in this tile */
};

/* One access in flight: in the background where the GPU can do that, and otherwise held in registers.
 * One that is not `real` gives zeros. */
template <class In, int COUNT, class T = sum_of<In>>
struct Flight {
#if HAS_ASYNC_COPY
    static_assert(sizeof(In) == sizeof(T), "an asynchronous copy cannot widen");

    DEVICE void start(T *to, const In *from, bool real) {
        async_copy<COUNT * sizeof(T)>(shared_address(to), from, real ? COUNT * sizeof(T) : 0);
    }
    DEVICE void land(T *) {}
#else
    Run<In, COUNT> held;

    DEVICE void start(T *, const In *from, bool real) {
        held = {};
        if (real)
            held.read(from);
    }
    DEVICE void land(T *to) {
        for (int i = 0; i < COUNT; i++)
            to[i] = held[i];
    }
#endif
};

/* Slab rows are one pack longer than EXTENT, which spreads a column over the banks. */
template <class T, int EXTENT>
constexpr int slab_pitch = EXTENT + Pack<T>::size;

/* For an operand whose rows are whole, aligned packs at every k: a pack of rows at a time. */
template <class In, int EXTENT, int DEPTH, int THREADS>
struct PackLoader {
    using T = sum_of<In>;
    static constexpr int N = Pack<T>::size, ACROSS = EXTENT / N, DOWN = THREADS / ACROSS,
                         COUNT = DEPTH / DOWN;
    static constexpr int PITCH = slab_pitch<T, EXTENT>;
    static_assert(COUNT * DOWN == DEPTH);
    const In *next, *corner;
    int64_t step;
    int place, k;
    Flight<In, N> flights[COUNT];

    DEVICE PackLoader(const Source<In> &source, int padding) : corner(source.corner) {
        int row = threadIdx.x % ACROSS * N;
        k = threadIdx.x / ACROSS;
        place = k * PITCH + row;
        next = corner + min(row, source.rows - N) + (k - padding) * source.k_stride;
        step = DOWN * source.k_stride;
    }

    DEVICE void start(T *slab, int padding) {
#pragma unroll
        for (int i = 0; i < COUNT; i++, next += step) {
            bool real = padding == 0 || k + i * DOWN >= padding;
            flights[i].start(slab + place + i * DOWN * PITCH, real ? next : corner, real);
        }
    }

    DEVICE void land(T *slab) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            flights[i].land(slab + place + i * DOWN * PITCH);
    }
};

/* For any strides: an element at a time. A warp reads runs of k from a few adjacent rows, which uses
 * whole sectors, or halves of them, whichever of the two is contiguous. */
template <class In, int EXTENT, int DEPTH, int THREADS>
struct ElementLoader {
    using T = sum_of<In>;
    static constexpr int RUN = 8, DOWN = THREADS / RUN, ROWS = EXTENT / DOWN, RUNS = DEPTH / RUN;
    static constexpr int PITCH = slab_pitch<T, EXTENT>;
    static_assert(ROWS * DOWN == EXTENT && RUNS * RUN == DEPTH);
    const In *next, *corner;
    int64_t step, row_stride;
    int place, k, row, last;
    Flight<In, 1> flights[RUNS][ROWS];

    DEVICE ElementLoader(const Source<In> &source, int padding) : corner(source.corner) {
        row = threadIdx.x / RUN;
        last = source.rows - 1;
        row_stride = source.row_stride;
        k = threadIdx.x % RUN;
        place = k * PITCH + row;
        next = corner + (k - padding) * source.k_stride;
        step = RUN * source.k_stride;
    }

    DEVICE void start(T *slab, int padding) {
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            bool real = padding == 0 || k + run * RUN >= padding;
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                flights[run][i].start(slab + place + run * RUN * PITCH + i * DOWN,
                                      real ? next + min(row + i * DOWN, last) * row_stride : corner, real);
            }
            next += step;
        }
    }

    DEVICE void land(T *slab) {
#pragma unroll
        for (int run = 0; run < RUNS; run++)
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                flights[run][i].land(slab + place + run * RUN * PITCH + i * DOWN);
    }
};
