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

typedef struct panel_shape {
    size_t cols;
    const char *defines;
} panel_shape;

#define PANEL(lanes, vectors)                                                                                \
    { (size_t)(lanes) * (vectors), "-DLANES=" #lanes " -DPANEL_VECTORS=" #vectors }

/* A strip's sums must fit in registers: 32 of them come with 64-byte vectors, and perhaps 16 otherwise. */
static const panel_shape *panel_choose(size_t vector_bytes, weft_dtype dtype) {
    static const panel_shape f32_shapes[] = {PANEL(4, 2), PANEL(8, 2), PANEL(16, 4)};
    static const panel_shape f64_shapes[] = {PANEL(2, 2), PANEL(4, 2), PANEL(8, 4)};
    size_t width = vector_bytes >= 64 ? 2 : vector_bytes >= 32 ? 1 : 0;
    return dtype == WEFT_F64 ? &f64_shapes[width] : &f32_shapes[width];
}

static weft_status stage_launch(const weft_call *call, module_key key, size_t index, size_t groups,
                                launch work) {
    kernel *stage = NULL;
    weft_status status = kernel_get(call->device, key, index, &stage);
    work.grid = (launch_grid){.groups = groups, .group_size = 1};
    return status ? status : kernel_launch(call, stage, &work);
}

weft_status matmul_run_cpu(const weft_call *call, const weft_matmul_task *task) {
    const panel_shape *panel = panel_choose(call->device->limits.vector_bytes, task->dtype);
    module_key key = {&source, task->dtype, panel->defines};
    kernel_product product = product_describe(task);
    launch multiply = {.axes = &task->axes,
                       .plan = &product,
                       .plan_bytes = sizeof product,
                       .operands = {&task->a, &task->b, &task->c}};

    size_t panels = divide_up(task->n, panel->cols);
    weft_axes distinct;
    weft_operand packed;
    if (task->m < MIN_PACKED_ROWS || task->m * task->n < MIN_PACKED_RESULTS ||
        !packed_allocate(call, task, &task->b, panels * panel->cols * task->k, &distinct, &packed))
        return stage_launch(call, key, MATMUL_DIRECT,
                            task->axes.count * task->m * divide_up(task->n, CPU_BAND), multiply);

    launch pack = {
        .axes = &distinct, .plan = &product, .plan_bytes = sizeof product, .operands = {&task->b, &packed}};
    weft_status status = stage_launch(call, key, MATMUL_PACK,
                                      distinct.count * panels * divide_up(task->k, MATMUL_BLOCK_ROWS), pack);
    multiply.operands[1] = &packed;
    size_t blocks = task->axes.count * panels * divide_up(task->m, MATMUL_BLOCK_ROWS);
    return status ? status : stage_launch(call, key, MATMUL_BLOCKS, blocks, multiply);
}
