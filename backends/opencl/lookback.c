#include "backends/opencl/embedded.h"
#include "backends/opencl/rows.h"

enum { BOARD_CLEAR, SCAN_TILES };

static const module_source source = {
    "long scan",
    {embedded_fold_cl, embedded_segment_cl, embedded_segment_scan_cl, embedded_lookback_cl},
    {"board_clear", "scan_tiles"},
};

weft_status lookback_scan(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                          const split_plan *cut, bool *done) {
    split_plan plan;
    if (!lookback_choose(&kernels->limits, task, cut, &plan))
        return WEFT_OK;
    module_key key = kernels->key;
    key.source = &source;
    kernel *clear = NULL, *scan = NULL;
    weft_status status = module_kernel(call->device, key, BOARD_CLEAR, &clear);
    if (!status)
        status = module_kernel(call->device, key, SCAN_TILES, &scan);
    if (status || scan->limits.group_size < plan.grid.group_size ||
        scan->limits.local_bytes < plan.grid.local_bytes)
        return status;

    *done = true;
    plan.split.flip = kernels->flip;
    size_t nodes = task->rows.count * LOOKBACK_NODES((size_t)plan.split.parts);
    size_t words = nodes * LOOKBACK_WORDS(task->element_bytes);
    weft_operand board = {.col_stride = (ptrdiff_t)nodes};
    launch clearing = {grid_cover(&clear->limits, words), &task->rows, &plan.split, sizeof plan.split,
                       .operands = {&board}};
    launch scanning = {plan.grid, &task->rows, &plan.split, sizeof plan.split,
                       .operands = {&task->in, &task->out, &board}};
    status = host->scratch(call, words * sizeof(uint32_t), &board.memory);
    if (!status)
        status = launch_submit(call, clear, &clearing);
    return status ? status : launch_submit(call, scan, &scanning);
}
