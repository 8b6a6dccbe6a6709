#include "backends/cuda/launch.h"
#include "common/slots.h"
#include "kernels/cuda/copy.h"

#define VARIANTS_FROM(name)                                                                                  \
    {                                                                                                        \
        [WEFT_F16] = name "_f16", [WEFT_BF16] = name "_bf16", [WEFT_F32] = name "_f32",                      \
        [WEFT_F64] = name "_f64"                                                                             \
    }

static const char *const variants[][WEFT_F64 + 1] = {
    [WEFT_F16] = VARIANTS_FROM("f16"),
    [WEFT_BF16] = VARIANTS_FROM("bf16"),
    [WEFT_F32] = VARIANTS_FROM("f32"),
    [WEFT_F64] = VARIANTS_FROM("f64"),
};

weft_status convert_submit(const weft_call *call, const weft_convert_task *task) {
    TRY(queue_check(call->device, call->queue));
    size_t in = host->dtype_size(task->from_dtype), out = host->dtype_size(task->to_dtype);
    size_t run = PACK_BYTES / (in > out ? in : out);
    copy_params p = {
        .axes = launch_axes(&task->axes),
        .from = launch_operand(&task->from, in),
        .to = launch_operand(&task->to, out),
    };
    bool dense = p.axes.rank == 1 && p.from.strides[0] == 1 && p.to.strides[0] == 1 &&
                 p.from.address % (run * in) == 0 && p.to.address % (run * out) == 0;
    launch grid = {
        .kernel = {embedded_convert_sm_50_ptx, dense ? "convert_dense" : "convert_strided",
                   variants[task->from_dtype][task->to_dtype], 0},
        .blocks = size_divide_up(p.axes.count, (uint64_t)BLOCK_THREADS * STRIDED_ITEMS * (dense ? run : 1)),
        .threads = BLOCK_THREADS,
    };
    return launch_submit(call, &grid, &p);
}
