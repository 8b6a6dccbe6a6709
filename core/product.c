#include "product.h"

#include <stdlib.h>

#include "layout.h"

static bool is_column_major(const weft_view *c) {
    return rows_of(c) > 1 &&
           (cols_of(c) == 1 || llabs(c->strides[c->rank - 1]) > llabs(c->strides[c->rank - 2]));
}

static product transposed(product p) {
    return (product){weft_transpose(p.b), weft_transpose(p.a), weft_transpose(p.c)};
}

static bool continues_rows(const weft_view *view, int axis) {
    ptrdiff_t whole = 0;
    return rows_of(view) == 1 ||
           (!__builtin_mul_overflow(view->strides[view->rank - 2], rows_of(view), &whole) &&
            whole == view->strides[axis]);
}

static void fold_into_rows(weft_view *view, int axis) {
    if (rows_of(view) == 1)
        view->strides[view->rank - 2] = view->strides[axis];
    view->shape[view->rank - 2] *= view->shape[axis];
    view->shape[axis] = 1;
}

/* Batches that share one b, and whose rows follow on, are one taller product: far faster when they are
 * short, as for a batch of vectors. */
static void fold_batches(product *p) {
    for (int axis = p->c.rank - 3; axis >= 0; axis--) {
        if (p->c.shape[axis] > 1 && p->b.strides[axis] == 0 && continues_rows(&p->a, axis) &&
            continues_rows(&p->c, axis)) {
            fold_into_rows(&p->a, axis);
            fold_into_rows(&p->c, axis);
            p->b.shape[axis] = 1;
        }
    }
}

weft_status product_submit(weft_queue *queue, product p, weft_matmul_task *task) {
    if (device_has(queue->device, WEFT_OFFER_STRIDED_MATMUL)) {
        /* Transposed, the same fold serves batches that share one a. */
        for (int side = 0; side < 2 && p.c.rank > 2; side++) {
            fold_batches(&p);
            p = transposed(p);
        }
        p = is_column_major(&p.c) ? transposed(p) : p;
    }
    task->dtype = p.a.dtype;
    task->c_dtype = p.c.dtype;
    task->m = rows_of(&p.c);
    task->n = cols_of(&p.c);
    task->k = cols_of(&p.a);
    layout_describe(p.c.rank - 2, 3, (const weft_view *[]){&p.a, &p.b, &p.c}, &task->axes,
                    (weft_operand *[]){&task->a, &task->b, &task->c});
    return queue->device->slots->matmul(&queue->call, task);
}
