/* Products on Hopper's tensor cores in one launch, from inputs of any strides and alignment. A block gathers
 * its slabs an element at a time, and splits f32 into planes on their way to shared memory, where they lie as
 * the copy engine would have left them. The planes are multiplied as in matmul_wgmma_split.cu.
 *
 * While one slab is multiplied, the next is on its way into registers. Slabs take turns with two stages, so
 * one barrier for each is enough: a thread reaches it with its writes published and its earlier products
 * ended.
 *
 * A block sees every value that its tile depends on. If they were not fit to split, it sums the tile again
 * with fused multiply-adds. */
#include "matmul_gather.h"
#include "matmul_input.cuh"
#include "split.cuh"
#include "wgmma.cuh"

constexpr int TILE = GATHER_TILE, DEPTH = GATHER_DEPTH, HELD = TILE * DEPTH / GATHER_THREADS;
constexpr int STEP = 16, STEPS = DEPTH / STEP;
constexpr int BOX_BYTES = BOX_ROWS * SLAB_BYTES; /* a box holds both stages */

using Sums = float[TILE / 2];

template <class In>
constexpr int planes_of = sizeof(In) == sizeof(float) ? SPLIT_PLANES : 1;

/* The element `index` strides on. The assembler makes one instruction of this sum, but three of a mad.wide.
 */
template <class In>
DEVICE uint32_t load_strided(const In *from, int index, int stride_bytes) {
    uint32_t bits;
    asm volatile("{ .reg .b32 low, high; .reg .b64 at; mov.b64 {low, high}, %1;"
                 "mad.lo.cc.s32 low, %2, %3, low; madc.hi.s32 high, %2, %3, high;"
                 "mov.b64 at, {low, high}; ld.global.u%4 %0, [at]; }"
                 : "=r"(bits)
                 : "l"(from), "r"(index), "r"(stride_bytes), "n"(sizeof(In) * 8));
    return bits;
}

/* A thread's share of an input's slabs. Lanes lie along the shorter stride, and each takes one element of
 * HELD adjacent lines. Those are adjacent in the stage, which thus runs along the input's other axis. */
template <class In>
struct Reader {
    const In *next;
    int line_bytes, k_stride;
    bool along_k, is_idle;    /* a warp that is wholly past the edge feeds only sums that nobody stores */
    int outer, k, outer_left; /* of its first element in a slab; outer is a's row or b's column */
    uint32_t values[HELD] = {};
    Range seen;

    DEVICE Reader(const In *corner, int outer_step, int k_step, bool is_along_k, int extent)
        : line_bytes((is_along_k ? outer_step : k_step) * int{sizeof(In)}), k_stride(k_step),
          along_k(is_along_k) {
        outer = along_k ? threadIdx.x / DEPTH * HELD : threadIdx.x % TILE;
        k = along_k ? threadIdx.x % DEPTH : threadIdx.x / TILE * HELD;
        outer_left = extent - outer;
        is_idle = __all_sync(~0u, outer_left <= 0);
        next = corner + int64_t{min(outer, extent - 1)} * outer_step + int64_t{k} * k_step;
    }

    /* The next slab, where `left` values of k are still unread. What lies past an edge repeats the last that
     * does not. */
    DEVICE void read(int left) {
        if (is_idle)
            return;
        int last = (along_k ? outer_left : left - k) - 1;
        const In *from = next + int64_t{along_k ? min(left - 1 - k, 0) : 0} * k_stride;
#pragma unroll
        for (int i = 0; i < HELD; i++)
            values[i] = load_strided(from, min(i, last), line_bytes);
        next += int64_t{k_stride} * DEPTH;
    }

    /* For the last slab, of which only `left` values of k exist. */
    DEVICE void clear_rest(int left) {
        int kept = along_k ? (k < left ? HELD : 0) : left - k;
#pragma unroll
        for (int i = 0; i < HELD; i++)
            values[i] = i < kept ? values[i] : 0;
    }

    DEVICE void write(uint8_t *boxes, int stage) {
        constexpr int PAIRS = Pack<uint32_t>::size;
        if (is_idle)
            return;
        int row = along_k ? stage * DEPTH + k : outer, col = along_k ? outer : stage * DEPTH + k;
#pragma unroll
        for (int first = 0; first < HELD; first += 2 * PAIRS) {
            Pack<uint32_t> planes[planes_of<In>];
#pragma unroll
            for (int i = 0; i < PAIRS; i++) {
                uint32_t low = values[first + 2 * i], high = values[first + 2 * i + 1];
                if constexpr (planes_of<In> == 1) {
                    planes[0].at[i] = __byte_perm(low, high, 0x5410);
                } else {
                    seen.include(low);
                    seen.include(high);
                    float2 rest = {__uint_as_float(low), __uint_as_float(high)};
                    for (Pack<uint32_t> &plane : planes)
                        plane.at[i] = take_plane(rest.x, rest.y);
                }
            }
            uint8_t *to = boxes + swizzled(0, row, (col + first) * 2);
            for (int plane = 0; plane < planes_of<In>; plane++)
                pack_at(reinterpret_cast<uint32_t *>(to + plane * BOX_BYTES)) = planes[plane];
        }
        if constexpr (planes_of<In> != 1) /* done before the values are replaced */
            asm volatile("" : "+r"(seen.largest), "+r"(seen.below_smallest));
    }

    template <int PITCH>
    DEVICE void write_whole(float (&slab)[DEPTH][PITCH]) const {
        float *to = &slab[k][outer];
#pragma unroll
        for (int i = 0; i < HELD; i++, to += along_k ? 1 : PITCH)
            *to = __uint_as_float(values[i]);
    }
};

/* A block's tile of one part of one batch. */
template <class In>
struct Job {
    const gather_params &q;
    int rows, cols;
    Corner<In> corner;

    /* Blocks run along c's shorter side first, so that the larger input comes from memory once. */
    static DEVICE Job of_block(const gather_params &q) {
        const matmul_params &p = q.product;
        uint64_t down = (p.m + TILE - 1) / TILE, across = (p.n + TILE - 1) / TILE;
        uint64_t block = p.first_block + blockIdx.x, matrix = quotient(block, down * across);
        uint64_t tile = block - matrix * down * across, batch = quotient(matrix, p.parts);
        uint64_t slow = quotient(tile, min(down, across)), fast = tile - slow * min(down, across);
        uint64_t row = (down < across ? fast : slow) * TILE, col = (down < across ? slow : fast) * TILE;
        return {q, static_cast<int>(min(p.m - row, uint64_t{TILE})),
                static_cast<int>(min(p.n - col, uint64_t{TILE})),
                Corner<In>(p, batch, matrix - batch * p.parts, row, col)};
    }

    DEVICE Reader<In> a() const {
        return Reader<In>(corner.a, q.product.a.row_stride, q.product.a.col_stride, q.a_along_k, rows);
    }

    DEVICE Reader<In> b() const {
        return Reader<In>(corner.b, q.product.b.col_stride, q.product.b.row_stride, q.b_along_k, cols);
    }
};

/* A stage is TURNED where k is not its contiguous axis. Descriptors count in 16 bytes. */
template <class In, bool A_TURNED, bool B_TURNED>
DEVICE void multiply_slab(Sums &sums, uint32_t boxes, int stage) {
    constexpr matmul_element ELEMENT = std::is_same_v<In, f16> ? ELEMENT_F16 : ELEMENT_BF16;
    constexpr int PLANES = planes_of<In>, BOX = BOX_BYTES / 16, ALONG = STEP * 2 / 16,
                  DOWN = STEP * SLAB_BYTES / 16, A_STEP = A_TURNED ? DOWN : ALONG,
                  B_STEP = B_TURNED ? DOWN : ALONG;
    uint32_t a = matrix_at(boxes) + stage * STEPS * A_STEP;
    uint32_t b = matrix_at(boxes) + PLANES * BOX + stage * STEPS * B_STEP;
    int adds = PLANES == 1;
    wgmma_begin();
#pragma unroll
    for (int smallness = PLANES - 1; smallness >= 0; smallness--) {
#pragma unroll
        for (int plane = 0; plane <= smallness; plane++) {
#pragma unroll
            for (int step = 0; step < STEPS; step++, adds = 1)
                wgmma<ELEMENT, A_TURNED, B_TURNED>(sums, a + (smallness - plane) * BOX + step * A_STEP,
                                                   b + plane * BOX + step * B_STEP, adds);
        }
    }
    wgmma_close_group();
    wgmma_await<0>();
    pin(sums);
}

template <class In>
DEVICE void multiply(Sums &sums, Reader<In> &a, Reader<In> &b, int k, uint8_t *boxes) {
    constexpr int PLANES = planes_of<In>;
    a.read(k);
    b.read(k);
#pragma unroll 1
    for (int stage = 0; k > 0; stage ^= 1) {
        if (k < DEPTH) {
            a.clear_rest(k);
            b.clear_rest(k);
        }
        a.write(boxes, stage);
        b.write(boxes + PLANES * BOX_BYTES, stage);
        publish_to_copy_engine();
        k -= DEPTH;
        if (k > 0) {
            a.read(k);
            b.read(k);
        }
        __syncthreads();
        Sums of_slab, &to = PLANES > 1 ? of_slab : sums;
        if (a.along_k && b.along_k)
            multiply_slab<In, true, true>(to, shared_address(boxes), stage);
        else if (a.along_k)
            multiply_slab<In, true, false>(to, shared_address(boxes), stage);
        else if (b.along_k)
            multiply_slab<In, false, true>(to, shared_address(boxes), stage);
        else
            multiply_slab<In, false, false>(to, shared_address(boxes), stage);
        for (int i = 0; PLANES > 1 && i < TILE / 2; i++)
            sums[i] += of_slab[i];
    }
}

DEVICE bool was_splittable(const Range &a, const Range &b, uint8_t *boxes) {
    constexpr int WARPS = GATHER_THREADS / WARP;
    auto *of_warps = reinterpret_cast<uint4 *>(boxes);
    uint2 of_a = a.of_warp(), of_b = b.of_warp();
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        of_warps[threadIdx.x / WARP] = {of_a.x, of_a.y, of_b.x, of_b.y};
    __syncthreads();
    for (int warp = 0; warp < WARPS; warp++) {
        uint4 other = of_warps[warp];
        of_a = {max(of_a.x, other.x), max(of_a.y, other.y)};
        of_b = {max(of_b.x, other.z), max(of_b.y, other.w)};
    }
    return is_splittable(of_a, of_b);
}

/* Of the sums that wgmma.cuh gives a thread. */
DEVICE int own_row(int index) {
    return threadIdx.x / WARP * WARP_ROWS + threadIdx.x % WARP / 4 + index / 2 % 2 * 8;
}

DEVICE int own_col(int index) {
    return threadIdx.x % 4 * 2 + index / 4 * 8 + index % 2;
}

DEVICE void multiply_plainly(Sums &sums, const Job<float> &job, uint8_t *boxes) {
    constexpr int PITCH = TILE + 2;
    auto *slabs = reinterpret_cast<float(*)[DEPTH][PITCH]>(boxes);
    Reader<float> a = job.a(), b = job.b();
    for (float &sum : sums)
        sum = 0;
#pragma unroll 1
    for (int left = job.corner.k; left > 0; left -= DEPTH) {
        a.read(left);
        b.read(left);
        a.clear_rest(left);
        b.clear_rest(left);
        __syncthreads();
        a.write_whole(slabs[0]);
        b.write_whole(slabs[1]);
        __syncthreads();
        Sums of_slab = {};
#pragma unroll 2
        for (int k = 0; k < DEPTH; k++)
#pragma unroll
            for (int i = 0; i < TILE / 2; i++)
                of_slab[i] = fma(slabs[0][k][own_row(i)], slabs[1][k][own_col(i)], of_slab[i]);
        for (int i = 0; i < TILE / 2; i++)
            sums[i] += of_slab[i];
    }
}

/* Where c's rows are whole, aligned pairs that need not be read. */
template <class C, class In>
DEVICE void finish_pairs(const Job<In> &job, C *c, const Sums &sums) {
    struct alignas(2 * sizeof(C)) Pair {
        C first, second;
    };
    float alpha = job.q.product.alpha;
#pragma unroll
    for (int lower = 0; lower < 4; lower += 2) {
        C *row = c + own_row(lower) * job.q.product.c.row_stride;
        int cols = own_row(lower) < job.rows ? job.cols : 0;
#pragma unroll
        for (int i = lower; i < TILE / 2; i += 4)
            if (own_col(i) < cols)
                *reinterpret_cast<Pair *>(row + own_col(i)) = {narrow<C>(alpha * sums[i]),
                                                               narrow<C>(alpha * sums[i + 1])};
    }
}

/* Each warp passes its rows through the stages, so that neighbouring lanes get neighbouring elements. */
template <class C, class In>
DEVICE void finish_elements(const Job<In> &job, C *c, const Sums &sums, uint8_t *boxes) {
    constexpr int PITCH = TILE + 8, BATCH = 8;
    static_assert(TILE * PITCH * sizeof(float) <= GATHER_HALF_BYTES);
    const matmul_params &p = job.q.product;
    auto *tile = reinterpret_cast<float(*)[PITCH]>(boxes);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TILE / 2; i += 2)
        reinterpret_cast<float2 &>(tile[own_row(i)][own_col(i)]) = {sums[i], sums[i + 1]};
    __syncwarp();
    float alpha = p.alpha, beta = p.beta;
    int first = threadIdx.x / WARP * WARP_ROWS, end = min(first + WARP_ROWS, job.rows);
#pragma unroll 1
    for (int row = first; row < end; row += BATCH) {
#pragma unroll 1
        for (int col = threadIdx.x % WARP; col < job.cols; col += WARP) {
            C *to = c + row * p.c.row_stride + col * p.c.col_stride, values[BATCH] = {};
            if (beta != 0)
                for (int i = 0; i < BATCH; i++)
                    if (row + i < end)
                        values[i] = to[i * p.c.row_stride];
            for (int i = 0; i < BATCH; i++, to += p.c.row_stride) {
                finish_element(&values[i], tile[row + i][col], alpha, beta);
                if (row + i < end)
                    *to = values[i];
            }
        }
    }
}

template <class C, class In>
DEVICE void finish(const Job<In> &job, const Sums &sums, uint8_t *boxes) {
    const matmul_params &p = job.q.product;
    C *c = global<C>(p.c.address) + job.corner.c;
    uint64_t odd = reinterpret_cast<uintptr_t>(c) / sizeof(C) | p.c.row_stride | job.cols;
    if (p.beta == 0 && p.c.col_stride == 1 && odd % 2 == 0)
        finish_pairs(job, c, sums);
    else
        finish_elements(job, c, sums, boxes);
}

template <class In>
DEVICE void matmul(const gather_params &q) {
    constexpr int PLANES = planes_of<In>;
    static_assert(2 * PLANES * BOX_BYTES <= (PLANES > 1 ? GATHER_SPLIT_BYTES : GATHER_HALF_BYTES));
    extern __shared__ __align__(1024) uint8_t boxes[];
    Job<In> job = Job<In>::of_block(q);
    Reader<In> a = job.a(), b = job.b();
    Sums sums = {};
    await_previous_kernel();
    multiply(sums, a, b, job.corner.k, boxes);
    let_next_kernel_start();

    if constexpr (PLANES > 1) {
        if (!was_splittable(a.seen, b.seen, boxes))
            multiply_plainly(sums, job, boxes);
    } else if (q.product.c_element != ELEMENT_F32) {
        return finish<In>(job, sums, boxes);
    }
    finish<float>(job, sums, boxes);
}

#define GATHER_KERNEL(name, In, BLOCKS)                                                                      \
    KERNEL(GATHER_THREADS, BLOCKS) matmul_gather_##name(const gather_params q) {                             \
        matmul<In>(q);                                                                                       \
    }

GATHER_KERNEL(f16, f16, GATHER_HALF_BLOCKS)
GATHER_KERNEL(bf16, bf16, GATHER_HALF_BLOCKS)
GATHER_KERNEL(f32, float, GATHER_SPLIT_BLOCKS)
