#include "tools/bench/weft_runner.h"

#include "tools/bench/host.h"

#include <weft/weft.h>

static bench_weft_operands state;
static bench_data plain = {.plain = true}; /* the operands that are host memory */
static const bench_data *source;

static weft_view product_view(const bench_work *work, bench_operand operand, weft_view view) {
    bench_matrix matrix = bench_work_matrix(work, operand);
    size_t pitch = bench_work_pitch(work, operand);
    view = weft_reshape(view, 3, (size_t[]){work->batch, matrix.rows * matrix.cols / pitch, pitch});
    if (work->batch == 1)
        view = weft_index(view, 0, 0);
    return matrix.transposed ? weft_transpose(view) : view;
}

/* Gives an operand's elements, which `flat` lists in their order in memory, the shape that the call takes. */
static weft_view shaped(const bench_work *work, bench_operand operand, weft_view flat) {
    if (work->kind == BENCH_MATMUL)
        return product_view(work, operand, flat);
    if (work->kind == BENCH_TRANSPOSE && operand == BENCH_A)
        return weft_transpose(weft_reshape(flat, 3, (size_t[]){work->batch, work->m, work->n}));
    if (work->kind == BENCH_TRANSPOSE)
        return weft_reshape(flat, 3, (size_t[]){work->batch, work->n, work->m});
    return work->m == 1 ? flat : weft_reshape(flat, 2, (size_t[]){work->m, flat.shape[0] / work->m});
}

static weft_view flat_view(const bench_work *work, bench_operand operand, weft_buffer *buffer) {
    weft_view view = weft_vector(buffer, bench_type_dtype(work->type), bench_work_count(work, operand));
    view.offset = bench_work_offset(work, operand);
    return view;
}

/* Of an array that holds the operand. One that is pinned goes by its buffer, or it would be staged. */
static weft_view array_view(const bench_work *work, bench_operand operand, void *array) {
    weft_dtype dtype = bench_type_dtype(work->type);
    size_t count = bench_work_count(work, operand);
    if (array == source->arrays[operand] && source->pinned[operand])
        return weft_vector(source->pinned[operand], dtype, count);
    return weft_host_vector(array, dtype, count);
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return bench_check(weft_queue_finish(state.queue));
}

static weft_status load_operand(const bench_work *work, bench_operand operand) {
    if (bench_work_on_host(work, operand)) {
        state.views[operand] = shaped(work, operand, array_view(work, operand, plain.arrays[operand]));
        return WEFT_OK;
    }
    weft_buffer *buffer = NULL;
    weft_status status = weft_buffer_create(state.device, bench_work_span_bytes(work, operand), &buffer);
    weft_view flat = flat_view(work, operand, buffer);
    state.views[operand] = shaped(work, operand, flat);
    if (status != WEFT_OK || operand == BENCH_OUT)
        return status;
    return weft_copy(state.queue, array_view(work, operand, source->arrays[operand]), flat);
}

static bench_status load(const bench_work *work, const bench_data *data) {
    source = data;
    bench_status status = bench_check(weft_queue_create(state.device, &state.queue));
    if (status == BENCH_OK && (bench_work_on_host(work, BENCH_A) || bench_work_on_host(work, BENCH_OUT))) {
        status = bench_data_copy_inputs(&plain, data, work);
        if (status == BENCH_OK)
            bench_data_poison(&plain, work);
    }
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++)
        if (bench_work_count(work, operand) > 0)
            status = bench_check(load_operand(work, operand));
    return status != BENCH_OK ? status : finish(work);
}

static bench_status start(const bench_work *work) {
    const weft_view *a = &state.views[BENCH_A], *b = &state.views[BENCH_B], *out = &state.views[BENCH_OUT];
    weft_status status = WEFT_OK;
    switch (work->kind) {
    case BENCH_COPY:
    case BENCH_TRANSPOSE:
    case BENCH_UPLOAD:
    case BENCH_DOWNLOAD: status = weft_copy(state.queue, *a, *out); break;
    case BENCH_ADD: status = weft_add(state.queue, *a, *b, *out); break;
    case BENCH_REDUCE: status = weft_reduce(state.queue, work->op, *a, *out); break;
    case BENCH_SCAN: status = weft_scan(state.queue, work->op, WEFT_INCLUSIVE, *a, *out); break;
    case BENCH_MATMUL:
        status = weft_gemm(state.queue, 1, *a, *b, 0, *out, bench_type_precision(work->type));
        break;
    }
    return bench_check(status);
}

static bench_status poison(const bench_work *work) {
    if (bench_work_on_host(work, BENCH_OUT)) {
        bench_data_poison(&plain, work);
        return BENCH_OK;
    }
    const uint64_t nan_bits = UINT64_MAX;
    weft_view value = weft_host_scalar(&nan_bits, bench_type_dtype(work->type));
    return bench_check(weft_fill(state.queue, value, state.views[BENCH_OUT]));
}

static bench_status download(const bench_work *work, void *out) {
    if (bench_work_on_host(work, BENCH_OUT)) {
        bench_host_copy(out, plain.arrays[BENCH_OUT], bench_work_bytes(work, BENCH_OUT));
        return BENCH_OK;
    }
    weft_view from = flat_view(work, BENCH_OUT, state.views[BENCH_OUT].buffer);
    bench_status status = bench_check(weft_copy(state.queue, from, array_view(work, BENCH_OUT, out)));
    return status != BENCH_OK ? status : finish(work);
}

static void unload(void) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++) {
        weft_buffer_release(state.views[i].buffer);
        state.views[i].buffer = NULL;
    }
    weft_queue_release(state.queue);
    state.queue = NULL;
    bench_data_free(&plain);
}

const bench_runner *bench_weft_runner(weft_device *device) {
    static const bench_runner runner = {load, start, finish, poison, download, unload};
    state.device = device;
    return &runner;
}

const bench_weft_operands *bench_weft_loaded(void) {
    return &state;
}
