#include "backends/cuda/launch.h"

#include <inttypes.h>

_Static_assert(RANK_MAX == WEFT_MAX_RANK, "the kernels take every rank");

weft_status launch_submit(const weft_call *call, const launch *self, void *params) {
    if (self->blocks > LAUNCH_BLOCKS_MAX)
        return host->fail(WEFT_UNSUPPORTED, "%" PRIu64 " blocks are more than a grid holds; split the work",
                          self->blocks);
    cu_function function = NULL;
    TRY(module_kernel(call->device, &self->kernel, &function));
    return DRIVER_CALL(call->device, cuLaunchKernel, function, (unsigned)self->blocks, 1, 1, self->threads, 1,
                       1, self->shared_bytes, call->queue->stream, &params, NULL);
}

weft_status launch_resident(const weft_call *call, const launch *self, void *params, bool *launched) {
    *launched = true;
    if (self->blocks == 1)
        return launch_submit(call, self, params);
    cu_function function = NULL;
    TRY(module_kernel(call->device, &self->kernel, &function));
    cu_result result =
        DRIVER_RESULT(call->device, cuLaunchCooperativeKernel, function, (unsigned)self->blocks, 1, 1,
                      self->threads, 1, 1, self->shared_bytes, call->queue->stream, &params);
    *launched = result == RESULT_OK;
    return result == RESULT_NOT_RESIDENT ? WEFT_OK : driver_status("cuLaunchCooperativeKernel", result);
}

weft_status launch_early(const weft_call *call, const launch *self, void **arguments) {
    cu_function function = NULL;
    TRY(module_kernel(call->device, &self->kernel, &function));
    cu_launch_attribute early = {LAUNCH_EARLY, {1}};
    cu_launch grid = {.grid = {(unsigned)self->blocks, 1, 1},
                      .block = {self->threads, 1, 1},
                      .shared_bytes = self->shared_bytes,
                      .stream = call->queue->stream,
                      .attributes = &early,
                      .attribute_count = 1};
    return DRIVER_CALL(call->device, cuLaunchKernelEx, &grid, function, arguments, NULL);
}

weft_status launch_soonest(const weft_call *call, launch *self, const char *early_ptx, void *params) {
    if (call->device->tier < TIER_SM_90A || self->blocks > LAUNCH_BLOCKS_MAX)
        return launch_submit(call, self, params);
    self->kernel.ptx = early_ptx;
    return launch_early(call, self, &params);
}

kernel_axes launch_axes(const weft_axes *axes) {
    kernel_axes out = {.count = axes->count, .rank = axes->rank};
    for (int axis = 0; axis < axes->rank; axis++)
        out.shape[axis] = axes->shape[axis];
    return out;
}

kernel_operand launch_operand(const weft_operand *operand, size_t element_bytes) {
    kernel_operand out = {.address = operand->memory + operand->offset * element_bytes,
                          .row_stride = operand->row_stride,
                          .col_stride = operand->col_stride};
    for (int axis = 0; axis < RANK_MAX; axis++)
        out.strides[axis] = operand->strides[axis];
    return out;
}
