/* What a life does with its handles. */
#include "../../core/dlpack.h"
#include "layout.h"
#include "life.h"
#include "rig.h"

#include <string.h>

#define SIDE ((size_t)8)

/* weft/dlpack.h needs DLPack's own header, which this machine may lack. */
weft_status weft_dlpack_import(weft_device *device, dl_tensor *tensor, weft_view *out);
weft_status weft_dlpack_export(weft_view view, dl_tensor **out);

static weft_view vector_of(const life *self, weft_buffer *buffer) {
    return weft_vector(buffer, WEFT_U32, self->plan.count);
}

static weft_status fill(weft_queue *queue, uint32_t value, weft_view vector) {
    return weft_fill(queue, weft_host_scalar(&value, WEFT_U32), vector);
}

static weft_status expect_sum(weft_queue *queue, weft_view vector, uint32_t want) {
    uint32_t sum = ~want;
    TRY(weft_reduce(queue, WEFT_SUM, vector, weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, want);
    return WEFT_OK;
}

/* In place, and in a type that the core may have to widen. */
static weft_status multiply(life *self) {
    const float two = 2;
    float got[SIDE * SIDE] = {0};
    weft_view twos = weft_broadcast(weft_host_scalar(&two, WEFT_F32), 2, (size_t[]){SIDE, SIDE});
    const char *backend = weft_device_describe(self->device)->backend;
    bool widens = strcmp(backend, "async") == 0 || strcmp(backend, "cpu") == 0;
    weft_view square = weft_matrix(self->near, widens ? WEFT_BF16 : WEFT_F32, SIDE, SIDE);
    TRY(weft_convert(self->queue, twos, square));
    TRY(weft_matmul(self->queue, square, square, square));
    TRY(weft_convert(self->queue, square, weft_host_matrix(got, WEFT_F32, SIDE, SIDE)));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        CHECK(got[i] == 4 * SIDE);
    return WEFT_OK;
}

static weft_status record(weft_queue *queue, weft_event **event) {
    weft_event_release(*event);
    return weft_event_record(queue, event);
}

weft_status life_built_ins(life *self) {
    weft_view near = vector_of(self, self->near), far = vector_of(self, self->far);
    weft_view pinned = vector_of(self, self->pinned);
    uint32_t count = (uint32_t)self->plan.count;
    bool done;
    double seconds;
    TRY(record(self->queue, &self->start));
    TRY(multiply(self));
    TRY(fill(self->queue, 1, near));
    TRY(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, near, far));
    TRY(weft_copy(self->queue, layout_reverse(far, 0), pinned));
    TRY(record(self->queue, &self->end));
    TRY(weft_queue_wait(self->second, self->end));
    TRY(weft_add(self->second, far, pinned, near));
    TRY(expect_sum(self->second, near, count * (count + 1)));
    TRY(weft_event_poll(self->end, &done));
    TRY(weft_event_elapsed(self->start, self->end, &seconds));
    TRY(weft_device_trim(self->device));
    return weft_queue_finish(self->queue);
}

weft_status life_host_arrays(life *self) {
    uint32_t count = (uint32_t)self->plan.count, *values = self->host;
    weft_view host = weft_host_vector(values, WEFT_U32, count), near = vector_of(self, self->near);
    for (uint32_t i = 0; i < count; i++)
        values[i] = i;
    TRY(weft_copy(self->queue, host, near));
    TRY(weft_add(self->queue, near, layout_reverse(host, 0), host));
    TRY(expect_sum(self->queue, host, count * (count - 1)));
    TRY(weft_scan(self->queue, WEFT_SUM, WEFT_EXCLUSIVE, host, host));
    for (uint32_t i = 0; i < count; i++)
        CHECK_EQUAL(values[i], i * (count - 1));
    return WEFT_OK;
}

weft_status life_programs(life *self) {
    static const char *const options[] = {"-DN=4", "-I", "headers", "-cl-mad-enable", NULL};
    size_t count = self->plan.count;
    weft_view near = vector_of(self, self->near), host = weft_host_vector(self->host, WEFT_U32, count);
    weft_range range = {.rank = 1, .global = {count}};
    uint32_t sum = 0;
    if (!self->program)
        TRY(weft_program_load(self->device, "kernels/twice.cl", options, &self->program));
    if (!self->kernel)
        TRY(weft_kernel_get(self->program, "twice", &self->kernel));
    TRY(fill(self->queue, 3, near));
    TRY(weft_launch(self->queue, self->kernel, range, (weft_arg[]){weft_inout(near)}, 1));
    TRY(weft_copy(self->queue, near, host));
    TRY(weft_launch(self->queue, self->kernel, range, (weft_arg[]){weft_inout(layout_reverse(host, 0))}, 1));
    TRY(weft_for(self->queue, count, "x", "x[i] *= 2;", (weft_arg[]){weft_inout(host)}, 1));
    TRY(weft_aggregate(self->queue, count, "x", "x[i]", "a + b", "0", (weft_arg[]){weft_in(host)}, 1,
                       weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, 24 * count);
    return WEFT_OK;
}

static void give_back(void *buffer) {
    weft_buffer_release(buffer);
}

/* The alias owns a reference, so a `done` that is lost or repeated shows as a leak or a crash. */
static weft_status wrap_near(life *self, weft_buffer **out) {
    uintptr_t native = weft_buffer_native(self->near);
    if (!native)
        return strstr(weft_last_error(), "memory;") ? WEFT_OUT_OF_MEMORY : rig_driver()->fail_status;
    weft_status status = weft_buffer_wrap(self->device, native, weft_buffer_size(self->near), give_back,
                                          weft_buffer_retain(self->near), out);
    if (status != WEFT_OK)
        weft_buffer_release(self->near);
    return status;
}

/* The tensor owns a reference likewise. */
static weft_status import_near(life *self, weft_buffer **out) {
    dl_tensor *tensor = NULL;
    weft_view view;
    TRY(weft_dlpack_export(vector_of(self, self->near), &tensor));
    weft_status status = weft_dlpack_import(self->device, tensor, &view);
    if (status != WEFT_OK)
        tensor->deleter(tensor);
    *out = view.buffer;
    return status;
}

static weft_status double_through(life *self, weft_queue *queue,
                                  weft_status (*make_alias)(life *, weft_buffer **)) {
    weft_buffer *alias = NULL;
    TRY(fill(queue, 5, vector_of(self, self->near)));
    TRY(make_alias(self, &alias));
    weft_view x = vector_of(self, alias);
    weft_status status = weft_add(queue, x, x, x);
    weft_buffer_release(alias);
    TRY(status);
    return expect_sum(queue, vector_of(self, self->near), 10 * (uint32_t)self->plan.count);
}

weft_status life_interop(life *self) {
    const weft_device_info *info = weft_device_describe(self->device);
    TRY(double_through(self, self->queue, import_near));
    if (strcmp(info->backend, "cpu") == 0)
        return double_through(self, self->queue, wrap_near);
    weft_device *same = NULL;
    weft_queue *wrapped = NULL;
    TRY(weft_device_wrap(info->backend, weft_device_native(self->device), 0, &same));
    weft_device_release(same);
    CHECK(same == self->device);
    TRY(weft_queue_wrap(self->device, weft_queue_native(self->second), &wrapped));
    weft_status status = double_through(self, wrapped, wrap_near);
    weft_queue_release(wrapped);
    return status;
}
