/* Which patch a thin product takes, and among how many threads its k is shared. */
#include <stdlib.h>

#include "backends/cuda/matmul_plain.h"
#include "kernels/cuda/matmul_thin.h"

typedef struct patch {
    const char *variant;
    thin_access access;
    uint64_t rows, cols, steps;
} patch;

enum {
    TINY_COLS = 16,       /* within which there are too few patches to make them larger */
    PATCH_SUMS = 16,      /* a patch with more is slow to add up among its slices */
    LARGE_STEPS_MIN = 7,  /* which a slice of it must exceed to be halved */
    DOT_SIDE = 4,         /* a smaller c would leave most of a patch idle */
    THREADS_WANTED = 512, /* on each multiprocessor, to keep its memory busy */
    DEEP_STEPS = 16,      /* in flight, with which one block does that */
    LINE_BYTES = 128,     /* that neighbouring lanes should read together along k */
    ACROSS_BYTES = 64,    /* and along n, where the next block reads the rest of the line */
    SLICE_STEPS_MIN = 4,  /* fewer do not repay the adding of slices */
    PART_ROUNDS_MIN = 4,  /* nor that of parts */
    LONG_ROUNDS = 32      /* beside this many, launching the kernel that sums parts costs little */
};

/* A b this large comes from memory, not from the cache. That wants wider reads and more of them, and takes
 * long enough to repay cutting k. */
enum { STREAMED_BYTES = 48 << 20, STREAMED_THREADS_WANTED = 1024 };

static const char *const modules[] = {[ELEMENT_F16] = embedded_matmul_thin_f16_sm_50_ptx,
                                      [ELEMENT_BF16] = embedded_matmul_thin_bf16_sm_50_ptx,
                                      [ELEMENT_F32] = embedded_matmul_thin_f32_sm_50_ptx,
                                      [ELEMENT_F64] = embedded_matmul_thin_f64_sm_50_ptx};

static bool a_is_in_packs(const matmul_params *p, uint64_t pack) {
    return p->k % pack == 0 && has_aligned_lines(p, &p->a, p->a.col_stride, p->a.row_stride, p->m, pack);
}

bool thin_reads_packs_of_k(const matmul_params *p) {
    uint64_t pack = PACK_BYTES / element_bytes(p->element);
    return a_is_in_packs(p, pack) &&
           has_aligned_lines(p, &p->b, p->b.row_stride, p->b.col_stride, p->n, pack);
}

static patch choose_patch(const matmul_params *p, uint64_t pack, bool precise) {
    if (thin_reads_packs_of_k(p)) {
        const patch rows = {"rows_k", THIN_ROWS_K}, several = {"several_k", THIN_SEVERAL_K};
        if (p->element == ELEMENT_F32 && !precise && p->m > rows.rows && p->m <= several.rows &&
            p->n > TINY_COLS)
            return several;
        return p->m == 1 ? (patch){"dot_k", THIN_DOT_K} : rows;
    }
    if (p->n % pack == 0 && has_aligned_lines(p, &p->b, p->b.col_stride, p->b.row_stride, p->k, pack)) {
        /* A pack of f64 is too few values of k to keep enough of b in flight. */
        bool both = a_is_in_packs(p, pack) && p->element != ELEMENT_F64;
        patch rows = both ? (patch){"rows_both", THIN_ROWS_BOTH} : (patch){"rows_n", THIN_ROWS_N};
        patch wide = p->m == 1 ? (patch){"row_n", THIN_ROW_N} : rows;
        wide.cols = pack;
        return wide;
    }
    if (p->m < DOT_SIDE && p->n < DOT_SIDE)
        return (patch){"dot", THIN_DOT};
    return p->m == 1 ? (patch){"row", THIN_ROW} : (patch){"rows", THIN_ROWS};
}

weft_status thin_submit(const product *self, bool precise) {
    const matmul_params *p = &self->params;
    uint64_t size = element_bytes(p->element), units = (uint64_t)self->call->device->limits.units;
    patch own = choose_patch(p, PACK_BYTES / size, precise);
    uint64_t run = own.access == THIN_PACKS_OF_K || own.access == THIN_PACKS_OF_BOTH ? PACK_BYTES / size : 1,
             steps = p->k / run;
    uint64_t across = size_divide_up(p->n, own.cols), patches = count_tiles(p, own.rows, own.cols);
    /* Lanes follow b's shorter stride for a line's length. Beyond that, slices only fill the GPU. */
    bool adjoin = across == 1 || llabs(p->b.row_stride) < llabs(p->b.col_stride);
    bool streams = !adjoin && p->k * p->n * size >= STREAMED_BYTES;
    uint64_t wanted = units * (streams ? STREAMED_THREADS_WANTED : THREADS_WANTED);
    if (own.steps >= DEEP_STEPS)
        wanted = units * BLOCK_THREADS;
    bool has_line_each = 8 * p->n * size >= 7 * units * LINE_BYTES; /* for nearly every multiprocessor */
    uint64_t across_bytes = streams || has_line_each ? LINE_BYTES : ACROSS_BYTES;
    uint64_t side_by_side = adjoin ? 1 : size_min(across, across_bytes / (own.cols * size));
    unsigned bits = 0;
    while (adjoin && (run * size << bits) < LINE_BYTES && (own.steps + SLICE_STEPS_MIN) << bits <= steps)
        bits++;
    /* A large patch takes neither so many slices that adding them dominates, nor so few that its sums are
     * long. */
    bool is_large = own.access == THIN_PACKS_OF_K && own.rows * own.cols > PATCH_SUMS;
    uint64_t steps_min = is_large ? LARGE_STEPS_MIN : own.steps;
    while ((patches << bits < wanted || (is_large && steps >> bits > LONG_ROUNDS)) &&
           side_by_side << (bits + 1) <= BLOCK_THREADS && steps_min << bits < steps)
        bits++;

    uint64_t rounds = size_divide_up(steps, own.steps << bits), threads = patches << bits;
    bool cuts = rounds >= LONG_ROUNDS || threads < units * BLOCK_THREADS / 2;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): no product is empty */
    uint64_t parts = cuts ? size_min(wanted / threads, rounds / PART_ROUNDS_MIN) : 1;
    thin_params q = {parts_begin(self, parts, run * own.steps << bits), bits, adjoin};
    launch grid = {.kernel = {precise ? embedded_matmul_thin_precise_sm_80_ptx : modules[p->element],
                              "matmul_thin", own.variant, 0},
                   .blocks = size_divide_up(threads * q.product.parts, BLOCK_THREADS),
                   .threads = BLOCK_THREADS};
    TRY(launch_in_grids(self->call, grid, &q.product, false));
    return parts_end(self, &q.product);
}
