/* A product on its way to one of the matmul kernels. matmul.c chooses which. */
#ifndef BACKENDS_CUDA_MATMUL_H
#define BACKENDS_CUDA_MATMUL_H

#include <stdlib.h>

#include "backends/cuda/launch.h"
#include "kernels/cuda/product.h"

/* Scratch memory that the launches of one call take turns with. */
typedef struct workspace {
    weft_memory memory;
    size_t bytes;
} workspace;

/* Which input of a split product is still f32, for the kernel to split. */
typedef enum whole_input { WHOLE_NEITHER, WHOLE_A, WHOLE_B } whole_input;

typedef struct product {
    const weft_call *call;
    matmul_params params; /* in one part */
    workspace *partials;
    whole_input whole;
    bool may_be_precise; /* an f32 product may be summed in f64 */
} product;

static inline size_t element_bytes(matmul_element element) {
    return element == ELEMENT_F64 ? 8 : element == ELEMENT_F32 ? 4 : 2;
}

/* As kernels are named for their inputs. */
static inline const char *element_name(matmul_element element) {
    static const char *const names[] = {"f16", "bf16", "f32", "f64", "split"};
    return names[element];
}

/* Whether neighbours lie closer along the first stride than along the second. */
static inline bool is_closer(int64_t stride, int64_t other) {
    return stride == 1 || (other != 1 && llabs(stride) < llabs(other));
}

static inline uint64_t shorter_side(const matmul_params *p) {
    return size_min(p->m, p->n);
}

static inline uint64_t longer_side(const matmul_params *p) {
    return p->m > p->n ? p->m : p->n;
}

static inline uint64_t count_tiles(const matmul_params *p, uint64_t rows, uint64_t cols) {
    return size_divide_up(p->m, rows) * size_divide_up(p->n, cols) * p->axes.count;
}

/* Multiply-adds, with c rounded up to whole square tiles. */
static inline double count_work(const matmul_params *p, uint64_t tile) {
    return (double)count_tiles(p, tile, tile) * (double)(tile * tile) * (double)p->k;
}

static inline kernel_operand operand_transposed(kernel_operand operand) {
    int64_t row_stride = operand.row_stride;
    operand.row_stride = operand.col_stride;
    operand.col_stride = row_stride;
    return operand;
}

/* The same product as c' = b' a'. */
static inline matmul_params product_mirrored(const matmul_params *p) {
    matmul_params mirror = *p;
    mirror.a = operand_transposed(p->b);
    mirror.b = operand_transposed(p->a);
    mirror.c = operand_transposed(p->c);
    mirror.a_plane_stride = p->b_plane_stride;
    mirror.b_plane_stride = p->a_plane_stride;
    mirror.m = p->n;
    mirror.n = p->m;
    return mirror;
}

/* The same product, mirrored if need be so that c's rows follow its shorter stride. */
static inline matmul_params product_by_rows(const matmul_params *p) {
    return is_closer(p->c.col_stride, p->c.row_stride) ? *p : product_mirrored(p);
}

/* Launches grid.blocks blocks, in as many grids as that takes. `p` is the start of the kernel's argument, and
 * `early` is as for launch_early. */
static inline weft_status launch_in_grids(const weft_call *call, launch grid, matmul_params *p, bool early) {
    for (uint64_t blocks = grid.blocks; p->first_block < blocks; p->first_block += grid.blocks) {
        grid.blocks = size_min(blocks - p->first_block, LAUNCH_BLOCKS_MAX);
        TRY(early ? launch_early(call, &grid, (void *[]){p}) : launch_submit(call, &grid, p));
    }
    return WEFT_OK;
}

/* Whether the workspace now has that many bytes. Having no room is no failure. */
bool workspace_reserve(const weft_call *call, workspace *self, size_t bytes);

/* ---- Cutting k, for a c too small to fill the GPU */

/* The parameters to launch with: in at most `wanted` parts, each a multiple of `granule` long but the last.
 * With more than one, their c is dense partial sums, f32 or f64, with rows of n elements, alpha 1 and beta
 * 0. With no room for those, there is one part. */
matmul_params parts_begin(const product *self, uint64_t wanted, uint64_t granule);

/* After the launch: sums the parts, if there are several, into the product's own c. */
weft_status parts_end(const product *self, const matmul_params *launched);

/* ---- The kernels */

/* Fused multiply-adds: any tier, any strides, any element but ELEMENT_SPLIT. */
weft_status plain_submit(const product *self);

/* Whether the shape is one that leaves tensor cores nothing to gain, such as matrix times vector. */
bool plain_is_best(const product *self);

/* f64 on tensor cores, from TIER_SM_80 on, with any strides. */
weft_status dmma_submit(const product *self);

/* f16, bf16 and split f32 on TIER_SM_90A's tensor cores, with nearly any strides and no packing. */
bool gather_can_take(const product *self);
bool gather_beats_packing(const product *self, matmul_element packed);
weft_status gather_submit(const product *self);

/* The other elements on tensor cores: mma.sync from TIER_SM_80 on, and wgmma on TIER_SM_90A. c may have any
 * strides. There are at most two batch axes, and m, n, k and the count of batches are below 2^30. For a and
 * b, one of row_stride and col_stride is 1, and the address and all other strides are multiples of
 * PACK_BYTES and not negative. The unit stride is along k, except that f16, bf16 and a whole input may have
 * either. What follows the end of a contiguous run may not be read. */
weft_status mma_submit(const product *self);
weft_status wgmma_submit(const product *self);

#endif
