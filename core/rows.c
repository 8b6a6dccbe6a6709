/* scan and reduce, the built-ins that work along the last axis. */
#include "carry.h"
#include "check.h"
#include "direct.h"
#include "error.h"
#include "layout.h"
#include "operation.h"
#include "view.h"

static const char *const op_names[] = {"sum", "min", "max"};

static void describe(const operation *op, size_t *length, weft_axes *axes, weft_operand *in,
                     weft_operand *out) {
    *length = op->inputs[0]->shape[op->inputs[0]->rank - 1];
    layout_describe(op->inputs[0]->rank - 1, 2, (const weft_view *[]){op->inputs[0], op->out}, axes,
                    (weft_operand *[]){in, out});
}

static weft_status submit_scan(weft_queue *queue, const operation *op) {
    weft_scan_task *task = op->task;
    describe(op, &task->length, &task->axes, &task->in, &task->out);
    return queue->device->slots->scan(&queue->call, task);
}

static weft_status submit_reduce(weft_queue *queue, const operation *op) {
    weft_reduce_task *task = op->task;
    describe(op, &task->length, &task->axes, &task->in, &task->out);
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

static uint64_t scan_dtypes(const weft_device *device) {
    return device->slots->scan ? device->offer.scan_dtypes : 0;
}

static uint64_t reduce_dtypes(const weft_device *device) {
    return device->slots->reduce ? device->offer.reduce_dtypes : 0;
}

/* The rank of a reduce's output, less the last axis where it has kept that. */
static int rank_of_rows(const weft_view *in, const weft_view *out) {
    return out->rank - (out->rank == in->rank && out->shape[in->rank - 1] == 1);
}

DIRECT_OTHERWISE static weft_status scan(weft_queue *queue, weft_op op, weft_scan_kind kind, weft_view *in,
                                         weft_view *out) {
    TRY(check(queue, op, in, out));
    if ((unsigned)kind > WEFT_EXCLUSIVE)
        return FAIL(WEFT_INVALID_ARGUMENT, "kind is %d; use WEFT_INCLUSIVE or WEFT_EXCLUSIVE", (int)kind);
    if (!view_has_shape(out, in->rank, in->shape))
        return check_fail_shapes("in", in, "out", out, "the shapes must be equal");
    const weft_device *device = queue->device;
    TRY(check_supported(device, in->dtype, DTYPES_ARITHMETIC, scan_dtypes(device)));
    if (view_count(out) == 0)
        return WEFT_OK;

    weft_scan_task task = {.dtype = in->dtype, .op = op, .kind = kind};
    operation work = {.inputs = {in},
                      .out = out,
                      .strided = device_has(device, WEFT_OFFER_STRIDED_SCAN),
                      .in_place = true,
                      .divisible = true,
                      .run_long_rows = carry_scan,
                      .submit = submit_scan,
                      .task = &task};
    queue_begin(queue);
    TRACE(queue, "scan", "call", TRACE_TEXT("op", op_names[op]),
          TRACE_TEXT("kind", kind == WEFT_INCLUSIVE ? "inclusive" : "exclusive"), TRACE_VIEW("in", in),
          TRACE_VIEW("out", out));
    return queue_end(queue, operation_run(queue, &work));
}

DIRECT_OTHERWISE static weft_status reduce(weft_queue *queue, weft_op op, weft_view *in, weft_view *out) {
    TRY(check(queue, op, in, out));
    int last = in->rank - 1;
    weft_view rows = *out;
    rows.rank = rank_of_rows(in, out);
    if (!view_has_shape(&rows, last, in->shape))
        return check_fail_shapes("in", in, "out", out,
                                 "out must have in's shape without the last axis, or with it of length 1");
    const weft_device *device = queue->device;
    TRY(check_supported(device, in->dtype, DTYPES_ARITHMETIC, reduce_dtypes(device)));
    if (view_count(&rows) == 0)
        return WEFT_OK;

    weft_reduce_task task = {.dtype = in->dtype, .op = op};
    operation work = {.inputs = {in},
                      .out = &rows,
                      .strided = device_has(device, WEFT_OFFER_STRIDED_REDUCE),
                      .divisible = true,
                      .run_long_rows = carry_reduce,
                      .submit = submit_reduce,
                      .task = &task};
    queue_begin(queue);
    TRACE(queue, "reduce", "call", TRACE_TEXT("op", op_names[op]), TRACE_VIEW("in", in),
          TRACE_VIEW("out", out));
    if (in->shape[last] == 0)
        return queue_end(queue, operation_fill(queue, dtype_identity(in->dtype, op), &rows));
    return queue_end(queue, operation_run(queue, &work));
}

/* ---- The short way, for dense views on the device */

/* The elements of an input that can take it, or 0. */
static size_t count_direct(const weft_queue *queue, weft_op op, uint64_t (*offered)(const weft_device *),
                           const weft_view *in) {
    if (!queue_is_direct(queue) || (unsigned)op > WEFT_MAX || in->rank == 0)
        return 0;
    return direct_count(queue->device, DTYPES_ARITHMETIC & offered(queue->device), in);
}

static weft_status scan_direct(weft_queue *queue, weft_op op, weft_scan_kind kind, const weft_view *in,
                               const weft_view *out, size_t count) {
    weft_scan_task task;
    task.dtype = in->dtype;
    task.op = op;
    task.kind = kind;
    task.length = in->shape[in->rank - 1];
    size_t stride = task.length < count ? task.length : 1;
    direct_axes(task.length < count ? count / task.length : 1, &task.axes);
    direct_operand(in, stride, &task.in);
    direct_operand(out, stride, &task.out);
    TRY(buffer_use(in->buffer, queue));
    TRY(buffer_use(out->buffer, queue));
    return device_report(queue->device, queue->device->slots->scan(&queue->call, &task));
}

static weft_status reduce_direct(weft_queue *queue, weft_op op, const weft_view *in, const weft_view *out,
                                 size_t rows) {
    weft_reduce_task task;
    task.dtype = in->dtype;
    task.op = op;
    task.length = in->shape[in->rank - 1];
    direct_axes(rows, &task.axes);
    direct_operand(in, rows > 1 ? task.length : 1, &task.in);
    direct_operand(out, 1, &task.out);
    TRY(buffer_use(in->buffer, queue));
    TRY(buffer_use(out->buffer, queue));
    return device_report(queue->device, queue->device->slots->reduce(&queue->call, &task));
}

weft_status weft_scan(weft_queue *queue, weft_op op, weft_scan_kind kind, weft_view in, weft_view out) {
    size_t count = count_direct(queue, op, scan_dtypes, &in);
    if (!count || (unsigned)kind > WEFT_EXCLUSIVE || !direct_is_twin(queue->device, &out, &in, count))
        return error_publish("scan", scan(queue, op, kind, &in, &out));
    queue_begin(queue);
    return error_publish("scan", queue_end(queue, scan_direct(queue, op, kind, &in, &out, count)));
}

weft_status weft_reduce(weft_queue *queue, weft_op op, weft_view in, weft_view out) {
    size_t count = count_direct(queue, op, reduce_dtypes, &in);
    size_t rows = count ? direct_count(queue->device, DTYPES_ARITHMETIC, &out) : 0;
    if (!rows || rank_of_rows(&in, &out) != in.rank - 1 || !direct_matches(&in, &out, in.rank - 1) ||
        !direct_is_apart(&in, count, &out, rows))
        return error_publish("reduce", reduce(queue, op, &in, &out));
    queue_begin(queue);
    return error_publish("reduce", queue_end(queue, reduce_direct(queue, op, &in, &out, rows)));
}
