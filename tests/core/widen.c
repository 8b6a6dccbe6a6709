/* The async plugin multiplies no bf16, so the core widens it, here with too little memory to do so whole. */
#include "element.h"
#include "layout.h"
#include "random.h"
#include "rig.h"

#include <stdlib.h>

#define KIB ((size_t)1024)

/* A view on the device, and the same in a copy of its whole buffer on the host. */
typedef struct operand {
    weft_view device, host;
} operand;

static weft_view whole(weft_view view) {
    weft_view all = layout_vector(view.dtype, layout_end(&view), 0);
    all.buffer = view.buffer;
    all.host = view.host;
    return all;
}

static operand create(weft_view layout) {
    operand made = {layout, layout};
    size_t count = layout_end(&layout), size = element_size(layout.dtype);
    made.host.host = check_calloc(count, size);
    for (size_t i = 0; i < count; i++)
        element_store(layout.dtype, made.host.host, i,
                      element_from_real(layout.dtype, (double)random_between(-5, 9)));
    CHECK_OK(weft_buffer_create(rig.device, count * size, &made.device.buffer));
    CHECK_OK(weft_copy(rig.queue, whole(made.host), whole(made.device)));
    return made;
}

static void destroy(operand doomed) {
    weft_buffer_release(doomed.device.buffer);
    free(doomed.host.host);
}

static double value_at(const weft_view *view, size_t index) {
    return element_to_real(view->dtype, element_load(view->dtype, view->host, layout_at(view, index)));
}

static void expect(double alpha, const weft_view *a, const weft_view *b, double beta, const weft_view *c) {
    size_t m = c->shape[2], n = c->shape[3], k = a->shape[3];
    for (size_t i = 0; i < layout_count(c); i++) {
        double sum = 0;
        for (size_t p = 0; p < k; p++)
            sum += value_at(a, i / n * k + p) * value_at(b, (i / n / m * k + p) * n + i % n);
        element_store(c->dtype, c->host, layout_at(c, i),
                      element_from_real(c->dtype, alpha * sum + beta * value_at(c, i)));
    }
}

/* shape: two batch axes, m, n and k. */
static void multiply_in(size_t room, const size_t *shape, weft_dtype c_dtype, double alpha, double beta) {
    weft_view a_shape = layout_dense(WEFT_BF16, 4, (size_t[]){shape[0], shape[1], shape[2], shape[4]});
    weft_view b_shape = layout_dense(WEFT_BF16, 4, (size_t[]){shape[0], shape[1], shape[4], shape[3]});
    operand a = create(layout_random_input(a_shape)), b = create(layout_random_input(b_shape));
    operand c = create(layout_random_output(layout_dense(c_dtype, 4, shape)));
    check_context("%s times %s into %s", layout_describe(&a.host).text, layout_describe(&b.host).text,
                  layout_describe(&c.host).text);
    CHECK_OK(weft_device_trim(rig.device));
    rig_driver()->free_bytes = rig_driver()->bytes + room;
    CHECK_OK(weft_gemm(rig.queue, alpha, a.device, b.device, beta, c.device, WEFT_PRECISION_DEFAULT));
    rig_driver()->free_bytes = 0;

    expect(alpha, &a.host, &b.host, beta, &c.host);
    weft_view got = whole(c.host);
    got.host = check_calloc(got.shape[0], element_size(c_dtype));
    CHECK_OK(weft_copy(rig.queue, whole(c.device), got));
    for (size_t i = 0; i < got.shape[0]; i++)
        CHECK_EQUAL(element_load(c_dtype, got.host, i), element_load(c_dtype, c.host.host, i));
    free(got.host);
    destroy(a);
    destroy(b);
    destroy(c);
}

/* The plugin takes scratch for a long k, and that would not fit if it piled up. */
static void panels_along_every_axis(void) {
    static const size_t shapes[][5] = {{1, 1, 301, 9, 21},  {1, 1, 7, 403, 19},  {1, 1, 5, 6, 2003},
                                       {1, 1, 1, 1, 50001}, {1, 1, 67, 71, 101}, {9, 11, 7, 6, 13},
                                       {2, 3, 35, 37, 70},  {1, 1, 130, 101, 1}};
    rig_open();
    for (size_t round = 0; round < 8 * COUNT_OF(shapes); round++)
        multiply_in(20 * KIB, shapes[round / 8], round % 2 ? WEFT_F32 : WEFT_BF16, 0.75,
                    round % 4 < 2 ? 0 : -2);
    rig_close();
}

static void no_room_at_all_is_an_error(void) {
    rig_open();
    operand a = create(layout_matrix(WEFT_BF16, 99, 99, false, 0, 0)),
            c = create(layout_matrix(WEFT_BF16, 99, 99, false, 0, 0));
    rig_driver()->free_bytes = rig_driver()->bytes;
    CHECK_FAILS(weft_matmul(rig.queue, a.device, a.device, c.device), WEFT_OUT_OF_MEMORY, "no room",
                "async:0");
    rig_driver()->free_bytes = 0;
    CHECK_OK(weft_matmul(rig.queue, a.device, a.device, c.device));
    destroy(a);
    destroy(c);
    rig_close();
}

const check_case widen_cases[] = {
    CASE(panels_along_every_axis),
    CASE(no_room_at_all_is_an_error),
    {0},
};
