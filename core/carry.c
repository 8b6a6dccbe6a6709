/* The chunks of a row are the leaves of a tree, and each node keeps its children's totals on the device. A
 * total has passed through one short sum for each level, so a float's error grows as log n.
 *
 * A scan's chunk gets the total of all that precedes it as an extra first element. So every value is combined
 * by the built-in's own slot, in the row's order. That needs nothing else of a backend, and leaves NaNs,
 * signed zeros and wrapping to the code that handles them in a short row. */
#include "carry.h"

#include "error.h"
#include "layout.h"
#include "ring.h"
#include "transfer.h"
#include "view.h"

enum { CHILDREN_MAX = 16, ALIGNMENT_BYTES = 256 };

typedef struct tree {
    weft_queue *queue;
    const operation *op;
    int last;      /* the rows' axis */
    size_t extent; /* of a leaf */
} tree;

/* The length of each child of a node, and how many there are. */
static size_t child_length(const tree *self, size_t length, size_t *children) {
    size_t child = self->extent;
    while ((*children = (length - 1) / child + 1) > CHILDREN_MAX)
        child *= CHILDREN_MAX;
    return child;
}

static weft_view column(const tree *self, const weft_view *rows, size_t at) {
    return weft_slice(*rows, self->last, at, 1);
}

/* A dense temporary with as many rows as `like`. */
static weft_status make_rows(const tree *self, weft_view like, size_t length, weft_view *out) {
    like.shape[self->last] = length;
    return transfer_temporary(self->queue, &like, true, out);
}

static weft_status reduce_node(const tree *self, weft_view in, weft_view out) {
    const weft_buffer *kept = self->queue->temporaries;
    size_t children = 0, child = child_length(self, in.shape[self->last], &children);
    weft_view totals = in;
    if (children > 1)
        TRY(make_rows(self, in, children, &totals));
    for (size_t i = 0; i < children && children > 1; i++)
        TRY(reduce_node(self, view_part(in, self->last, i * child, child),
                        weft_index(totals, self->last, i)));
    TRY(operation_run_on(self->queue, *self->op, &totals, out));
    queue_release_temporaries(self->queue, kept);
    return WEFT_OK;
}

weft_status carry_reduce(weft_queue *queue, const operation *op, size_t extent) {
    tree self = {queue, op, op->inputs[0]->rank - 1, extent};
    return reduce_node(&self, *op->inputs[0], *op->out);
}

/* Gives each row's total, as the last column of its inclusive scan into `room`, which is at least as long. */
static weft_status find_totals(const tree *self, weft_view rows, weft_view room, weft_view *out) {
    weft_scan_task task = *(const weft_scan_task *)self->op->task;
    task.kind = WEFT_INCLUSIVE;
    operation inclusive = *self->op;
    inclusive.task = &task;
    size_t length = rows.shape[self->last];
    *out = column(self, &room, length - 1);
    return operation_run_on(self->queue, inclusive, &rows, weft_slice(room, self->last, 0, length));
}

static weft_status keep_totals(const tree *self, weft_view rows, weft_view room, const weft_view *totals) {
    weft_view found;
    TRY(find_totals(self, rows, room, &found));
    return transfer(self->queue, &found, totals);
}

/* A temporary in the order of `like`, with one more column before its own, which start aligned. */
static weft_status make_leaf(const tree *self, weft_view like, weft_view *out) {
    *out = like;
    out->shape[self->last]++;
    if (!self->op->strided)
        view_make_dense(out);
    /* An axis of length 1 may have had any stride. */
    if (like.shape[self->last] == 1)
        out->strides[self->last] = 1;
    size_t bytes = layout_compact(out);
    out->offset +=
        -(out->offset + (size_t)out->strides[self->last]) % (ALIGNMENT_BYTES / weft_dtype_size(like.dtype));
    return buffer_temporary(self->queue, self->queue->device, POOL_DEVICE, bytes + ALIGNMENT_BYTES,
                            &out->buffer);
}

/* `seeds` is a column that precedes the rows, and `totals` one for their own totals. Either may be NULL. */
static weft_status scan_leaf(const tree *self, weft_view in, weft_view out, const weft_view *seeds,
                             const weft_view *totals) {
    size_t length = in.shape[self->last];
    weft_view seeded, scanned;
    TRY(make_leaf(self, out, &seeded));
    TRY(make_leaf(self, out, &scanned));
    weft_view first = column(self, &seeded, 0), given = weft_slice(seeded, self->last, 1, length);
    weft_view results = weft_slice(scanned, self->last, 1, length);
    TRY(ring_transfer(self->op->ring, &in, &given));
    /* The last result would do for the next seed, but in floats its errors would add up from chunk to chunk.
     */
    if (totals)
        TRY(keep_totals(self, given, results, totals));
    if (seeds)
        TRY(transfer(self->queue, seeds, &first));
    TRY(operation_run_on(self->queue, *self->op, seeds ? &seeded : &given, seeds ? scanned : results));
    return ring_transfer(self->op->ring, &results, &out);
}

static weft_status scan_node(const tree *self, weft_view in, weft_view out, const weft_view *seeds,
                             const weft_view *totals);

static weft_status scan_branch(const tree *self, weft_view in, weft_view out, const weft_view *seeds,
                               const weft_view *totals) {
    size_t children = 0, child = child_length(self, in.shape[self->last], &children), lead = seeds != NULL;
    weft_view sums, room; /* the seeds and then the children's totals; the scan of those */
    TRY(make_rows(self, in, lead + children, &sums));
    TRY(make_rows(self, in, lead + children, &room));
    weft_view before = column(self, &sums, 0);
    if (seeds)
        TRY(transfer(self->queue, seeds, &before));
    for (size_t i = 0; i < children; i++) {
        weft_view own = column(self, &sums, lead + i);
        if (i > 0)
            TRY(find_totals(self, weft_slice(sums, self->last, 0, lead + i), room, &before));
        TRY(scan_node(self, view_part(in, self->last, i * child, child),
                      view_part(out, self->last, i * child, child), lead + i > 0 ? &before : NULL,
                      totals || i + 1 < children ? &own : NULL));
    }
    return totals ? keep_totals(self, weft_slice(sums, self->last, lead, children), room, totals) : WEFT_OK;
}

static weft_status scan_node(const tree *self, weft_view in, weft_view out, const weft_view *seeds,
                             const weft_view *totals) {
    const weft_buffer *kept = self->queue->temporaries;
    TRY((in.shape[self->last] > self->extent ? scan_branch : scan_leaf)(self, in, out, seeds, totals));
    queue_release_temporaries(self->queue, kept);
    return WEFT_OK;
}

weft_status carry_scan(weft_queue *queue, const operation *op, size_t extent) {
    tree self = {queue, op, op->out->rank - 1, extent};
    return scan_node(&self, *op->inputs[0], *op->out, NULL, NULL);
}
