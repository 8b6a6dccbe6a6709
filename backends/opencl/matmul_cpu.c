#include "backends/opencl/embedded.h"
#include "backends/opencl/matmul.h"

enum { MATMUL_PACK, MATMUL_BLOCKS, MATMUL_DIRECT };

/* Below these, padding to whole strips and panels costs more than packing saves. */
enum { MIN_PACKED_ROWS = 3, MIN_PACKED_RESULTS = 64 };

static const module_source source = {
    "matmul",
    {embedded_vector_cpu_cl, embedded_product_cl, embedded_matmul_cpu_cl},
    {"matmul_pack", "matmul_blocks", "matmul_direct"},
};

static weft_status stage_launch(const weft_call *call, module_key key, size_t index, size_t groups,
                                launch work) {
    kernel *stage = NULL;
    weft_status status = module_kernel(call->device, key, index, &stage);
    work.grid = (launch_grid){.groups = groups, .group_size = 1};
    return status ? status : launch_submit(call, stage, &work);
}

weft_status matmul_cpu_submit(const weft_call *call, const weft_matmul_task *task) {
    /* A vector is 64 bytes, whatever the type. */
    static const char f32_lanes[] = "-DLANES=16", f64_lanes[] = "-DLANES=8";
    module_key key =
        product_key(call->device, task, &source, task->dtype == WEFT_F64 ? f64_lanes : f32_lanes);
    kernel_product product = product_describe(task);
    launch multiply = {.axes = &task->axes,
                       .plan = &product,
                       .plan_bytes = sizeof product,
                       .operands = {&task->a, &task->b, &task->c}};

    size_t panel_cols = MATMUL_PANEL_BYTES / host->dtype_size(task->dtype),
           panels = size_divide_up(task->n, panel_cols);
    weft_axes distinct;
    weft_operand packed;
    if (task->m < MIN_PACKED_ROWS || task->m * task->n < MIN_PACKED_RESULTS ||
        !packed_allocate(call, task, &task->b, panels * panel_cols * task->k, &distinct, &packed))
        return stage_launch(call, key, MATMUL_DIRECT,
                            task->axes.count * task->m * size_divide_up(task->n, CPU_BAND), multiply);

    launch pack = {
        .axes = &distinct, .plan = &product, .plan_bytes = sizeof product, .operands = {&task->b, &packed}};
    weft_status status = stage_launch(
        call, key, MATMUL_PACK, distinct.count * panels * size_divide_up(task->k, MATMUL_BLOCK_ROWS), pack);
    multiply.operands[1] = &packed;
    size_t blocks = task->axes.count * panels * size_divide_up(task->m, MATMUL_BLOCK_ROWS);
    return status ? status : stage_launch(call, key, MATMUL_BLOCKS, blocks, multiply);
}
