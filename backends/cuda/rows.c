#include "backends/cuda/rows.h"

#include <stdlib.h>

enum {
    LANES_ENOUGH = 256,  /* on each multiprocessor, to keep the memory busy */
    LANES_WANTED = 4096, /* once rows must be cut anyway: enough that the last blocks end together */
    LANE_STEPS_MIN = 4   /* in a segment, which also keeps the totals under 1% of a dense input */
};

static uint64_t flip_for(weft_dtype dtype, weft_op op, size_t size) {
    uint64_t sign = UINT64_C(1) << (8 * size - 1), all = sign | (sign - 1);
    if (dtype == WEFT_F32 || dtype == WEFT_F64)
        return op == WEFT_MAX ? sign : 0;
    return (dtype == WEFT_I32 || dtype == WEFT_I64 ? sign : 0) ^ (op == WEFT_MAX ? all : 0);
}

rows_job rows_describe(weft_dtype dtype, weft_op op, size_t length, const weft_axes *axes,
                       const weft_operand *in, const weft_operand *out) {
    static const char *const variants[2][2][2] = {
        {{"least_u32", "least_u64"}, {"least_f32", "least_f64"}},
        {{"sum_u32", "sum_u64"}, {"sum_f32", "sum_f64"}},
    };
    size_t size = host->dtype_size(dtype);
    return (rows_job){
        .variant = variants[op == WEFT_SUM][dtype == WEFT_F32 || dtype == WEFT_F64][size == 8],
        .element_bytes = size,
        .params = {.axes = launch_axes(axes),
                   .in = launch_operand(in, size),
                   .out = launch_operand(out, size),
                   .length = length,
                   .flip = flip_for(dtype, op, size)},
    };
}

/* Whether neighbouring rows lie closer together than a row's own elements. */
static bool is_column_wise(const rows_params *p) {
    int inner = p->axes.rank - 1;
    return p->axes.shape[inner] >= WARP / 4 && llabs(p->in.col_stride) > 1 &&
           llabs(p->in.strides[inner]) < llabs(p->in.col_stride);
}

void rows_spread(rows_job *job, int units) {
    rows_params *p = &job->params;
    uint64_t pack = PACK_BYTES / job->element_bytes;
    p->width = 1;
    /* Two lanes fill a sector. Beyond that, a lane does best with a whole step of its own. */
    if (!is_column_wise(p))
        while (p->width < WARP && p->width * pack * (p->width < 2 ? 1 : ROW_PACKS) < p->length)
            p->width *= 2;

    uint64_t lanes = p->axes.count * p->width, step = p->width * pack * ROW_PACKS;
    p->segment_length = p->length;
    if (lanes < (uint64_t)units * LANES_ENOUGH) {
        uint64_t steps =
            size_divide_up(size_divide_up(p->length, step), (uint64_t)units * LANES_WANTED / lanes);
        uint64_t least = p->width == 1 ? LANE_STEPS_MIN * 4 : LANE_STEPS_MIN;
        p->segment_length = size_min(p->length, step * (steps > least ? steps : least));
    }
    p->segments = size_divide_up(p->length, p->segment_length);
}

weft_status rows_launch(const weft_call *call, const char *ptx, const char *stem, rows_job *job) {
    const rows_params *p = &job->params;
    uint64_t blocks = size_divide_up(p->axes.count * p->segments, BLOCK_THREADS / p->width);
    launch grid = {{ptx, stem, job->variant, 0}, blocks, BLOCK_THREADS, 0};
    return launch_submit(call, &grid, &job->params);
}

weft_status rows_total_segments(const weft_call *call, const rows_job *job, rows_job *totals) {
    const rows_params *p = &job->params;
    weft_memory memory = 0;
    TRY(host->scratch(call, p->axes.count * p->segments * job->element_bytes, &memory));
    kernel_operand dense = {.address = memory, .col_stride = 1};
    uint64_t stride = p->segments;
    for (int axis = p->axes.rank - 1; axis >= 0; axis--) {
        dense.strides[axis] = (int64_t)stride;
        stride *= p->axes.shape[axis];
    }
    *totals = *job;
    totals->params.out = dense;
    TRY(rows_launch(call, embedded_reduce_sm_50_ptx, "reduce_rows", totals));
    totals->params.in = dense;
    totals->params.length = p->segments;
    return WEFT_OK;
}
