/* Takes each kernel down each of its paths, at the smallest sizes that reach them on a device with few
 * compute units. That is quick enough to repeat under every small limit and under a race detector. Each
 * matrix is a cl_mem of just its size, so that Oclgrind sees an access that the pool's rounding would hide.
 *
 * Usage: opencl-kernels [GROUP_SIZE], which asks for the OpenCL device whose groups hold that many. */
#include "tests/opencl/unit.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

#define EXIT_SKIPPED 77
#define assert_ok(call) assert_string_equal((call) == WEFT_OK ? "" : weft_last_error(), "")

static weft_device *device;
static weft_queue *queue;

/* A matrix on the device, and a row-major copy. Its values are small integers, so every result is exact. */
typedef struct matrix {
    weft_view view;
    size_t rows, cols;
    double *values;
} matrix;

static void element_store(void *data, weft_dtype dtype, size_t index, double value) {
    if (dtype == WEFT_F32)
        ((float *)data)[index] = (float)value;
    else if (dtype == WEFT_F64)
        ((double *)data)[index] = value;
    else
        ((int64_t *)data)[index] = (int64_t)value;
}

/* The values as they lie in the buffer. The caller frees them. */
static void *matrix_image(const matrix *m) {
    void *image = test_calloc(m->rows * m->cols, sizeof(double));
    for (size_t i = 0; i < m->rows * m->cols; i++) {
        size_t at = i / m->cols * m->view.strides[0] + i % m->cols * m->view.strides[1];
        element_store(image, m->view.dtype, at, m->values[i]);
    }
    return image;
}

static matrix matrix_create(weft_dtype dtype, size_t rows, size_t cols, bool transposed) {
    static uint64_t seed = 1;
    size_t count = rows * cols, bytes = count * weft_dtype_size(dtype);
    weft_buffer *buffer = NULL;
    cl_mem memory = clCreateBuffer((cl_context)weft_device_native(device), 0, bytes, NULL, NULL);
    assert_ok(weft_buffer_wrap(device, (uintptr_t)memory, bytes, NULL, NULL, &buffer));
    clReleaseMemObject(memory);
    weft_view view = transposed ? weft_transpose(weft_matrix(buffer, dtype, cols, rows))
                                : weft_matrix(buffer, dtype, rows, cols);
    matrix m = {view, rows, cols, test_calloc(count, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        m.values[i] = (double)((seed >> 33) % 9) - 4;
    }
    void *image = matrix_image(&m);
    assert_ok(weft_copy(queue, weft_host_vector(image, dtype, count), weft_vector(buffer, dtype, count)));
    test_free(image);
    return m;
}

/* Checks that the device holds the values, and releases the matrix. */
static void matrix_finish(matrix *m) {
    size_t count = m->rows * m->cols;
    weft_dtype dtype = m->view.dtype;
    void *want = matrix_image(m), *got = test_calloc(count, sizeof(double));
    assert_ok(
        weft_copy(queue, weft_vector(m->view.buffer, dtype, count), weft_host_vector(got, dtype, count)));
    assert_memory_equal(got, want, count * weft_dtype_size(dtype));
    test_free(got);
    test_free(want);
    test_free(m->values);
    weft_buffer_release(m->view.buffer);
}

typedef struct shape {
    size_t rows, cols;
    bool in_transposed, out_transposed;
} shape;

static const shape shapes[] = {
    {1, 10, false, false},  {1, 20011, false, false}, {3, 1500, false, false},
    {300, 3, false, false}, {70, 40, false, false},   {19, 600, true, true},
    {19, 600, true, false}, {9, 70, false, true},     {300, 20, true, true},
};

static void copy_and_add(void **state) {
    (void)state;
    for (const shape *s = shapes; s < shapes + COUNT_OF(shapes); s++) {
        matrix in = matrix_create(WEFT_F32, s->rows, s->cols, s->in_transposed);
        matrix out = matrix_create(WEFT_F32, s->rows, s->cols, s->out_transposed);
        assert_ok(weft_copy(queue, in.view, out.view));
        assert_ok(weft_add(queue, in.view, out.view, out.view));
        for (size_t i = 0; i < s->rows * s->cols; i++)
            out.values[i] = 2 * in.values[i];
        matrix_finish(&in);
        matrix_finish(&out);
    }
}

static void fold_check(const shape *s, weft_dtype dtype, weft_op op, weft_scan_kind kind) {
    matrix in = matrix_create(dtype, s->rows, s->cols, s->in_transposed);
    matrix scanned = matrix_create(dtype, s->rows, s->cols, s->out_transposed);
    matrix reduced = matrix_create(dtype, s->rows, 1, false);
    assert_ok(weft_scan(queue, op, kind, in.view, scanned.view));
    assert_ok(weft_reduce(queue, op, in.view, reduced.view));
    for (size_t row = 0; row < s->rows; row++) {
        double total = op == WEFT_SUM ? 0 : (double)INT64_MIN;
        for (size_t i = row * s->cols; i < (row + 1) * s->cols; i++) {
            double before = total, value = in.values[i];
            total = op == WEFT_SUM ? total + value : value > total ? value : total;
            scanned.values[i] = kind == WEFT_EXCLUSIVE ? before : total;
        }
        reduced.values[row] = total;
    }
    matrix_finish(&in);
    matrix_finish(&scanned);
    matrix_finish(&reduced);
}

static void scan_and_reduce(void **state) {
    (void)state;
    for (const shape *s = shapes; s < shapes + COUNT_OF(shapes); s++) {
        fold_check(s, WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE);
        fold_check(s, WEFT_I64, WEFT_MAX, WEFT_EXCLUSIVE);
    }
    fold_check(&(shape){1, 66000, false, false}, WEFT_F32, WEFT_SUM, WEFT_EXCLUSIVE);
    fold_check(&(shape){2, 17000, true, true}, WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE); /* cut, but not dense */
}

static void one_to_ten_is_55(void **state) {
    (void)state;
    float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, sum = 0;
    assert_ok(weft_reduce(queue, WEFT_SUM, weft_host_vector(values, WEFT_F32, 10),
                          weft_host_scalar(&sum, WEFT_F32)));
    assert_true(sum == 55);
}

/* With so many rows, a GPU's kernels take short steps. */
static void many_short_rows(void **state) {
    (void)state;
    const weft_device_info *info = weft_device_describe(device);
    size_t rows = 2048 * (size_t)info->compute_units + 1;
    fold_check(&(shape){rows, 9, false, false}, WEFT_F32, WEFT_SUM, WEFT_EXCLUSIVE);
    fold_check(&(shape){rows, 5, true, true}, WEFT_I64, WEFT_MAX, WEFT_INCLUSIVE);
    if (!info->is_gpu)
        return;
    fold_check(&(shape){rows, 2, false, true}, WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE);
    fold_check(&(shape){rows, 33, false, false}, WEFT_I64, WEFT_MAX, WEFT_EXCLUSIVE);
    fold_check(&(shape){rows, 64, false, false}, WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE);
}

static void product_check(weft_dtype dtype, size_t m, size_t n, size_t k, bool transposed, double beta) {
    matrix a = matrix_create(dtype, m, k, transposed), b = matrix_create(dtype, k, n, false);
    matrix c = matrix_create(dtype, m, n, false);
    assert_ok(weft_gemm(queue, 2, a.view, b.view, beta, c.view, WEFT_PRECISION_DEFAULT));
    for (size_t i = 0; i < m * n; i++) {
        double sum = 0;
        for (size_t j = 0; j < k; j++)
            sum += a.values[i / n * k + j] * b.values[j * n + i % n];
        c.values[i] = 2 * sum + beta * c.values[i];
    }
    matrix_finish(&a);
    matrix_finish(&b);
    matrix_finish(&c);
}

static void matmul(void **state) {
    (void)state;
    bool has_f64 = weft_device_describe(device)->features & WEFT_FEATURE_F64;
    product_check(WEFT_F32, 130, 67, 17, false, 0);                    /* large tiles, packed, with edges */
    product_check(has_f64 ? WEFT_F64 : WEFT_F32, 20, 24, 33, true, 3); /* a small tile, read in place */
    product_check(WEFT_F32, 16, 17, 520, false, 3);                    /* a k that is cut, or blocked */
    product_check(WEFT_F32, 1, 35, 300, false, 3);                     /* a vector */
}

static const char *device_find(const char *group_size) {
    const weft_device_info *info;
    for (size_t i = 0; (info = weft_device_at(i)); i++) {
        if (strcmp(info->backend, "opencl") == 0 &&
            (!group_size || info->max_group_size == strtoul(group_size, NULL, 10)))
            return info->selector;
    }
    return NULL;
}

int main(int argc, char **argv) {
    const char *selector = device_find(argc > 1 ? argv[1] : NULL);
    if (!selector) {
        puts("skipped: there is no such OpenCL device");
        return EXIT_SKIPPED;
    }
    if (weft_device_open(selector, 0, &device) != WEFT_OK || weft_queue_create(device, &queue) != WEFT_OK) {
        puts(weft_last_error());
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copy_and_add),     cmocka_unit_test(scan_and_reduce),
        cmocka_unit_test(one_to_ten_is_55), cmocka_unit_test(many_short_rows),
        cmocka_unit_test(matmul),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_queue_release(queue);
    weft_device_release(device);
    return failures;
}
