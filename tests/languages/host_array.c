/* weft_host_array, by which other languages describe their arrays. */
#include "check.h"

#define SHAPE(...) (int)COUNT_OF(((size_t[]){__VA_ARGS__})), ((size_t[]){__VA_ARGS__})
#define BYTES(...) ((ptrdiff_t[]){__VA_ARGS__})

static const int32_t data[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
static weft_queue *queue;

/* Copies the view to `out`, in row-major order. */
static weft_status flatten(weft_view view, int32_t *out) {
    return weft_copy(queue, view,
                     weft_host_array(out, WEFT_I32, view.rank < 0 ? 0 : view.rank, view.shape, NULL));
}

#define CHECK_HOLDS(view, ...)                                                                               \
    do {                                                                                                     \
        int32_t got[COUNT_OF(data)] = {-1}, want[] = {__VA_ARGS__};                                          \
        CHECK_OK(flatten(view, got));                                                                        \
        for (size_t i = 0; i < COUNT_OF(want); i++)                                                          \
            CHECK_EQUAL(got[i], want[i]);                                                                    \
    } while (0)

static void no_strides_mean_row_major(void) {
    weft_view view = weft_host_array(data, WEFT_I32, SHAPE(2, 3, 2), NULL);
    CHECK(view.host == data && !view.buffer && view.offset == 0 && view.dtype == WEFT_I32 && view.rank == 3);
    CHECK(view.strides[0] == 6 && view.strides[1] == 2 && view.strides[2] == 1);
    CHECK_HOLDS(weft_host_array(&data[7], WEFT_I32, 0, NULL, NULL), 7);
}

static void strides_are_in_bytes(void) {
    CHECK_HOLDS(weft_host_array(data, WEFT_I32, SHAPE(3, 2), BYTES(4, 24)), 0, 6, 1, 7, 2, 8);
    CHECK_HOLDS(weft_host_array(&data[9], WEFT_I32, SHAPE(2, 2), BYTES(-32, 8)), 9, 11, 1, 3);
    CHECK_HOLDS(weft_host_array(&data[5], WEFT_I32, SHAPE(3), BYTES(0)), 5, 5, 5);
    CHECK_EQUAL(weft_host_array(data, WEFT_F64, SHAPE(2), BYTES(24)).strides[0], 3);
}

static void a_stride_that_is_never_taken_may_be_anything(void) {
    CHECK_HOLDS(weft_host_array(data, WEFT_I32, SHAPE(1, 2, 1), BYTES(PTRDIFF_MAX, 8, -3)), 0, 2);
    CHECK_OK(flatten(weft_host_array(NULL, WEFT_I32, SHAPE(5, 0), BYTES(7, 7)), NULL));
}

static void impossible_arrays_are_refused(void) {
    int32_t out[4];
    const size_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    CHECK_INVALID(flatten(weft_host_array(data, WEFT_I32, SHAPE(2, 2), BYTES(16, 6)), out),
                  "6 bytes on axis 1");
    CHECK_INVALID(flatten(weft_host_array(&data[4], WEFT_I32, SHAPE(2), BYTES(-5)), out), "-5 bytes",
                  "4-byte");
    CHECK_INVALID(flatten(weft_host_array(data, WEFT_I32, 9, ones, BYTES(4)), out), "host array", "rank 9");
    CHECK_INVALID(flatten(weft_host_array(data, WEFT_I32, -1, ones, NULL), out), "rank -1");
    CHECK_INVALID(flatten(weft_host_array(data, WEFT_I32, 1, NULL, BYTES(4)), out), "not NULL");
    CHECK_INVALID(flatten(weft_host_array(data, 0, SHAPE(2), BYTES(4)), out), "type 0");
    CHECK_INVALID(flatten(weft_host_array(data, WEFT_I32, SHAPE(2), BYTES(PTRDIFF_MIN)), out), "overflows");
}

/* The bindings in examples/ and the table in docs/languages.md say so. */
static void values_have_the_sizes_that_bindings_declare(void) {
    CHECK_EQUAL(sizeof(weft_view), 160);
    CHECK_EQUAL(sizeof(weft_arg), 192);
    CHECK_EQUAL(sizeof(weft_range), 56);
}

static void run(const check_case *each) {
    weft_device *device = NULL;
    CHECK_OK(weft_device_open("dense", 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    weft_device_release(device);
    each->run();
    weft_queue_release(queue);
}

int main(void) {
    const check_case cases[] = {CASE(no_strides_mean_row_major), CASE(strides_are_in_bytes),
                                CASE(a_stride_that_is_never_taken_may_be_anything),
                                CASE(impossible_arrays_are_refused),
                                CASE(values_have_the_sizes_that_bindings_declare)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
