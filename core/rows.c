/* scan and reduce, the built-ins that work along the last axis. */
#include "check.h"
#include "dtype.h"
#include "error.h"
#include "layout.h"
#include "operation.h"
#include "view.h"

static void describe(const operation *op, weft_axes *axes, weft_operand *in, weft_operand *out) {
    layout_describe(op->inputs[0]->rank - 1, 2, (const weft_view *[]){op->inputs[0], op->out}, axes,
                    (weft_operand *[]){in, out});
}

static weft_status submit_scan(weft_queue *queue, const operation *op) {
    weft_scan_task *task = op->task;
    describe(op, &task->axes, &task->in, &task->out);
    return queue->device->slots->scan(&queue->call, task);
}

static weft_status submit_reduce(weft_queue *queue, const operation *op) {
    weft_reduce_task *task = op->task;
    describe(op, &task->axes, &task->in, &task->out);
    return queue->device->slots->reduce(&queue->call, task);
}

static weft_status check(const weft_queue *queue, weft_op op, const weft_view *in, const weft_view *out) {
    TRY(queue_check(queue));
    if ((unsigned)op > WEFT_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT, "op is %d; use WEFT_SUM, WEFT_MIN or WEFT_MAX", (int)op);
    TRY(check_input("in", in));
    TRY(check_output("out", out));
    if (in->rank == 0)
        return FAIL(WEFT_INVALID_ARGUMENT, "in is a scalar, of rank 0; it needs an axis to work along");
    return check_same_dtype("in", in, "out", out);
}

static weft_status scan(weft_queue *queue, weft_op op, weft_scan_kind kind, weft_view *in, weft_view *out) {
    TRY(check(queue, op, in, out));
    if ((unsigned)kind > WEFT_EXCLUSIVE)
        return FAIL(WEFT_INVALID_ARGUMENT, "kind is %d; use WEFT_INCLUSIVE or WEFT_EXCLUSIVE", (int)kind);
    if (!view_has_shape(out, in->rank, in->shape))
        return check_fail_shapes("in", in, "out", out, "the shapes must be equal");
    const weft_device *device = queue->device;
    TRY(check_supported(device, in->dtype, DTYPES_ARITHMETIC,
                        device->slots->scan ? device->offer.scan_dtypes : 0));
    if (view_count(out) == 0)
        return WEFT_OK;

    weft_scan_task task = {.dtype = in->dtype, .op = op, .kind = kind, .length = in->shape[in->rank - 1]};
    operation work = {.inputs = {in},
                      .out = out,
                      .strided = device_has(device, WEFT_OFFER_STRIDED_SCAN),
                      .in_place = true,
                      .submit = submit_scan,
                      .task = &task};
    queue_begin(queue);
    return queue_end(queue, operation_run(queue, &work));
}

static weft_status reduce(weft_queue *queue, weft_op op, weft_view *in, weft_view *out) {
    TRY(check(queue, op, in, out));
    int last = in->rank - 1;
    weft_view rows = *out;
    if (rows.rank == in->rank && rows.shape[last] == 1)
        rows.rank--;
    if (!view_has_shape(&rows, last, in->shape))
        return check_fail_shapes("in", in, "out", out,
                                 "out must have in's shape without the last axis, or with it of length 1");
    const weft_device *device = queue->device;
    TRY(check_supported(device, in->dtype, DTYPES_ARITHMETIC,
                        device->slots->reduce ? device->offer.reduce_dtypes : 0));
    if (view_count(&rows) == 0)
        return WEFT_OK;
    if (in->shape[last] == 0)
        return operation_fill(queue, dtype_identity(in->dtype, op), &rows);

    weft_reduce_task task = {.dtype = in->dtype, .op = op, .length = in->shape[last]};
    operation work = {.inputs = {in},
                      .out = &rows,
                      .strided = device_has(device, WEFT_OFFER_STRIDED_REDUCE),
                      .submit = submit_reduce,
                      .task = &task};
    queue_begin(queue);
    return queue_end(queue, operation_run(queue, &work));
}

weft_status weft_scan(weft_queue *queue, weft_op op, weft_scan_kind kind, weft_view in, weft_view out) {
    return error_publish("scan", scan(queue, op, kind, &in, &out));
}

weft_status weft_reduce(weft_queue *queue, weft_op op, weft_view in, weft_view out) {
    return error_publish("reduce", reduce(queue, op, &in, &out));
}
