/* Rows that are short, many or side by side are scanned whole. Any other row is cut into pieces of a fixed
 * length, which threads take in order. A thread publishes its piece's total, adds up the totals before it,
 * and scans the piece from its cache while it fetches the next, so memory is read once. Every thread adds the
 * same totals in the same order, so the bits are the same for any number of threads. No wait can last: the
 * first piece without a total belongs to a thread that needs only earlier ones. */
#include <sched.h>
#include <stdatomic.h>

#include "backends/cpu/device.h"
#include "backends/cpu/grid.h"
#include "backends/cpu/workers.h"
#include "common/slots.h"

enum { IN, OUT };
enum {
    PIECE_BYTES = 64 << 10,       /* this piece and the next fit any L2 cache */
    MANY_ROWS = 256,              /* these keep the threads busy without being cut */
    NARROWEST_PANEL_BYTES = 1024, /* threads on narrower ones would fetch each other's cache lines */
    PATIENCE_TURNS = 400          /* about as long as totalling a piece takes */
};

typedef struct piece_total {
    any_element value;
    atomic_bool published;
} piece_total;

typedef struct scan_plan {
    const weft_scan_task *task;
    const kernel_set *kernels;
    void (*kernel)(const scan_block *block);
    grid cells;
    /* For rows in pieces: */
    piece_total *totals; /* by cell */
    atomic_size_t next_piece;
} scan_plan;

static scan_block scan_block_of(const scan_plan *plan, const cell *part) {
    return (scan_block){
        .op = plan->task->op,
        .kind = plan->task->kind,
        .rows = part->rows,
        .length = part->cols,
        .in = part->planes[IN],
        .out = part->planes[OUT],
        .fetch = plan->cells.fetch,
        .stream = plan->cells.stream,
    };
}

static void scan_cell(const void *context, size_t index, size_t seat) {
    (void)seat;
    const scan_plan *plan = context;
    cell part = grid_cell(&plan->cells, index);
    scan_block block = scan_block_of(plan, &part);
    plan->kernel(&block);
}

static any_element piece_reduce(const scan_plan *plan, const cell *piece) {
    _Alignas(uint64_t) any_element total = {{0}};
    plan->kernels->reduce_rows(
        &(reduce_block){plan->task->op, 1, piece->cols, piece->planes[IN], {&total, 0, 0}, false});
    return total;
}

/* If the piece's thread has lost its core, this one does the sum itself. In place it cannot, since the piece
 * could be overwritten meanwhile. */
static any_element piece_await(const scan_plan *plan, size_t index) {
    piece_total *total = &plan->totals[index];
    for (size_t turn = 0; !atomic_load_explicit(&total->published, memory_order_acquire); turn++) {
        if (turn < PATIENCE_TURNS) {
            thread_pause();
            continue;
        }
        cell piece = grid_cell(&plan->cells, index);
        if (piece.planes[IN].data != piece.planes[OUT].data)
            return piece_reduce(plan, &piece);
        sched_yield();
    }
    return total->value;
}

static void scan_pieces(void *context, size_t seat) {
    (void)seat;
    scan_plan *plan = context;
    const grid *cells = &plan->cells;
    scan_carry carry;
    size_t carried = 0; /* the first piece that is not in the carry */

    for (size_t index = plan->next_piece++, next = 0; index < cells->cell_count; index = next) {
        cell piece = grid_cell(cells, index);
        if (piece.across + 1 < cells->cells_across) {
            plan->totals[index].value = piece_reduce(plan, &piece);
            atomic_store_explicit(&plan->totals[index].published, true, memory_order_release);
        }
        size_t row_start = index - piece.across;
        for (carried = size_max(carried, row_start); carried < index; carried++) {
            any_element total = piece_await(plan, carried);
            plan->kernels->scan_carry_add(plan->task->op, &carry, &total, carried == row_start);
        }

        next = plan->next_piece++;
        scan_block block = scan_block_of(plan, &piece);
        block.carry = piece.across ? &carry : NULL;
        block.ahead = next < cells->cell_count && piece.planes[IN].col_stride == 1
                          ? grid_cell(cells, next).planes[IN].data
                          : NULL;
        plan->kernels->scan_rows(&block);
    }
}

static weft_status scan_prepare_pieces(const weft_call *call, scan_plan *plan) {
    weft_memory memory = 0;
    weft_status status = host->scratch(call, plan->cells.cell_count * sizeof(piece_total), &memory);
    if (status != WEFT_OK)
        return status;
    plan->totals = (piece_total *)memory;
    for (size_t i = 0; i < plan->cells.cell_count; i++)
        atomic_init(&plan->totals[i].published, false);
    atomic_init(&plan->next_piece, 0);
    return WEFT_OK;
}

/* Panels as wide as still give each thread one. */
static void scan_cut_panels(grid *cells) {
    size_t row_bytes = cells->rows * cells->element_bytes;
    size_t panels = size_divide_up(grid_threads(cells), cells->repeats.count);
    size_t bytes = size_round_up(size_divide_up(row_bytes, panels), NARROWEST_PANEL_BYTES);
    grid_cut(cells, size_min(bytes, COLUMN_PANEL_BYTES) / cells->element_bytes, cells->cols);
}

/* Copies the input to the output. The task has room for one more axis. */
static void scan_copy(const weft_call *call, const weft_scan_task *task, size_t element_bytes) {
    weft_copy_task copy = {element_bytes, task->axes, task->in, task->out};
    int32_t axis = copy.axes.rank++;
    for (; axis > 0 && task->out.strides[axis - 1] < (ptrdiff_t)stride_size(task->out.col_stride); axis--) {
        copy.axes.shape[axis] = task->axes.shape[axis - 1];
        copy.from.strides[axis] = task->in.strides[axis - 1];
        copy.to.strides[axis] = task->out.strides[axis - 1];
    }
    copy.axes.count *= task->length;
    copy.axes.shape[axis] = task->length;
    copy.from.strides[axis] = task->in.col_stride;
    copy.to.strides[axis] = task->out.col_stride;
    copy_submit(call, &copy);
}

weft_status scan_submit(const weft_call *call, const weft_scan_task *task) {
    scan_plan plan;
    plan.task = task;
    plan.kernels = device_kernels(task->dtype);
    grid *cells = &plan.cells;
    size_t size = plan.kernels->element_bytes;
    grid_of_rows(cells, size, &task->axes, task->length, &task->in, &task->out);

    /* Where only one side is transposed, a blocked copy and a scan in place beat a walk across the grain. */
    bool transposes = grid_is_column_like(cells, IN) != grid_is_column_like(cells, OUT) &&
                      task->axes.rank < WEFT_MAX_RANK && task->length * size >= CACHE_LINE_BYTES;
    if (transposes)
        grid_of_rows(cells, size, &task->axes, task->length, &task->out, &task->out);

    if (grid_is_column_like(cells, IN)) {
        plan.kernel = plan.kernels->scan_columns;
        scan_cut_panels(cells);
    } else {
        plan.kernel = plan.kernels->scan_rows;
        if (task->length * size > PIECE_BYTES && task->axes.count < MANY_ROWS)
            grid_cut(cells, 1, PIECE_BYTES / size);
        else
            grid_cut_shares(cells, task->length);
    }

    /* Before anything is written, so that a refusal changes nothing. */
    weft_status status = cells->cells_across > 1 ? scan_prepare_pieces(call, &plan) : WEFT_OK;
    if (status != WEFT_OK)
        return status;
    if (transposes)
        scan_copy(call, task, size);
    if (cells->cells_across > 1)
        workers_run(grid_threads(cells), scan_pieces, &plan);
    else
        grid_run(cells, scan_cell, &plan);
    return WEFT_OK;
}
