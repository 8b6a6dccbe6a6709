#include "backends/cuda/launch.h"

#include <inttypes.h>

_Static_assert(RANK_MAX == WEFT_MAX_RANK, "the kernels take every rank");

typedef enum launch_kind { LAUNCH_PLAINLY, LAUNCH_RESIDENT, LAUNCH_OVERLAPPING } launch_kind;

/* Only a resident launch can succeed without being `launched`. */
static inline weft_status attempt(const weft_call *call, const launch *self, launch_kind kind,
                                  void **arguments, bool *launched) {
    weft_backend_device *device = call->device;
    cu_stream stream = call->queue->stream;
    unsigned blocks = (unsigned)self->blocks;
    cu_function function = NULL;
    TRY(module_kernel(device, &self->kernel, &function));
    if (kind == LAUNCH_PLAINLY)
        return DRIVER_ENQUEUE(device, cuLaunchKernel, function, blocks, 1, 1, self->threads, 1, 1,
                              self->shared_bytes, stream, arguments, NULL);
    if (kind == LAUNCH_OVERLAPPING) {
        cu_launch_attribute early = {LAUNCH_EARLY, {1}};
        cu_launch grid = {{blocks, 1, 1}, {self->threads, 1, 1}, self->shared_bytes, stream, &early, 1};
        return DRIVER_ENQUEUE(device, cuLaunchKernelEx, &grid, function, arguments, NULL);
    }
    cu_result result = DRIVER_RESULT(device, cuLaunchCooperativeKernel, function, blocks, 1, 1, self->threads,
                                     1, 1, self->shared_bytes, stream, arguments);
    *launched = result == RESULT_OK;
    return result == RESULT_NOT_RESIDENT
               ? WEFT_OK
               : context_status(&device->context, "cuLaunchCooperativeKernel", result);
}

static weft_status submit(const weft_call *call, const launch *self, launch_kind kind, void **arguments,
                          bool *launched) {
    if (self->blocks > LAUNCH_BLOCKS_MAX)
        return host->fail(WEFT_UNSUPPORTED, "%" PRIu64 " blocks are more than a grid holds; split the work",
                          self->blocks);
    weft_status status = attempt(call, self, kind, arguments, launched);
    return device_made_room(call, status) ? attempt(call, self, kind, arguments, launched) : status;
}

weft_status launch_submit(const weft_call *call, const launch *self, void *params) {
    return submit(call, self, LAUNCH_PLAINLY, &params, NULL);
}

weft_status launch_resident(const weft_call *call, const launch *self, void *params, bool *launched) {
    *launched = true;
    return submit(call, self, self->blocks == 1 ? LAUNCH_PLAINLY : LAUNCH_RESIDENT, &params, launched);
}

weft_status launch_early(const weft_call *call, const launch *self, void **arguments) {
    return submit(call, self, LAUNCH_OVERLAPPING, arguments, NULL);
}

weft_status launch_soonest(const weft_call *call, launch *self, const char *early_ptx, void *params) {
    if (call->device->tier < TIER_SM_90A)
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
