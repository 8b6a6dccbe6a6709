/* Getting a product's inputs into the form that the tensor-core kernels take. */
#include "backends/cuda/matmul_pack.h"

#include <stdlib.h>

#include "kernels/cuda/matmul_pack.h"

enum {
    LINE_BYTES = 128,     /* of the cache; packed rows start on one, */
    LONG_ROW_BYTES = 1024 /* unless they are so short that it would waste much */
};

enum { NARROW_LINES = 1024 };

#define STRIDE_BYTES_MAX (INT64_C(1) << 40) /* the copy engine's limit */

/* An input as lines x k, whether it is a or b. */
typedef struct input {
    kernel_operand *operand;
    int64_t *line_stride, *k_stride, *plane_stride;
    uint64_t lines;
} input;

static input input_of(matmul_params *p, int index) {
    if (index == 0)
        return (input){&p->a, &p->a.row_stride, &p->a.col_stride, &p->a_plane_stride, p->m};
    return (input){&p->b, &p->b.col_stride, &p->b.row_stride, &p->b_plane_stride, p->n};
}

static bool is_aligned(int64_t stride, size_t size) {
    return stride >= 0 && stride * (int64_t)size % PACK_BYTES == 0 &&
           stride * (int64_t)size < STRIDE_BYTES_MAX;
}

/* Rows of `cols` elements, `pitch` apart. */
static bool are_rows(int64_t step, int64_t pitch, uint64_t cols, size_t size) {
    return step == 1 && is_aligned(pitch, size) && (uint64_t)pitch >= cols;
}

static bool is_ready(const matmul_params *p, input in, bool along_either) {
    size_t size = element_bytes(p->element);
    bool ready = in.operand->address % PACK_BYTES == 0 &&
                 (are_rows(*in.k_stride, *in.line_stride, p->k, size) ||
                  (along_either && are_rows(*in.line_stride, *in.k_stride, in.lines, size)));
    for (int axis = 0; axis < p->axes.rank; axis++)
        ready &= p->axes.shape[axis] == 1 || is_aligned(in.operand->strides[axis], size);
    return ready;
}

/* Points the input at its packed form, which starts at `to`. Returns the bytes that it needs. */
static uint64_t plan_job(const matmul_params *p, input in, matmul_element element, uint64_t to,
                         pack_job *job) {
    size_t size = element_bytes(element);
    /* 16-bit kernels take either axis as the contiguous one, so those keep theirs. */
    bool along_k = element > ELEMENT_BF16 || in.lines == 1 || llabs(*in.k_stride) <= llabs(*in.line_stride);
    int64_t *row_stride = along_k ? in.line_stride : in.k_stride,
            *col_stride = along_k ? in.k_stride : in.line_stride;
    *job = (pack_job){.axes = p->axes,
                      .from = *in.operand,
                      .to = to,
                      .rows = along_k ? in.lines : p->k,
                      .cols = along_k ? p->k : in.lines};
    job->from.row_stride = *row_stride;
    job->from.col_stride = *col_stride;
    uint64_t granule = (job->cols * size < LONG_ROW_BYTES ? PACK_BYTES : LINE_BYTES) / size;
    job->pitch = size_round_up(job->cols, granule);

    uint64_t matrix = job->rows * job->pitch * (element == ELEMENT_SPLIT ? SPLIT_PLANES : 1), matrices = 1;
    for (int axis = p->axes.rank - 1; axis >= 0; axis--) {
        if (in.operand->strides[axis] == 0)
            job->axes.shape[axis] = 1; /* a broadcast input is packed once */
        else
            in.operand->strides[axis] = (int64_t)(matrices * matrix);
        matrices *= job->axes.shape[axis];
    }
    job->blocks = matrices * size_divide_up(job->rows, PACK_TILE) * size_divide_up(job->cols, PACK_TILE);
    in.operand->address = to;
    *row_stride = (int64_t)job->pitch;
    *col_stride = 1;
    *in.plane_stride = (int64_t)(job->rows * job->pitch);
    return size_round_up(matrices * matrix * size, LINE_BYTES);
}

static double count_elements(const matmul_params *p, input in) {
    double count = (double)in.lines;
    for (int axis = 0; axis < p->axes.rank; axis++)
        count *= in.operand->strides[axis] == 0 ? 1 : (double)p->axes.shape[axis];
    return count;
}

/* The larger of those that the copy engine can read. The kernel splits it again for every tile that uses it,
 * which beats packing only while the other input is narrow. That kernel writes c before it is known whether
 * splitting was sound, so c's old values must not matter. */
static whole_input choose_whole(product *self) {
    matmul_params *p = &self->params;
    if (self->call->device->tier != TIER_SM_90A || p->beta != 0)
        return WHOLE_NEITHER;
    input a = input_of(p, 0), b = input_of(p, 1);
    bool a_can = p->n <= NARROW_LINES && is_ready(p, a, true),
         b_can = p->m <= NARROW_LINES && is_ready(p, b, true);
    if (b_can && (!a_can || count_elements(p, b) > count_elements(p, a)))
        return WHOLE_B;
    return a_can ? WHOLE_A : WHOLE_NEITHER;
}

static uint64_t plan(product *self, matmul_element element, uint64_t to, pack_params *packing) {
    matmul_params *p = &self->params;
    uint64_t bytes = 0;
    self->whole = element == ELEMENT_SPLIT ? choose_whole(self) : WHOLE_NEITHER;
    for (int index = 0; index < 2; index++) {
        input in = input_of(p, index);
        bool stays = element == ELEMENT_SPLIT ? self->whole == (index == 0 ? WHOLE_A : WHOLE_B)
                                              : is_ready(p, in, element != ELEMENT_F32);
        packing->jobs[index].blocks = 0;
        if (!stays)
            bytes += plan_job(p, in, element, to + bytes, &packing->jobs[index]);
        /* An axis of length 1 comes with a stride of 1, which is no multiple of a pack. */
        for (int axis = 0; axis < p->axes.rank; axis++)
            in.operand->strides[axis] *= p->axes.shape[axis] > 1;
    }
    p->element = element;
    return bytes;
}

uint64_t pack_bytes(product self, matmul_element element) {
    pack_params packing;
    return plan(&self, element, 0, &packing);
}

weft_status pack_submit(product *self, matmul_element element, weft_memory to) {
    pack_params packing = {.state = self->call->queue->state};
    if (plan(self, element, to, &packing) == 0)
        return WEFT_OK;
    if (element == ELEMENT_SPLIT)
        TRY(queue_take_tags(self->call, 1, &packing.tag));
    const char *variant = element == ELEMENT_SPLIT ? "split" : element == ELEMENT_F32 ? "4" : "2";
    launch grid = {.kernel = {embedded_matmul_pack_sm_80_ptx, "matmul_pack", variant, 0},
                   .blocks = packing.jobs[0].blocks + packing.jobs[1].blocks,
                   .threads = BLOCK_THREADS};
    return launch_submit(self->call, &grid, &packing);
}
