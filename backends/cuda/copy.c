#include "backends/cuda/launch.h"
#include "backends/cuda/transpose.h"
#include "common/slots.h"

static const char *const variants[] = {[1] = "1", [2] = "2", [4] = "4", [8] = "8", [16] = "16"};

static weft_status submit(const weft_call *call, const char *stem, size_t size, uint64_t blocks,
                          void *params) {
    launch grid = {{embedded_copy_sm_50_ptx, stem, variants[size], 0}, blocks, BLOCK_THREADS, 0};
    return launch_submit(call, &grid, params);
}

/* Treats neighbours in contiguous rows as one element, as far as alignment allows. Returns its size. */
static size_t widen(copy_params *p, size_t size) {
    int inner = p->axes.rank - 1;
    if (p->from.strides[inner] != 1 || p->to.strides[inner] != 1)
        return size;
    uint64_t bits = PACK_BYTES | p->from.address | p->to.address | p->axes.shape[inner] * size;
    for (int axis = 0; axis < inner; axis++)
        bits |= (uint64_t)(p->from.strides[axis] | p->to.strides[axis]) * size;
    size_t wide = bits & -bits, factor = wide / size;
    p->axes.shape[inner] /= factor;
    p->axes.count /= factor;
    for (int axis = 0; axis < inner; axis++) {
        p->from.strides[axis] /= (int64_t)factor;
        p->to.strides[axis] /= (int64_t)factor;
    }
    return wide;
}

weft_status copy_submit(const weft_call *call, const weft_copy_task *task) {
    TRY(queue_check(call->device, call->queue));
    size_t size = task->element_bytes, bytes = task->axes.count * size;
    copy_params p = {
        .axes = launch_axes(&task->axes),
        .from = launch_operand(&task->from, size),
        .to = launch_operand(&task->to, size),
    };
    bool to_dense = p.axes.rank == 1 && p.to.strides[0] == 1;
    if (to_dense && p.from.strides[0] == 1)
        return DRIVER_ENQUEUE(call->device, cuMemcpyDtoDAsync_v2, p.to.address, p.from.address, bytes,
                              call->queue->stream);
    if (to_dense && p.from.strides[0] == 0) {
        fill_params fill = {p.from.address, p.to.address, p.axes.count};
        uint64_t blocks =
            size_divide_up(p.to.address % PACK_BYTES + bytes, (uint64_t)BLOCK_THREADS * PACK_BYTES);
        return submit(call, "fill_dense", size, blocks, &fill);
    }
    size = widen(&p, size);
    int down = transpose_axis(&p);
    if (down >= 0)
        return transpose_submit(call, &p, size, down);
    return submit(call, "copy_strided", size,
                  size_divide_up(p.axes.count, (uint64_t)BLOCK_THREADS * STRIDED_ITEMS), &p);
}
