/* The launchers name only kernels that the PTX has, and keep within each kind of GPU's limits. */
#include <stdlib.h>
#include <string.h>

#include "cases.h"

static void check_launched(const char *stem) {
    CHECK_THAT(strncmp(stand_in.launched.name, stem, strlen(stem)) == 0, "launched %s, not %s",
               stand_in.launched.name, stem);
}

static void launch_copies(gpu self, weft_dtype dtype) {
    weft_view from = gpu_matrix(self, 0, dtype, 99, 99), to = gpu_matrix(self, 1, dtype, 99, 99);
    CHECK_OK(weft_copy(self.queue, weft_transpose(from), to));
    check_launched("transpose");
    const size_t narrow[][2] = {{2, 9000}, {9000, 2}, {4, 9000}, {9000, 4}, {16, 16}, {100, 100}};
    for (size_t i = 0; i < COUNT_OF(narrow); i++) {
        size_t rows = narrow[i][0], cols = narrow[i][1];
        CHECK_OK(weft_copy(self.queue, weft_transpose(gpu_matrix(self, 0, dtype, cols, rows)),
                           gpu_matrix(self, 1, dtype, rows, cols)));
        check_launched("transpose");
        size_t size = weft_dtype_size(dtype);
        bool in_words = size < 4 && (rows | cols) * size % 4 == 0;
        CHECK((strstr(stand_in.launched.name, "_in_4") != NULL) == in_words);
    }
    CHECK_OK(weft_copy(self.queue, weft_slice(from, 1, 0, 3), weft_slice(to, 1, 1, 3)));
    check_launched("copy_strided");
    CHECK_OK(weft_fill(self.queue, gpu_matrix(self, 0, dtype, 1, 1), to));
    check_launched("fill_dense");
    CHECK_OK(weft_copy(self.queue, weft_slice(gpu_matrix(self, 0, dtype, 9, 64), 1, 16, 32),
                       gpu_matrix(self, 1, dtype, 9, 32)));
    check_launched("copy_strided_16");
}

static void launch_rows(gpu self, weft_dtype dtype, bool scans_in_one_pass) {
    static const struct {
        size_t rows, cols;
        const char *scan, *reduce;
    } shapes[] = {{1, 1, "scan_tiles", "reduce_line"},       {1, 5000, "scan_tiles", "reduce_line"},
                  {1, 1 << 26, "scan_ring", "reduce_line"},  {3, 1 << 20, "scan_ring", "reduce_"},
                  {9000, 9001, "scan_tiles", "reduce_rows"}, {1 << 20, 9, "scan_runs", "reduce_runs"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t rows = shapes[i].rows, cols = shapes[i].cols;
        bool any_tier_can = strcmp(shapes[i].scan, "scan_runs") == 0;
        weft_view in = gpu_matrix(self, 0, dtype, rows, cols), out = gpu_matrix(self, 1, dtype, rows, cols);
        CHECK_OK(weft_add(self.queue, in, in, out));
        check_launched("add_dense");
        for (weft_op op = WEFT_SUM; op <= WEFT_MAX; op++) {
            CHECK_OK(weft_scan(self.queue, op, WEFT_INCLUSIVE, in, out));
            check_launched(scans_in_one_pass || any_tier_can ? shapes[i].scan : "scan_rows");
            CHECK_OK(weft_reduce(self.queue, op, in, gpu_matrix(self, 1, dtype, rows, 1)));
            check_launched(shapes[i].reduce);
        }
    }
    weft_view odd = weft_slice(gpu_matrix(self, 0, dtype, 1, 9), 1, 1, 8);
    CHECK_OK(weft_add(self.queue, odd, odd, odd));
    check_launched("add_dense");
    weft_view block = weft_slice(gpu_matrix(self, 0, dtype, 9, 9), 1, 1, 8);
    CHECK_OK(weft_add(self.queue, block, block, block));
    check_launched("add_strided");
    CHECK_OK(weft_scan(self.queue, WEFT_SUM, WEFT_INCLUSIVE, block, block));
    check_launched("scan_rows");
}

static void launch_products(gpu self, weft_dtype dtype, const char *target) {
    const size_t sizes[] = {32, 33, 4096, 4095};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t n = sizes[i];
        weft_view a = gpu_matrix(self, 0, dtype, n, n), c = gpu_matrix(self, 1, dtype, n, n);
        CHECK_OK(
            weft_gemm(self.queue, 1, a, a, 0, c, n < 100 ? WEFT_PRECISION_IEEE : WEFT_PRECISION_DEFAULT));
        if (dtype == WEFT_F64 && stand_in.gpus[0].major == 9 && strcmp(target, "sm_80") == 0) {
            check_launched(n < 100 ? "mma_small" : "mma_large");
            CHECK_TEXT(stand_in.launched.target, "sm_90a");
            continue;
        }
        check_launched(n < 100 ? "matmul_small" : "matmul_large");
        bool async = dtype == WEFT_F32 && strcmp(target, "sm_80") == 0;
        CHECK((strstr(stand_in.launched.name, "packs") != NULL) == (async && n % 2 == 0));
        CHECK_TEXT(stand_in.launched.target, async ? "sm_80" : "sm_50");
    }
}

static void launch_everything(stand_in_gpu kind, const char *target) {
    stand_in.gpus[0] = kind;
    gpu self = gpu_open("cuda");
    for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
        check_context("%s", weft_dtype_name(dtype));
        launch_copies(self, dtype);
        if (weft_dtype_size(dtype) >= 4)
            launch_rows(self, dtype, strcmp(target, "sm_80") == 0);
        if (dtype >= WEFT_F32)
            launch_products(self, dtype, target);
    }
    gpu_close(self);
}

static void on_maxwell(void) {
    launch_everything((stand_in_gpu){5, 0, 0}, "sm_50");
}

static void on_turing(void) {
    launch_everything((stand_in_gpu){7, 5, 64 << 10}, "sm_50");
}

static void on_ada(void) {
    launch_everything((stand_in_gpu){8, 9, 99 << 10}, "sm_80");
}

static void on_hopper(void) {
    launch_everything(stand_in.gpus[0], "sm_80");
}

static void the_variable_lowers_the_tier(void) {
    setenv("WEFT_CUDA_TIER", " Baseline\r\n", 1);
    launch_everything(stand_in.gpus[0], "sm_50");
}

static void the_variable_never_raises_the_tier(void) {
    setenv("WEFT_CUDA_TIER", "sm_80", 1);
    on_turing();
}

static void a_grid_that_cannot_be_resident_gives_way_to_the_other_scan(void) {
    stand_in.failing = "cuLaunchCooperativeKernel";
    stand_in.failure = RESULT_NOT_RESIDENT;
    gpu self = gpu_open("cuda");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 1, 1 << 24);
    CHECK_OK(weft_scan(self.queue, WEFT_SUM, WEFT_INCLUSIVE, x, x));
    check_launched("scan_rows");
    gpu_close(self);
}

static void a_dense_scan_or_reduce_is_one_call_to_the_driver(void) {
    gpu self = gpu_open("cuda");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 1, 1 << 24), total = gpu_matrix(self, 1, WEFT_F32, 1, 1);
    for (int round = 0; round < 2; round++) {
        stand_in.calls = 0;
        CHECK_OK(weft_scan(self.queue, WEFT_SUM, WEFT_INCLUSIVE, x, x));
        CHECK_OK(weft_reduce(self.queue, WEFT_SUM, x, total));
    }
    CHECK_EQUAL(stand_in.calls, 2);
    gpu_close(self);
}

static void more_products_than_a_grid_has_blocks_share_them(void) {
    gpu self = gpu_open("cuda");
    weft_buffer *results;
    size_t shape[] = {((size_t)1 << 31) + 4, 1, 1};
    CHECK_OK(weft_buffer_create(self.device, shape[0] * sizeof(float), &results));
    weft_view a = weft_broadcast(gpu_matrix(self, 0, WEFT_F32, 1, 1), 3, shape);
    CHECK_OK(weft_matmul(self.queue, a, a, weft_reshape(weft_vector(results, WEFT_F32, shape[0]), 3, shape)));
    CHECK_EQUAL(stand_in.launches, 1);
    check_launched("matmul_thin");
    weft_buffer_release(results);
    gpu_close(self);
}

const check_case launch_cases[] = {
    CASE(on_maxwell),
    CASE(on_turing),
    CASE(on_ada),
    CASE(on_hopper),
    CASE(the_variable_lowers_the_tier),
    CASE(the_variable_never_raises_the_tier),
    CASE(a_grid_that_cannot_be_resident_gives_way_to_the_other_scan),
    CASE(a_dense_scan_or_reduce_is_one_call_to_the_driver),
    CASE(more_products_than_a_grid_has_blocks_share_them),
    {0},
};
