/* A matrix product on its way to a backend. */
#ifndef CORE_PRODUCT_H
#define CORE_PRODUCT_H

#include "queue.h"

/* The views are all of one rank: the same batch axes, and then a matrix. */
typedef struct product {
    weft_view a, b, c;
} product;

static inline size_t rows_of(const weft_view *matrix) {
    return matrix->shape[matrix->rank - 2];
}

static inline size_t cols_of(const weft_view *matrix) {
    return matrix->shape[matrix->rank - 1];
}

/* For views that the backend takes as they are, and that buffer_use has seen. The task brings its factors
 * and its precision, and the rest is filled in. */
weft_status product_submit(weft_queue *queue, product p, weft_matmul_task *task);

#endif
