#include "backends/opencl/rows.h"
#include "backends/opencl/embedded.h"

enum { REDUCE_SEGMENTS, SCAN_SEGMENTS, REDUCE_BANDS, SCAN_BANDS };

static const module_source gpu_source = {
    "scan and reduce",
    {embedded_fold_cl, embedded_segment_cl, embedded_reduce_cl, embedded_segment_scan_cl, embedded_scan_cl},
    {"reduce_segments", "scan_segments"},
};
static const module_source cpu_source = {
    "scan and reduce",
    {embedded_vector_cpu_cl, embedded_fold_cl, embedded_segment_cpu_cl, embedded_reduce_cpu_cl,
     embedded_scan_cpu_cl},
    {"reduce_segments", "scan_segments", "reduce_bands", "scan_bands"},
};

/* The xor that turns the operator's choice into the least unsigned integer, or the least float. */
static kernel_bits flip_for(weft_dtype dtype, weft_op op) {
    if (op == WEFT_SUM)
        return 0;
    kernel_bits sign = (kernel_bits)1 << (8 * host->dtype_size(dtype) - 1);
    if (dtype == WEFT_F32 || dtype == WEFT_F64)
        return op == WEFT_MAX ? sign : 0;
    kernel_bits to_unsigned = dtype == WEFT_I32 || dtype == WEFT_I64 ? sign : 0;
    return op == WEFT_MAX ? ~to_unsigned : to_unsigned;
}

weft_status fold_kernels_get(weft_backend_device *device, weft_dtype dtype, weft_op op, fold_task *task,
                             fold_kernels *out) {
    static const char *const defines[2][2] = {{NULL, "-DSHORT_STEPS"},
                                              {"-DMINIMUM", "-DMINIMUM -DSHORT_STEPS"}};
    weft_status checked = operands_check(&task->in, NULL, &task->out, task->element_bytes);
    if (checked)
        return checked;
    task->short_steps = steps_are_short(&device->limits, task);
    bool on_cpu = device->limits.cpu_kernels;
    module_key key = {on_cpu ? &cpu_source : &gpu_source, dtype,
                      .defines = defines[op != WEFT_SUM][task->short_steps]};
    *out = (fold_kernels){.key = key, .limits = device->limits, .flip = flip_for(dtype, op)};

    /* A GPU's teams can lie either way, so it needs no kernels for bands. */
    const size_t indices[] = {REDUCE_SEGMENTS, SCAN_SEGMENTS, on_cpu ? REDUCE_BANDS : REDUCE_SEGMENTS,
                              on_cpu ? SCAN_BANDS : SCAN_SEGMENTS};
    kernel **slots[] = {&out->reduce[0], &out->scan[0], &out->reduce[1], &out->scan[1]};
    for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
        weft_status status = module_kernel(device, key, indices[i], slots[i]);
        if (status)
            return status;
        out->limits.group_size = size_min(out->limits.group_size, (*slots[i])->limits.group_size);
        out->limits.local_bytes = size_min(out->limits.local_bytes, (*slots[i])->limits.local_bytes);
    }
    return WEFT_OK;
}

weft_status segments_reduce(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                            const split_plan *plan, const weft_operand *out) {
    kernel_split split = plan->split;
    split.flip = kernels->flip;
    split.streams = false;
    launch work = {plan->grid, &task->rows, &split, sizeof split, .operands = {&task->in, out}};
    if (work.grid.local_bytes)
        work.grid.local_bytes = work.grid.group_size * task->element_bytes;
    return launch_submit(call, kernels->reduce[plan->across], &work);
}

weft_status segments_scan(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                          const split_plan *plan, const weft_operand *starts) {
    kernel_split split = plan->split;
    split.flip = kernels->flip;
    launch work = {plan->grid, &task->rows, &split, sizeof split,
                   .operands = {&task->in, &task->out, starts}};
    return launch_submit(call, kernels->scan[plan->across], &work);
}

weft_status segments_total(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                           const split_plan *plan, weft_operand *totals) {
    *totals = split_totals(plan, &task->rows);
    size_t bytes = task->rows.count * (size_t)plan->split.parts * task->element_bytes;
    weft_status status = host->scratch(call, bytes, &totals->memory);
    return status ? status : segments_reduce(call, kernels, task, plan, totals);
}
