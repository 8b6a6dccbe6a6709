/* The three kinds of plain kernel. matmul_plain.c chooses between them. */
#ifndef BACKENDS_CUDA_MATMUL_PLAIN_H
#define BACKENDS_CUDA_MATMUL_PLAIN_H

#include "backends/cuda/matmul.h"

/* Either takes any product, and does best if m is the shorter side. A precise kernel sums f32 in f64. */
weft_status tiled_submit(const product *self);
weft_status thin_submit(const product *self, bool precise);

/* Whether both inputs are whole, aligned packs along k, which the thin kernel reads fastest. */
bool thin_reads_packs_of_k(const matmul_params *p);

/* Holds all of k in shared memory, so it takes only some products. */
bool short_can_take(const product *self);
weft_status short_submit(const product *self, bool precise);

/* Whether an input's lines are contiguous, and each starts on a multiple of `count` elements. `along` is the
 * stride within a line, and `between` that from one of a matrix's `lines` to the next. */
static inline bool has_aligned_lines(const matmul_params *p, const kernel_operand *input, int64_t along,
                                     int64_t between, uint64_t lines, size_t count) {
    size_t size = element_bytes(p->element);
    int64_t strides = lines > 1 ? between : 0;
    for (int axis = 0; axis < p->axes.rank && p->axes.count > 1; axis++)
        strides |= input->strides[axis];
    return along == 1 && (input->address | (uint64_t)strides * size) % (count * size) == 0;
}

#endif
