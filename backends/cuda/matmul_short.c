/* How a product with a short k is dealt out to blocks, and how each operand is walked. */
#include "kernels/cuda/matmul_short.h"

#include "backends/cuda/matmul_plain.h"

enum {
    DEPTH_MAX = 128,
    SIDE_MAX = 64,        /* of a tile's shorter side */
    AREA_MAX = 4096,      /* of that side and k */
    STRIDE_MAX = 1 << 21, /* with which offsets within a block fit 32 bits */
    APART_ROWS_MAX = 16,  /* within which libraries share out k, and memory hides the extra additions */
    FLOATS_MAX = MODULE_PLAIN_SHARED_BYTES / sizeof(float),
    BLOCKS_WANTED = 4 /* on each multiprocessor */
};

static bool is_near(int64_t stride) {
    return llabs(stride) <= STRIDE_MAX;
}

bool short_can_take(const product *self) {
    const matmul_params *p = &self->params;
    const kernel_operand *operands[] = {&p->a, &p->b, &p->c};
    bool can = self->call->device->tier >= TIER_SM_80 && p->element != ELEMENT_F64 && p->k <= DEPTH_MAX &&
               p->k * size_min(shorter_side(p), SIDE_MAX) <= AREA_MAX && !p->state;
    for (int i = 0; i < 3; i++)
        can &= is_near(operands[i]->row_stride) && is_near(operands[i]->col_stride);
    return can;
}

static short_divisor divisor_of(uint64_t value) {
    return (short_divisor){(uint32_t)value, (uint32_t)size_divide_up(UINT64_C(1) << 31, value)};
}

static uint32_t count_patches(uint64_t length) {
    return (uint32_t)size_divide_up(length, SHORT_PATCH);
}

/* The side of the fewest equal tiles of at most `most` patches. */
static uint32_t share_of(uint64_t length, uint64_t most) {
    uint64_t patches = size_divide_up(length, SHORT_PATCH);
    return (uint32_t)size_min(size_divide_up(patches, size_divide_up(patches, most)) * SHORT_PATCH, length);
}

/* As large as shared memory allows, with a thread for each patch and for each element of a line. */
static void choose_tile(short_params *q) {
    const matmul_params *p = &q->product;
    bool tall = p->n <= size_min(p->m, SIDE_MAX);
    uint32_t shorter = share_of(tall ? p->n : p->m, SIDE_MAX / SHORT_PATCH), across = count_patches(shorter);
    /* The gaps add at most a pack to each patch's strip of an input, or else one float for each k. */
    uint32_t depth = count_patches(p->k) * SHORT_PATCH,
             strips = (FLOATS_MAX - 2 * depth) / (SHORT_PATCH * (depth + 1));
    uint64_t most = size_min(size_min(BLOCK_THREADS / across, BLOCK_THREADS / SHORT_PATCH), strips - across);
    uint32_t longer = share_of(tall ? p->m : p->n, most);
    q->rows = tall ? longer : shorter;
    q->cols = tall ? shorter : longer;
    q->down = divisor_of(count_patches(q->rows));
    q->across = divisor_of(count_patches(q->cols));
    q->tiles_down = size_divide_up(p->m, q->rows);
    q->tiles_across = size_divide_up(p->n, q->cols);
}

/* The lines are the rows of `o`, which is rows x cols, and a block has `lines` of them, of that length. */
static short_operand lay_out(const matmul_params *p, kernel_operand o, uint64_t rows, uint64_t cols,
                             uint32_t lines, uint32_t length) {
    bool in_fours =
        cols % SHORT_PATCH == 0 && has_aligned_lines(p, &o, o.col_stride, o.row_stride, rows, SHORT_PATCH);
    uint32_t run = in_fours ? SHORT_PATCH : 1, runs = length / run,
             pitch = count_patches(length) * SHORT_PATCH;
    uint64_t at_once = size_divide_up(lines, size_divide_up(lines, BLOCK_THREADS / runs));
    return (short_operand){.in_fours = in_fours,
                           .runs = divisor_of(runs),
                           .lines = divisor_of(at_once),
                           .matrices = (uint32_t)(BLOCK_THREADS / runs / at_once),
                           .run_stride = (int32_t)(o.col_stride * run),
                           .line_stride = (int32_t)o.row_stride,
                           .matrix_stride = is_near(o.strides[0]) ? (int32_t)o.strides[0] : 0,
                           .line_pitch = (int32_t)pitch,
                           .matrix_pitch = (int32_t)(count_patches(lines) * SHORT_PATCH * (pitch + 1))};
}

/* An input as outer x k, of which a block has `share` rows. */
static short_operand lay_out_input(const matmul_params *p, kernel_operand input, uint64_t outer,
                                   uint32_t share) {
    bool along_k = p->k > 1 && is_closer(input.col_stride, input.row_stride);
    short_operand out = along_k ? lay_out(p, input, outer, p->k, share, (uint32_t)p->k)
                                : lay_out(p, operand_transposed(input), p->k, outer, (uint32_t)p->k, share);
    out.along_k = along_k;
    return out;
}

weft_status short_submit(const product *self, bool precise) {
    const weft_backend_device *device = self->call->device;
    short_params q = {.product = product_by_rows(&self->params), .matrices = 1};
    const matmul_params *p = &q.product;
    choose_tile(&q);
    q.sums_apart = self->params.m <= APART_ROWS_MAX;
    q.a = lay_out_input(p, p->a, p->m, q.rows);
    q.b = lay_out_input(p, operand_transposed(p->b), p->n, q.cols);
    matmul_params of_c = *p;
    of_c.element = p->c_element;
    q.c = lay_out(&of_c, p->c, p->m, p->n, q.rows, q.cols);

    uint32_t inputs = (uint32_t)(q.a.matrix_pitch + q.b.matrix_pitch), sums = (uint32_t)q.c.matrix_pitch;
    uint32_t floats = inputs > sums ? inputs : sums;
    if (q.tiles_down * q.tiles_across == 1 && p->axes.rank == 1 && is_near(p->a.strides[0]) &&
        is_near(p->b.strides[0]) && is_near(p->c.strides[0]))
        q.matrices =
            (uint32_t)size_min(size_min(BLOCK_THREADS / (q.down.value * q.across.value), FLOATS_MAX / floats),
                               size_divide_up(p->axes.count, (uint64_t)device->limits.units * BLOCKS_WANTED));

    bool early = device->tier == TIER_SM_90A;
    launch grid = {.kernel = {early ? embedded_matmul_short_sm_90a_ptx : embedded_matmul_short_sm_80_ptx,
                              "matmul", precise ? "short_precise" : "short", 0},
                   .blocks = size_divide_up(count_tiles(p, q.rows, q.cols), q.matrices),
                   .threads = BLOCK_THREADS,
                   .shared_bytes = q.matrices * floats * (unsigned)sizeof(float)};
    return launch_in_grids(self->call, grid, &q.product, early);
}
