#include "product.h"

#include <stdlib.h>

#include "layout.h"

static bool is_column_major(const weft_view *c) {
    return rows_of(c) > 1 &&
           (cols_of(c) == 1 || llabs(c->strides[c->rank - 1]) > llabs(c->strides[c->rank - 2]));
}

weft_status product_submit(weft_queue *queue, product p, weft_matmul_task *task) {
    if (device_has(queue->device, WEFT_OFFER_STRIDED_MATMUL) && is_column_major(&p.c))
        p = (product){weft_transpose(p.b), weft_transpose(p.a), weft_transpose(p.c)};
    task->dtype = p.a.dtype;
    task->c_dtype = p.c.dtype;
    task->m = rows_of(&p.c);
    task->n = cols_of(&p.c);
    task->k = cols_of(&p.a);
    layout_describe(p.c.rank - 2, 3, (const weft_view *[]){&p.a, &p.b, &p.c}, &task->axes,
                    (weft_operand *[]){&task->a, &task->b, &task->c});
    return queue->device->slots->matmul(&queue->call, task);
}
