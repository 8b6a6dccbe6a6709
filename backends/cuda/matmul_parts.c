#include "backends/cuda/matmul.h"

enum { LANES_WANTED = 512 }; /* on each multiprocessor, to sum the parts */

bool workspace_reserve(const weft_call *call, workspace *self, size_t bytes) {
    weft_memory memory = 0;
    if (bytes > self->bytes && host->scratch(call, bytes, &memory) == WEFT_OK)
        *self = (workspace){memory, bytes};
    return bytes <= self->bytes;
}

matmul_params parts_begin(const product *self, uint64_t wanted, uint64_t granule) {
    matmul_params p = self->params;
    if (wanted <= 1)
        return p;
    uint64_t part_k = size_divide_up(size_divide_up(p.k, granule), wanted) * granule,
             parts = size_divide_up(p.k, part_k);
    matmul_element sum = p.element == ELEMENT_F64 ? ELEMENT_F64 : ELEMENT_F32;
    uint64_t stride = p.m * p.n;
    if (parts == 1 ||
        !workspace_reserve(self->call, self->partials, parts * p.axes.count * stride * element_bytes(sum)))
        return p;

    p.c = (kernel_operand){.address = self->partials->memory, .row_stride = (int64_t)p.n, .col_stride = 1};
    for (int axis = p.axes.rank - 1; axis >= 0; axis--) {
        p.c.strides[axis] = (int64_t)stride;
        stride *= p.axes.shape[axis];
    }
    p.c_element = sum;
    p.c_part_stride = (int64_t)stride;
    p.parts = parts;
    p.part_k = part_k;
    p.alpha = 1;
    p.beta = 0;
    return p;
}

weft_status parts_end(const product *self, const matmul_params *launched) {
    if (launched->parts == 1)
        return WEFT_OK;
    parts_params q = {self->params, launched->c.address, launched->parts, 1};
    uint64_t count = size_divide_up((uint64_t)launched->c_part_stride, PARTS_ITEMS);
    bool early = self->call->device->tier == TIER_SM_90A;
    while (q.lanes < WARP && q.lanes * UINT64_C(4) < q.parts &&
           count * q.lanes < (uint64_t)self->call->device->limits.units * LANES_WANTED)
        q.lanes *= 2;
    launch grid = {.kernel = {early ? embedded_matmul_parts_sm_90a_ptx : embedded_matmul_parts_sm_50_ptx,
                              "matmul_parts", element_name(launched->c_element), 0},
                   .blocks = size_divide_up(count * q.lanes, BLOCK_THREADS),
                   .threads = BLOCK_THREADS};
    return launch_in_grids(self->call, grid, &q.product, early);
}
