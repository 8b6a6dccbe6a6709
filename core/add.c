#include "check.h"
#include "direct.h"
#include "error.h"
#include "layout.h"
#include "operation.h"
#include "view.h"

static weft_status submit(weft_queue *queue, const operation *op) {
    weft_add_task task = {.dtype = op->out->dtype};
    layout_describe(op->out->rank, 3, (const weft_view *[]){op->inputs[0], op->inputs[1], op->out},
                    &task.axes, (weft_operand *[]){&task.a, &task.b, &task.out});
    return queue->device->slots->add(&queue->call, &task);
}

static weft_status check_matches(const char *name, const weft_view *view, const weft_view *a) {
    TRY(check_same_dtype("a", a, name, view));
    if (!view_has_shape(view, a->rank, a->shape))
        return check_fail_shapes("a", a, name, view, "the shapes must be equal (see weft_broadcast)");
    return WEFT_OK;
}

static uint64_t offered_dtypes(const weft_device *device) {
    return device->slots->add ? device->offer.add_dtypes : 0;
}

DIRECT_OTHERWISE static weft_status add(weft_queue *queue, weft_view *a, weft_view *b, weft_view *out) {
    TRY(queue_check(queue));
    TRY(check_input("a", a));
    TRY(check_input("b", b));
    TRY(check_output("out", out));
    TRY(check_matches("b", b, a));
    TRY(check_matches("out", out, a));
    const weft_device *device = queue->device;
    TRY(check_supported(device, a->dtype, DTYPES_ARITHMETIC, offered_dtypes(device)));
    if (view_count(out) == 0)
        return WEFT_OK;

    operation op = {.inputs = {a, b},
                    .out = out,
                    .strided = device_has(device, WEFT_OFFER_STRIDED_ADD),
                    .in_place = true,
                    .divisible = true,
                    .submit = submit};
    queue_begin(queue);
    TRACE(queue, "add", "call", TRACE_VIEW("a", a), TRACE_VIEW("b", b), TRACE_VIEW("out", out));
    return queue_end(queue, operation_run(queue, &op));
}

static weft_status add_direct(weft_queue *queue, const weft_view *a, const weft_view *b, const weft_view *out,
                              size_t count) {
    weft_add_task task;
    task.dtype = out->dtype;
    direct_axes(count, &task.axes);
    direct_operand(a, 1, &task.a);
    direct_operand(b, 1, &task.b);
    direct_operand(out, 1, &task.out);
    TRY(buffer_use(a->buffer, queue));
    TRY(buffer_use(b->buffer, queue));
    TRY(buffer_use(out->buffer, queue));
    return device_report(queue->device, queue->device->slots->add(&queue->call, &task));
}

weft_status weft_add(weft_queue *queue, weft_view a, weft_view b, weft_view out) {
    const weft_device *device = queue_is_direct(queue) ? queue->device : NULL;
    size_t count = device ? direct_count(device, offered_dtypes(device), &out) : 0;
    if (!count || !direct_is_twin(device, &a, &out, count) || !direct_is_twin(device, &b, &out, count))
        return error_publish("add", add(queue, &a, &b, &out));
    queue_begin(queue);
    return error_publish("add", queue_end(queue, add_direct(queue, &a, &b, &out, count)));
}
