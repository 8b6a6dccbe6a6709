#include "tools/bench/weft_runner.h"

#include <weft/weft.h>

static bench_weft_operands state;

static weft_view operand_view(const bench_work *work, bench_operand operand, weft_buffer *buffer) {
    weft_view view = weft_vector(buffer, bench_type_dtype(work->type), bench_work_count(work, operand));
    if (work->kind != BENCH_MATMUL)
        return view;
    bench_matrix matrix = bench_work_matrix(work, operand);
    size_t pitch = bench_work_pitch(work, operand);
    view = weft_reshape(view, 3, (size_t[]){work->batch, matrix.rows * matrix.cols / pitch, pitch});
    if (work->batch == 1)
        view = weft_index(view, 0, 0);
    return matrix.transposed ? weft_transpose(view) : view;
}

static weft_view on_host(weft_view view, void *array) {
    view.buffer = NULL;
    view.host = array;
    return view;
}

static bench_status load(const bench_work *work, const bench_data *data) {
    weft_status status = weft_queue_create(state.device, &state.queue);
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == WEFT_OK; operand++) {
        size_t bytes = bench_work_bytes(work, operand);
        if (bytes == 0)
            continue;
        weft_buffer *buffer = NULL;
        status = weft_buffer_create(state.device, bytes, &buffer);
        weft_view view = state.views[operand] = operand_view(work, operand, buffer);
        if (status == WEFT_OK && operand != BENCH_OUT)
            status = weft_copy(state.queue, on_host(view, data->arrays[operand]), view);
    }
    return bench_check(status);
}

static bench_status start(const bench_work *work) {
    const weft_view *a = &state.views[BENCH_A], *b = &state.views[BENCH_B], *out = &state.views[BENCH_OUT];
    weft_status status = WEFT_OK;
    switch (work->kind) {
    case BENCH_COPY: status = weft_copy(state.queue, *a, *out); break;
    case BENCH_ADD: status = weft_add(state.queue, *a, *b, *out); break;
    case BENCH_REDUCE: status = weft_reduce(state.queue, WEFT_SUM, *a, *out); break;
    case BENCH_SCAN: status = weft_scan(state.queue, WEFT_SUM, WEFT_INCLUSIVE, *a, *out); break;
    case BENCH_MATMUL:
        status = weft_gemm(state.queue, 1, *a, *b, 0, *out, bench_type_precision(work->type));
        break;
    }
    return bench_check(status);
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return bench_check(weft_queue_finish(state.queue));
}

static bench_status poison(const bench_work *work) {
    const uint64_t nan_bits = UINT64_MAX;
    weft_view value = weft_host_scalar(&nan_bits, bench_type_dtype(work->type));
    return bench_check(weft_fill(state.queue, value, state.views[BENCH_OUT]));
}

static bench_status download(const bench_work *work, void *out) {
    (void)work;
    return bench_check(weft_copy(state.queue, state.views[BENCH_OUT], on_host(state.views[BENCH_OUT], out)));
}

static void unload(void) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++) {
        weft_buffer_release(state.views[i].buffer);
        state.views[i].buffer = NULL;
    }
    weft_queue_release(state.queue);
    state.queue = NULL;
}

const bench_runner *bench_weft_runner(weft_device *device) {
    static const bench_runner runner = {load, start, finish, poison, download, unload};
    state.device = device;
    return &runner;
}

const bench_weft_operands *bench_weft_loaded(void) {
    return &state;
}
