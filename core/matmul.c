#include "check.h"
#include "dtype.h"
#include "error.h"
#include "operation.h"
#include "transfer.h"
#include "view.h"
#include "widen.h"

/* Adds an axis of length 1, with `after` axes behind it. The view's rank is below WEFT_MAX_RANK. */
static void insert_axis(weft_view *view, int after) {
    int axis = view->rank++;
    for (; after > 0; after--, axis--) {
        view->shape[axis] = view->shape[axis - 1];
        view->strides[axis] = view->strides[axis - 1];
    }
    view->shape[axis] = 1;
    view->strides[axis] = 1;
}

static weft_view with_matrix(weft_view shape, size_t rows, size_t cols) {
    shape.shape[shape.rank - 2] = rows;
    shape.shape[shape.rank - 1] = cols;
    return shape;
}

/* A view with the batch axes that a's and b's broadcast to. False if they do not. */
static bool find_batch(const weft_view *a, const weft_view *b, weft_view *batch) {
    const weft_view *shorter = a->rank < b->rank ? a : b;
    *batch = shorter == a ? *b : *a;
    for (int axis = 0; axis < shorter->rank - 2; axis++) {
        size_t *length = &batch->shape[axis + batch->rank - shorter->rank];
        if (*length == 1)
            *length = shorter->shape[axis];
        else if (shorter->shape[axis] != 1 && shorter->shape[axis] != *length)
            return false;
    }
    return true;
}

/* NumPy's rules: a vector a is a row and a vector b a column, and c lacks the axes so added. */
static weft_status match_shapes(const weft_view *a, const weft_view *b, const weft_view *c, product *out) {
    if (a->rank == 0 || b->rank == 0)
        return check_fail_shapes("a", a, "b", b, "each needs at least one axis");
    *out = (product){*a, *b, *c};
    if (a->rank == 1)
        insert_axis(&out->a, 1);
    if (b->rank == 1)
        insert_axis(&out->b, 0);
    size_t m = rows_of(&out->a), k = cols_of(&out->a), n = cols_of(&out->b);
    if (k != rows_of(&out->b))
        return check_fail_shapes("a", a, "b", b, "a's columns must equal b's rows");
    weft_view batch;
    if (!find_batch(&out->a, &out->b, &batch))
        return check_fail_shapes("a", a, "b", b, "their batch axes must be equal, or of length 1");

    weft_view result = with_matrix(batch, a->rank == 1 ? n : m, n);
    result.rank -= (a->rank == 1) + (b->rank == 1);
    if (!view_has_shape(c, result.rank, result.shape))
        return check_fail_shapes("c", c, "the product of a and b", &result, "the shapes must be equal");
    if (b->rank == 1)
        insert_axis(&out->c, 0);
    if (a->rank == 1)
        insert_axis(&out->c, 1);
    out->a = weft_broadcast(out->a, batch.rank, with_matrix(batch, m, k).shape);
    out->b = weft_broadcast(out->b, batch.rank, with_matrix(batch, k, n).shape);
    return WEFT_OK;
}

static weft_status check_dtypes(const weft_device *device, const weft_view *a, const weft_view *b,
                                const weft_view *c) {
    bool widens = (a->dtype == WEFT_F16 || a->dtype == WEFT_BF16) && c->dtype == WEFT_F32;
    if (a->dtype != b->dtype || (c->dtype != a->dtype && !widens))
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "a is %s, b is %s and c is %s; use f32, f64, f16 or bf16 for all three, or an f32 c "
                    "with f16 or bf16 inputs",
                    weft_dtype_name(a->dtype), weft_dtype_name(b->dtype), weft_dtype_name(c->dtype));
    return check_supported(device, a->dtype, DTYPES_FLOAT,
                           device->slots->matmul ? device->offer.matmul_dtypes | widen_dtypes(device) : 0);
}

static weft_status submit(weft_queue *queue, const operation *op) {
    product p = {*op->inputs[0], *op->inputs[1], *op->out};
    if (widen_dtypes(queue->device) & WEFT_DTYPE_BIT(p.a.dtype))
        return widen_submit(queue, &p, op->task);
    return product_submit(queue, p, op->task);
}

static weft_status multiply(weft_queue *queue, product *p, weft_matmul_task *task) {
    operation op = {.inputs = {&p->a, &p->b},
                    .out = &p->c,
                    .strided = device_has(queue->device, WEFT_OFFER_STRIDED_MATMUL),
                    .reads_out = task->beta != 0,
                    .submit = submit,
                    .task = task};
    return operation_run(queue, &op);
}

/* c = beta c, as a product of zeros. Alpha is -1 because adding -0 changes nothing, and adding 0 does. */
static weft_status scale(weft_queue *queue, product *p, weft_matmul_task *task) {
    weft_view column = with_matrix(p->a, rows_of(&p->c), 1);
    TRY(transfer_constant(queue, dtype_identity(column.dtype, WEFT_SUM), &column, &p->a));
    p->b = with_matrix(p->a, 1, cols_of(&p->c));
    task->alpha = -1;
    return multiply(queue, p, task);
}

/* Without volatile, GCC 12 at -O3 vectorises two such roundings side by side and then drops both. */
static double round_to_f32(double value) {
    volatile float rounded = (float)value;
    return rounded;
}

static weft_status gemm(weft_queue *queue, const char *name, double alpha, const weft_view *a,
                        const weft_view *b, double beta, const weft_view *c, weft_precision precision) {
    TRY(queue_check(queue));
    if ((unsigned)precision > WEFT_PRECISION_TF32)
        return FAIL(WEFT_INVALID_ARGUMENT, "precision is %d; use WEFT_PRECISION_DEFAULT, _IEEE or _TF32",
                    (int)precision);
    TRY(check_input("a", a));
    TRY(check_input("b", b));
    TRY(check_output("c", c));
    product p = {0};
    TRY(match_shapes(a, b, c, &p));
    TRY(check_dtypes(queue->device, a, b, c));
    if (view_count(c) == 0)
        return WEFT_OK;
    /* Spread over the batches, an input counts more elements than it did. */
    TRY(check_input("a", &p.a));
    TRY(check_input("b", &p.b));

    bool wide = a->dtype == WEFT_F64;
    weft_matmul_task task = {.precision = precision,
                             .alpha = wide ? alpha : round_to_f32(alpha),
                             .beta = wide ? beta : round_to_f32(beta)};
    bool vanishes = task.alpha == 0 || cols_of(&p.a) == 0;
    if (vanishes && task.beta == 1)
        return WEFT_OK;
    queue_begin(queue);
    TRACE(queue, name, "call", TRACE_VIEW("a", a), TRACE_VIEW("b", b), TRACE_VIEW("c", c));
    if (vanishes && task.beta == 0)
        return queue_end(queue, operation_fill(queue, dtype_identity(c->dtype, WEFT_SUM), c));
    return queue_end(queue, vanishes ? scale(queue, &p, &task) : multiply(queue, &p, &task));
}

weft_status weft_gemm(weft_queue *queue, double alpha, weft_view a, weft_view b, double beta, weft_view c,
                      weft_precision precision) {
    return error_publish("gemm", gemm(queue, "gemm", alpha, &a, &b, beta, &c, precision));
}

weft_status weft_matmul(weft_queue *queue, weft_view a, weft_view b, weft_view c) {
    return error_publish("matmul", gemm(queue, "matmul", 1, &a, &b, 0, &c, WEFT_PRECISION_DEFAULT));
}
