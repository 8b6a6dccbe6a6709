#include "widen.h"

#include "convert.h"
#include "error.h"
#include "layout.h"
#include "transfer.h"
#include "view.h"

/* The most elements in each of the four panels. A GPU needs large products to be busy, and a CPU gains from
 * panels that stay in its caches. Smaller ones are tried when memory is short. */
enum { GPU_PANEL = 1 << 24, CPU_PANEL = 1 << 22, LEAST_PANEL = 1 << 8 };

/* Each panel starts on a multiple of this many elements, which suits any backend's widest load. */
enum { PANEL_ALIGNMENT = 64 };

/* A part of the product: lengths or positions along c's axes, and along k. */
typedef struct extent {
    size_t c[WEFT_MAX_RANK], k;
} extent;

typedef enum panel_name { PANEL_A, PANEL_B, PANEL_C, PANEL_SUMS, PANEL_COUNT } panel_name;

typedef struct widening {
    weft_queue *queue;
    const product *whole;
    double alpha, beta;
    extent step;
    bool cuts_k, stages_c;
    weft_buffer *space;
    size_t starts[PANEL_COUNT];
    weft_view held[PANEL_C]; /* the parts of a and b that their panels hold */
    weft_view one;           /* a 1x1 matrix, if k is cut */
} widening;

uint64_t widen_dtypes(const weft_device *device) {
    const uint64_t narrow = WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16);
    uint64_t converted = convert_dtypes(device), own = device->offer.matmul_dtypes;
    bool can = device->slots->matmul && (own & converted & WEFT_DTYPE_BIT(WEFT_F32)) &&
               device_has(device, WEFT_OFFER_STRIDED_MATMUL) &&
               device_has(device, WEFT_OFFER_STRIDED_CONVERT);
    return can ? converted & narrow & ~own : 0;
}

static void crop(weft_view *view, int axis, size_t start, size_t most) {
    size_t rest = view->shape[axis] - start;
    view->offset += start * (size_t)view->strides[axis];
    view->shape[axis] = most < rest ? most : rest;
}

static product part_at(const widening *self, const extent *at) {
    product part = *self->whole;
    int rows = part.c.rank - 2, cols = rows + 1;
    for (int axis = 0; axis <= cols; axis++) {
        size_t start = at->c[axis], most = self->step.c[axis];
        crop(&part.a, axis, axis == cols ? at->k : start, axis == cols ? self->step.k : most);
        crop(&part.b, axis, axis == rows ? at->k : start, axis == rows ? self->step.k : most);
        crop(&part.c, axis, start, most);
    }
    return part;
}

/* A broadcast axis counts once, since a panel keeps its stride of 0. */
static size_t distinct_count(weft_view view) {
    return layout_compact(&view) / weft_dtype_size(view.dtype);
}

/* Batches go first, outermost first, since cutting them converts nothing twice. Then the longest side. */
static size_t *step_to_halve(extent *step, int rank) {
    for (int axis = 0; axis < rank - 2; axis++)
        if (step->c[axis] > 1)
            return &step->c[axis];
    size_t *side = &step->c[step->c[rank - 2] >= step->c[rank - 1] ? rank - 2 : rank - 1];
    return step->k > *side ? &step->k : side;
}

/* Chooses the step and places the panels. Returns the elements that they need together. */
static size_t plan(widening *self, size_t limit) {
    size_t counts[PANEL_COUNT], end = 0;
    for (;;) {
        product part = part_at(self, &(extent){.k = 0});
        self->cuts_k = self->step.k < cols_of(&self->whole->a);
        self->stages_c = self->cuts_k || part.c.dtype != WEFT_F32;
        counts[PANEL_A] = distinct_count(part.a);
        counts[PANEL_B] = distinct_count(part.b);
        counts[PANEL_C] = self->stages_c ? view_count(&part.c) : 0;
        counts[PANEL_SUMS] = self->cuts_k ? counts[PANEL_C] : 0;
        if (counts[PANEL_A] <= limit && counts[PANEL_B] <= limit && counts[PANEL_C] <= limit)
            break;
        size_t *length = step_to_halve(&self->step, part.c.rank);
        *length -= *length / 2;
    }
    for (int name = 0; name < PANEL_COUNT; name++) {
        self->starts[name] = end;
        end += (counts[name] + PANEL_ALIGNMENT - 1) / PANEL_ALIGNMENT * PANEL_ALIGNMENT;
    }
    return end;
}

/* Fails unless there would still be some room for the backend's own scratch. */
static weft_status allocate(widening *self, size_t bytes) {
    weft_queue *queue = self->queue;
    const weft_buffer *kept = queue->temporaries;
    weft_buffer *spare = NULL;
    TRY(buffer_temporary(queue, queue->device, POOL_DEVICE, bytes, &self->space));
    weft_status status = buffer_temporary(queue, queue->device, POOL_DEVICE, bytes / 4, &spare);
    queue_release_temporaries(queue, status == WEFT_OK ? self->space : kept);
    return status;
}

static weft_status reserve(widening *self) {
    for (size_t limit = self->queue->device->info.is_gpu ? GPU_PANEL : CPU_PANEL;; limit /= 4) {
        weft_status status = allocate(self, plan(self, limit) * sizeof(float));
        if (status != WEFT_OUT_OF_MEMORY || limit <= LEAST_PANEL)
            return status == WEFT_OK ? buffer_use(self->space, self->queue) : status;
        error_clear();
    }
}

/* In f32, with the axes in the same order in memory, so that converting transposes nothing. */
static weft_view panel_for(const widening *self, panel_name name, weft_view like) {
    like.dtype = WEFT_F32;
    layout_compact(&like);
    like.buffer = self->space;
    like.offset += self->starts[name];
    return like;
}

static weft_status load(widening *self, panel_name name, weft_view *input) {
    weft_view *held = &self->held[name], part = *input;
    *input = panel_for(self, name, part);
    if (held->offset == part.offset && view_has_shape(held, part.rank, part.shape))
        return WEFT_OK;
    *held = part;
    return convert_submit(self->queue, &part, input);
}

/* The backend's scratch goes back at once, or it would pile up with every panel. */
static weft_status multiply(const widening *self, double alpha, product p, double beta) {
    weft_matmul_task task = {.precision = WEFT_PRECISION_DEFAULT, .alpha = alpha, .beta = beta};
    const weft_buffer *kept = self->queue->temporaries;
    weft_status status = product_submit(self->queue, p, &task);
    queue_release_temporaries(self->queue, kept);
    return status;
}

static weft_status multiply_part(widening *self, const extent *at, double alpha, double beta, weft_view c) {
    product part = part_at(self, at);
    TRY(load(self, PANEL_A, &part.a));
    TRY(load(self, PANEL_B, &part.b));
    return multiply(self, alpha, (product){part.a, part.b, c}, beta);
}

static weft_view panel_as_row(const widening *self, panel_name name, size_t count) {
    weft_view row = weft_matrix(self->space, WEFT_F32, 1, count);
    row.offset = self->starts[name];
    return row;
}

/* Alpha must multiply the finished sums, so a last product, of 1 and those sums, applies both factors. */
static weft_status multiply_in_parts(widening *self, extent at, const weft_view *c) {
    weft_view sums = panel_for(self, PANEL_SUMS, *c);
    for (; at.k < cols_of(&self->whole->a); at.k += self->step.k)
        TRY(multiply_part(self, &at, 1, at.k > 0, sums));
    product last = {.a = self->one,
                    .b = panel_as_row(self, PANEL_SUMS, view_count(c)),
                    .c = panel_as_row(self, PANEL_C, view_count(c))};
    return multiply(self, self->alpha, last, self->beta);
}

static weft_status compute_panel(widening *self, const extent *at) {
    weft_view c = part_at(self, at).c;
    if (!self->stages_c)
        return multiply_part(self, at, self->alpha, self->beta, c);
    weft_view wide = panel_for(self, PANEL_C, c);
    if (self->beta != 0)
        TRY(convert_submit(self->queue, &c, &wide));
    TRY(self->cuts_k ? multiply_in_parts(self, *at, &c)
                     : multiply_part(self, at, self->alpha, self->beta, wide));
    return convert_submit(self->queue, &wide, &c);
}

/* Moves to c's next panel. False after the last. */
static bool advance(const widening *self, extent *at) {
    for (int axis = self->whole->c.rank - 1; axis >= 0; axis--) {
        at->c[axis] += self->step.c[axis];
        if (at->c[axis] < self->whole->c.shape[axis])
            return true;
        at->c[axis] = 0;
    }
    return false;
}

weft_status widen_submit(weft_queue *queue, const product *whole, const weft_matmul_task *task) {
    widening self = {.queue = queue, .whole = whole, .alpha = task->alpha, .beta = task->beta};
    self.step.k = cols_of(&whole->a);
    for (int axis = 0; axis < whole->c.rank; axis++)
        self.step.c[axis] = whole->c.shape[axis];
    TRY(reserve(&self));
    static const float one = 1;
    weft_view scalar = weft_matrix(NULL, WEFT_F32, 1, 1);
    if (self.cuts_k)
        TRY(transfer_constant(queue, &one, &scalar, &self.one));
    extent at = {.k = 0};
    do
        TRY(compute_panel(&self, &at));
    while (advance(&self, &at));
    return WEFT_OK;
}
