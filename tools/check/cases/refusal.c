/* Bad input gives a status and a message that names the values. Nothing is written, and the next call
 * works. */
#include "verify.h"

#include <stdio.h>

/* Two 8x8 matrices of f32, with values that any stray work would change. */
static weft_view x, y;

static void begin(void) {
    x = scene_add(ON_DEVICE, layout_matrix(WEFT_F32, 8, 8, false, 0, 0));
    y = scene_add(ON_DEVICE, layout_matrix(WEFT_F32, 8, 8, false, 0, 0));
    input_uniform(x, 1, 2);
    input_uniform(y, 1, 2);
    scene_upload("refused calls", (weft_view[]){x, y}, 2);
}

static void end(void) {
    scene_verify(SAME_BITS);
    begin();
    verify_add(x, y, y);
}

static weft_view typed(weft_view view, weft_dtype dtype) {
    view.dtype = dtype;
    return view;
}

static void null_arguments(void) {
    begin();
    weft_view row = weft_index(y, 0, 0);
    CHECK_INVALID(weft_copy(NULL, x, y), "queue", "NULL");
    CHECK_INVALID(weft_fill(NULL, weft_index(row, 0, 0), x), "queue", "NULL");
    CHECK_INVALID(weft_add(NULL, x, x, y), "queue", "NULL");
    CHECK_INVALID(weft_scan(NULL, WEFT_SUM, WEFT_INCLUSIVE, x, y), "queue", "NULL");
    CHECK_INVALID(weft_reduce(NULL, WEFT_SUM, x, row), "queue", "NULL");
    CHECK_INVALID(weft_matmul(NULL, x, x, y), "queue", "NULL");
    CHECK_INVALID(weft_queue_finish(NULL), "queue", "NULL");
    CHECK_INVALID(weft_device_trim(NULL), "device", "NULL");
    CHECK_INVALID(weft_device_open(suite.info->selector, 0, NULL), "NULL");
    CHECK_INVALID(weft_queue_create(suite.device, NULL), "NULL");
    CHECK_INVALID(weft_buffer_create(suite.device, 8, NULL), "NULL");
    CHECK_INVALID(weft_event_record(suite.queue, NULL), "NULL");

    weft_event *event;
    bool done;
    double seconds;
    CHECK_OK(weft_event_record(suite.queue, &event));
    CHECK_INVALID(weft_queue_wait(NULL, event), "queue", "NULL");
    CHECK_INVALID(weft_queue_wait(suite.queue, NULL), "event", "NULL");
    CHECK_INVALID(weft_event_wait(NULL), "event", "NULL");
    CHECK_INVALID(weft_event_poll(NULL, &done), "event", "NULL");
    CHECK_INVALID(weft_event_poll(event, NULL), "NULL");
    CHECK_INVALID(weft_event_elapsed(NULL, event, &seconds), "NULL");
    CHECK_INVALID(weft_event_elapsed(event, NULL, &seconds), "NULL");
    CHECK_INVALID(weft_event_elapsed(event, event, NULL), "NULL");
    weft_event_release(event);
    end();
}

static void a_refused_call_clears_its_outputs(void) {
    void *stale = &stale, *host = stale;
    weft_queue *queue = stale;
    weft_event *event = stale;
    weft_buffer *buffer = stale, *pinned = stale, *hostless = stale;
    CHECK_INVALID(weft_queue_create(NULL, &queue), "device", "NULL");
    CHECK_INVALID(weft_event_record(NULL, &event), "queue", "NULL");
    CHECK_INVALID(weft_buffer_create(NULL, 8, &buffer), "device", "NULL");
    CHECK_INVALID(weft_buffer_create_pinned(NULL, 8, &host, &pinned), "device", "NULL");
    CHECK_INVALID(weft_buffer_create_pinned(suite.device, 8, NULL, &hostless), "NULL");
    CHECK(!queue && !event && !buffer && !pinned && !host && !hostless);
}

static void too_much_memory(void) {
    begin();
    const size_t sizes[] = {suite.info->max_buffer_bytes + 1, SIZE_MAX / 2 + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char size[32];
        snprintf(size, sizeof size, "%zu", sizes[i]);
        weft_buffer *buffer = x.buffer;
        CHECK_FAILS(weft_buffer_create(suite.device, sizes[i], &buffer), WEFT_OUT_OF_MEMORY, size);
        CHECK(!buffer);
    }
    weft_buffer *pinned;
    void *host;
    CHECK_FAILS(weft_buffer_create_pinned(suite.device, SIZE_MAX, &host, &pinned), WEFT_OUT_OF_MEMORY,
                "18446744073709551615");
    end();
}

static void wrong_shapes(void) {
    begin();
    weft_queue *queue = suite.queue;
    weft_view narrow = weft_slice(x, 1, 0, 6), row = weft_index(y, 0, 0), scalar = weft_index(row, 0, 0);
    CHECK_INVALID(weft_copy(queue, narrow, y), "8x6", "8x8");
    CHECK_INVALID(weft_copy(queue, narrow, weft_slice(y, 0, 0, 6)), "8x6", "6x8");
    CHECK_INVALID(weft_copy(queue, weft_vector(x.buffer, WEFT_F32, 64), y), "64", "8x8");
    CHECK_INVALID(weft_fill(queue, narrow, y), "48 elements");
    CHECK_INVALID(weft_fill(queue, weft_slice(x, 1, 0, 0), y), "0 elements");
    CHECK_INVALID(weft_add(queue, narrow, x, y), "8x6", "8x8");
    CHECK_INVALID(weft_add(queue, x, weft_slice(x, 0, 0, 1), y), "1x8", "8x8");
    CHECK_INVALID(weft_add(queue, narrow, narrow, y), "8x6", "8x8");
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, narrow, y), "8x6", "8x8");
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, scalar, scalar), "scan");
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, narrow, weft_slice(row, 0, 0, 7)), "8x6", "7");
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, narrow, weft_slice(y, 1, 0, 2)), "8x6", "8x2");
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, scalar, scalar), "reduce");
    CHECK_INVALID(weft_matmul(queue, narrow, x, y), "8x6", "8x8");
    CHECK_INVALID(weft_matmul(queue, x, narrow, y), "8x6", "8x8");
    CHECK_INVALID(weft_matmul(queue, scalar, x, y), "matmul");

    weft_view two = weft_reshape(x, 3, (size_t[]){2, 4, 8}), four = weft_reshape(x, 3, (size_t[]){4, 8, 2});
    CHECK_INVALID(weft_matmul(queue, two, four, weft_reshape(y, 3, (size_t[]){8, 4, 2})), "2x4x8");
    CHECK_INVALID(weft_matmul(queue, two, x, weft_slice(y, 0, 0, 4)), "4x8");
    end();
}

static void wrong_types_and_options(void) {
    begin();
    weft_queue *queue = suite.queue;
    weft_view ints = typed(x, WEFT_I32), row = weft_index(y, 0, 0);
    CHECK_INVALID(weft_copy(queue, ints, y), "i32", "f32");
    CHECK_INVALID(weft_fill(queue, weft_index(weft_index(ints, 0, 0), 0, 0), y), "i32", "f32");
    CHECK_INVALID(weft_add(queue, x, ints, y), "i32", "f32");
    CHECK_INVALID(weft_add(queue, ints, ints, y), "i32", "f32");
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, ints, y), "i32", "f32");
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, ints, row), "i32", "f32");
    CHECK_INVALID(weft_matmul(queue, x, ints, y), "i32", "f32");
    CHECK_INVALID(weft_matmul(queue, x, x, typed(y, WEFT_F16)), "f16", "f32");
    CHECK_INVALID(weft_scan(queue, (weft_op)37, WEFT_INCLUSIVE, x, y), "37");
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, (weft_scan_kind)38, x, y), "38");
    CHECK_INVALID(weft_reduce(queue, (weft_op)39, x, row), "39");
    CHECK_INVALID(weft_gemm(queue, 1, x, x, 0, y, (weft_precision)40), "40");

    CHECK_FAILS(weft_matmul(queue, ints, ints, typed(y, WEFT_I32)), WEFT_UNSUPPORTED, "i32");
    static const weft_dtype small[] = {WEFT_I8, WEFT_U8, WEFT_I16, WEFT_U16, WEFT_F16, WEFT_BF16};
    for (size_t i = 0; i < COUNT_OF(small); i++) {
        weft_view in = typed(x, small[i]), out = typed(y, small[i]);
        const char *name = weft_dtype_name(small[i]);
        CHECK_FAILS(weft_add(queue, in, in, out), WEFT_UNSUPPORTED, name);
        CHECK_FAILS(weft_scan(queue, WEFT_MIN, WEFT_INCLUSIVE, in, out), WEFT_UNSUPPORTED, name);
        CHECK_FAILS(weft_reduce(queue, WEFT_MAX, in, typed(row, small[i])), WEFT_UNSUPPORTED, name);
    }
    end();
}

static void check_refused_as_output(weft_view bad, const char *word) {
    weft_queue *queue = suite.queue;
    CHECK_INVALID(weft_copy(queue, x, bad), "copy", word);
    CHECK_INVALID(weft_fill(queue, weft_index(weft_index(x, 0, 0), 0, 0), bad), "fill", word);
    CHECK_INVALID(weft_add(queue, x, x, bad), "add", word);
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, x, bad), "scan", word);
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, layout_insert_axis(x, 2, 2, 0), bad), "reduce", word);
    CHECK_INVALID(weft_matmul(queue, x, x, bad), "matmul", word);
}

static void check_refused_anywhere(weft_view bad, const char *word) {
    weft_queue *queue = suite.queue;
    check_refused_as_output(bad, word);
    CHECK_INVALID(weft_copy(queue, bad, y), "copy", word);
    CHECK_INVALID(weft_add(queue, bad, x, y), "add", word);
    CHECK_INVALID(weft_add(queue, x, bad, y), "add", word);
    CHECK_INVALID(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, bad, y), "scan", word);
    CHECK_INVALID(weft_reduce(queue, WEFT_SUM, bad, weft_index(y, 0, 0)), "reduce", word);
    CHECK_INVALID(weft_matmul(queue, bad, x, y), "matmul", word);
    CHECK_INVALID(weft_matmul(queue, x, bad, y), "matmul", word);
}

static weft_view strided(weft_view view, size_t offset, ptrdiff_t row_stride, ptrdiff_t col_stride) {
    view.offset = offset;
    view.strides[0] = row_stride;
    view.strides[1] = col_stride;
    return view;
}

static void invalid_views(void) {
    begin();
    /* The pool may round this size up, but the view must still end at the size asked for. */
    weft_buffer *small;
    CHECK_OK(weft_buffer_create(suite.device, 255, &small));
    check_refused_anywhere(weft_matrix(small, WEFT_F32, 8, 8), "255");
    weft_buffer_release(small);

    check_refused_anywhere(strided(y, 55, -8, 1), "8x8");
    check_refused_anywhere(strided(y, SIZE_MAX - 3, 8, 1), "8x8");
    check_refused_anywhere(strided(y, SIZE_MAX / 4 + 1, 8, 1), "8x8");
    check_refused_anywhere(strided(y, 0, PTRDIFF_MAX, 1), "8x8");
    check_refused_anywhere(strided(y, 0, PTRDIFF_MIN, 1), "8x8");
    check_refused_anywhere(weft_matrix(y.buffer, WEFT_F32, (size_t)1 << 32, (size_t)1 << 32), "4294967296");
    check_refused_anywhere(weft_matrix(NULL, WEFT_F32, 8, 8), "NULL");
    check_refused_anywhere(typed(y, (weft_dtype)77), "77");
    check_refused_anywhere(typed(y, (weft_dtype)0), "0");
    check_refused_anywhere(weft_slice(y, 0, 5, 8), "slice");

    weft_view deep = y;
    deep.rank = WEFT_MAX_RANK + 1;
    check_refused_anywhere(deep, "9");
    float host[65] = {0};
    check_refused_anywhere(weft_host_matrix((char *)host + 1, WEFT_F32, 8, 8), "4");

    check_refused_as_output(strided(y, 0, 0, 1), "overlap");
    check_refused_as_output(strided(y, 0, 7, 1), "overlap");
    check_refused_as_output(strided(y, 21, 2, -3), "overlap");
    end();
}

const check_case refusal_cases[] = {
    CASE(null_arguments),
    CASE(a_refused_call_clears_its_outputs),
    CASE(too_much_memory),
    CASE(wrong_shapes),
    CASE(wrong_types_and_options),
    CASE(invalid_views),
    {0},
};
