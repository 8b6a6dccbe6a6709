#include "backends/cuda/launch.h"
#include "common/slots.h"
#include "kernels/cuda/copy.h"

/* Hopper's memory streams about 1% faster with fewer requests waiting than a full multiprocessor makes. A
 * long add therefore claims shared memory that it does not use, so that six blocks fit instead of eight. */
enum { LONG_BYTES = 128 << 20, LONG_SHARED_BYTES = 36000 };

static const char *const variants[] = {
    [WEFT_I32] = "u32", [WEFT_U32] = "u32", [WEFT_I64] = "u64",
    [WEFT_U64] = "u64", [WEFT_F32] = "f32", [WEFT_F64] = "f64",
};

static uint64_t address_of(const weft_operand *operand, size_t size) {
    return operand->memory + operand->offset * size;
}

weft_status add_submit(const weft_call *call, const weft_add_task *task) {
    TRY(queue_check(call->device, call->queue));
    size_t size = host->dtype_size(task->dtype), count = task->axes.count;
    launch grid = {.kernel = {embedded_add_sm_50_ptx, "add_dense", variants[task->dtype], 0},
                   .threads = BLOCK_THREADS};
    add_dense_params dense = {address_of(&task->a, size), address_of(&task->b, size),
                              address_of(&task->out, size), count};
    if (task->axes.rank == 1 && task->a.strides[0] == 1 && task->b.strides[0] == 1 &&
        task->out.strides[0] == 1) {
        grid.blocks =
            size_divide_up(dense.out % CACHE_LINE_BYTES + count * size, (uint64_t)BLOCK_THREADS * PACK_BYTES);
        if (call->device->tier == TIER_SM_90A && count * size >= LONG_BYTES &&
            ((dense.a ^ dense.out) | (dense.b ^ dense.out)) % PACK_BYTES == 0)
            grid.shared_bytes = LONG_SHARED_BYTES;
        return launch_soonest(call, &grid, embedded_add_sm_90a_ptx, &dense);
    }
    add_params strided = {launch_axes(&task->axes), launch_operand(&task->a, size),
                          launch_operand(&task->b, size), launch_operand(&task->out, size)};
    grid.kernel.ptx = embedded_add_strided_sm_50_ptx;
    grid.kernel.stem = "add_strided";
    grid.blocks = size_divide_up(count, (uint64_t)BLOCK_THREADS * STRIDED_ITEMS);
    return launch_submit(call, &grid, &strided);
}
