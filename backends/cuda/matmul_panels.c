/* A tensor-core product is halved until each panel fits the workspace and the kernels' limits. */
#include "backends/cuda/matmul_pack.h"

#include <math.h>

#define WORKSPACE_BYTES_MAX (UINT64_C(1) << 30)
#define EXTENT_MAX ((UINT64_C(1) << 30) - 1)

enum {
    BATCH_AXES_MAX = 2,
    GRANULE = 256 /* panels start on a multiple of it, which keeps tiles whole and addresses aligned */
};

typedef struct panels {
    product entire;
    matmul_element element;
    workspace packed;
    uint64_t *largest; /* set while the panels are only being measured */
} panels;

static product panel_of(const panels *self, const matmul_params *p) {
    product panel = self->entire;
    panel.params = *p;
    return panel;
}

static bool fits(const matmul_params *p, uint64_t bytes) {
    return p->axes.rank <= BATCH_AXES_MAX && bytes <= WORKSPACE_BYTES_MAX &&
           (p->m | p->n | p->k | p->axes.count) <= EXTENT_MAX;
}

static weft_status tensor_submit(const product *self) {
    return self->call->device->tier == TIER_SM_90A ? wgmma_submit(self) : mma_submit(self);
}

static weft_status submit_panel(panels *self, const matmul_params *p, uint64_t bytes) {
    product plain = panel_of(self, p), packed = plain;
    if (!fits(p, bytes) || !workspace_reserve(plain.call, &self->packed, bytes))
        return plain_submit(&plain);
    TRY(pack_submit(&packed, self->element, self->packed.memory));
    if (self->element != ELEMENT_SPLIT)
        return tensor_submit(&packed);
    /* Only the device knows whether the values could be split, so both are launched and one returns at once.
     */
    packed.params.state = plain.params.state = plain.call->queue->state;
    packed.params.runs_if_splittable = true;
    TRY(tensor_submit(&packed));
    return plain_submit(&plain);
}

static void move(matmul_params *p, int64_t a_elements, int64_t b_elements, int64_t c_elements) {
    p->a.address += (uint64_t)a_elements * element_bytes(p->element);
    p->b.address += (uint64_t)b_elements * element_bytes(p->element);
    p->c.address += (uint64_t)c_elements * element_bytes(p->c_element);
}

static matmul_params batches_of(matmul_params p, int axis, uint64_t first, uint64_t count) {
    int64_t at = (int64_t)first;
    move(&p, at * p.a.strides[axis], at * p.b.strides[axis], at * p.c.strides[axis]);
    p.axes.count = p.axes.count / p.axes.shape[axis] * count;
    p.axes.shape[axis] = count;
    return p;
}

static matmul_params without_axis(matmul_params p, int axis) {
    for (p.axes.rank--; axis < p.axes.rank; axis++) {
        p.axes.shape[axis] = p.axes.shape[axis + 1];
        p.a.strides[axis] = p.a.strides[axis + 1];
        p.b.strides[axis] = p.b.strides[axis + 1];
        p.c.strides[axis] = p.c.strides[axis + 1];
    }
    return p;
}

/* False where fewer batches would not help much, because the large input is broadcast over them. */
static bool halve_batches(const panels *self, const matmul_params *p, uint64_t bytes, matmul_params *halves) {
    for (int axis = 0; axis < p->axes.rank; axis++) {
        uint64_t length = p->axes.shape[axis], half = size_divide_up(length, 2);
        if (length == 1)
            continue;
        halves[0] = batches_of(*p, axis, 0, half);
        halves[1] = batches_of(*p, axis, half, length - half);
        if (p->axes.count > EXTENT_MAX ||
            pack_bytes(panel_of(self, &halves[0]), self->element) < bytes - bytes / 4)
            return true;
    }
    return false;
}

/* Along the longest side. The second half of k adds to c, so k is not cut where that would round twice to 16
 * bits, or where alpha could make a half overflow. False if no side can be cut. */
static bool halve_matrices(const matmul_params *p, matmul_params *halves) {
    uint64_t k = p->c_element == ELEMENT_F32 && fabs(p->alpha) <= 1 ? p->k : 0,
             side = p->m > p->n ? p->m : p->n;
    uint64_t longest = k > side ? k : side, half = size_round_up(size_divide_up(longest, 2), GRANULE);
    if (half >= longest)
        return false;
    int64_t at = (int64_t)half;
    halves[0] = halves[1] = *p;
    if (longest == p->m) {
        halves[0].m = half;
        halves[1].m -= half;
        move(&halves[1], at * p->a.row_stride, 0, at * p->c.row_stride);
    } else if (longest == p->n) {
        halves[0].n = half;
        halves[1].n -= half;
        move(&halves[1], 0, at * p->b.col_stride, at * p->c.col_stride);
    } else {
        halves[0].k = halves[0].part_k = half;
        halves[1].k = halves[1].part_k = p->k - half;
        halves[1].beta = 1;
        move(&halves[1], at * p->a.col_stride, at * p->b.row_stride, 0);
    }
    return true;
}

static weft_status submit(panels *self, const matmul_params *p);

static weft_status loop_over_shortest_axis(panels *self, const matmul_params *p) {
    int shortest = 0;
    for (int axis = 1; axis < p->axes.rank; axis++)
        shortest = p->axes.shape[axis] < p->axes.shape[shortest] ? axis : shortest;
    for (uint64_t at = 0; at < p->axes.shape[shortest]; at++) {
        matmul_params rest = without_axis(batches_of(*p, shortest, at, 1), shortest);
        TRY(submit(self, &rest));
    }
    return WEFT_OK;
}

static weft_status submit(panels *self, const matmul_params *p) {
    if (p->axes.rank > BATCH_AXES_MAX)
        return loop_over_shortest_axis(self, p);
    uint64_t bytes = pack_bytes(panel_of(self, p), self->element);
    matmul_params halves[2];
    if (!fits(p, bytes) && (halve_batches(self, p, bytes, halves) || halve_matrices(p, halves))) {
        TRY(submit(self, &halves[0]));
        return submit(self, &halves[1]);
    }
    if (!self->largest)
        return submit_panel(self, p, bytes);
    if (fits(p, bytes) && bytes > *self->largest)
        *self->largest = bytes;
    return WEFT_OK;
}

weft_status panels_submit(const product *self, matmul_element element) {
    panels all = {.entire = *self, .element = element};
    uint64_t bytes = pack_bytes(*self, element), largest = 0;
    if (fits(&self->params, bytes))
        return submit_panel(&all, &self->params, bytes);
    /* Scratch is held to the end of the call, so the panels' one workspace must not have to grow. */
    all.largest = &largest;
    TRY(submit(&all, &self->params));
    all.largest = NULL;
    (void)workspace_reserve(self->call, &all.packed, largest);
    return submit(&all, &self->params);
}
