/* Which way a product goes, and how much workspace it takes. */
#include <string.h>

#include "cases.h"
#include "tools/check/cases/tile_shapes.h"

#define GIB ((size_t)1 << 30)

static void update(gpu self, double beta, weft_dtype dtype, size_t m, size_t n, size_t k,
                   weft_precision precision) {
    stand_in.history[0] = '\0';
    stand_in.largest_allocation = 0;
    CHECK_OK(weft_gemm(self.queue, 1, gpu_matrix(self, 0, dtype, m, k), gpu_matrix(self, 1, dtype, k, n),
                       beta, gpu_matrix(self, 2, dtype, m, n), precision));
    check_context("launched %s", stand_in.history);
}

static void multiply(gpu self, weft_dtype dtype, size_t m, size_t n, size_t k, weft_precision precision) {
    update(self, 0, dtype, m, n, k, precision);
}

static size_t launches_of(const char *part_of_name) {
    size_t count = 0;
    for (const char *at = stand_in.history; (at = strstr(at, part_of_name)); at++)
        count++;
    return count;
}

static void aligned_halves_need_one_launch_and_no_workspace(void) {
    gpu self = gpu_open("cuda");
    multiply(self, WEFT_BF16, 4096, 4096, 4096, WEFT_PRECISION_DEFAULT);
    CHECK_TEXT(stand_in.history, "matmul_wgmma_128x256.sm_90a ");
    CHECK_EQUAL(stand_in.largest_allocation, 0);
    gpu_close(self);
}

static void unaligned_halves_are_packed(void) {
    gpu self = gpu_open("cuda");
    multiply(self, WEFT_F16, 1001, 1003, 1005, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("matmul_pack_2") == 1 && launches_of("matmul_wgmma") == 1);
    gpu_close(self);
}

static void a_split_takes_half_again_the_inputs_and_has_the_plain_kernel_behind_it(void) {
    gpu self = gpu_open("cuda");
    update(self, 1, WEFT_F32, 4096, 4096, 4096, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("matmul_pack_split") == 1 && launches_of("matmul_split_") == 1);
    CHECK(launches_of(" ") == 3 && !strstr(stand_in.launched.name, "split"));
    CHECK_EQUAL(stand_in.largest_allocation, sizeof(float) * 4096 * 4096 * 3);
    gpu_close(self);
}

static void where_c_is_not_read_only_the_smaller_input_is_packed(void) {
    gpu self = gpu_open("cuda");
    for (size_t side = 0; side < 2; side++) {
        CHECK_OK(weft_device_trim(self.device));
        multiply(self, WEFT_F32, side ? 8192 : 1024, side ? 1024 : 8192, 4096, WEFT_PRECISION_DEFAULT);
        CHECK(launches_of("matmul_splitting") == 1 && !strstr(stand_in.launched.name, "split"));
        CHECK_EQUAL(stand_in.largest_allocation, 3 * sizeof(uint16_t) * 1024 * 4096);
    }
    gpu_close(self);
}

static void ieee_small_and_short_products_are_not_split(void) {
    gpu self = gpu_open("cuda");
    multiply(self, WEFT_F32, 4096, 4096, 4096, WEFT_PRECISION_IEEE);
    CHECK(launches_of("split") + launches_of("mma") == 0);
    multiply(self, WEFT_F32, 300, 300, 300, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("split") + launches_of("mma") + launches_of("gather") == 0);
    multiply(self, WEFT_F32, 8192, 8192, 50, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("split") + launches_of("mma") + launches_of("gather") == 0);
    gpu_close(self);
}

static void middling_products_need_one_launch_and_no_workspace(void) {
    gpu self = gpu_open("cuda");
    multiply(self, WEFT_F32, 600, 600, 151, WEFT_PRECISION_DEFAULT);
    CHECK_TEXT(stand_in.history, "matmul_gather_f32.sm_90a ");
    CHECK_EQUAL(stand_in.largest_allocation, 0);
    multiply(self, WEFT_BF16, 391, 451, 101, WEFT_PRECISION_DEFAULT);
    CHECK_TEXT(stand_in.history, "matmul_gather_bf16.sm_90a ");
    CHECK_EQUAL(stand_in.largest_allocation, 0);
    multiply(self, WEFT_F32, 600, 600, 151, WEFT_PRECISION_IEEE);
    CHECK_EQUAL(launches_of("gather"), 0);
    gpu_close(self);
}

/* A rule that moved these would leave a kernel untested on the GPU. */
static void the_suites_shapes_reach_their_kernels(void) {
    static const struct {
        weft_dtype dtype;
        size_t m, n, k;
        const char *kernel;
    } shapes[] = {
        {WEFT_F32, 1031, 1031, 1031, "matmul_split_"},
        {WEFT_F32, 1159, 1159, 1159, "matmul_split_"},
        {WEFT_F32, 250, 4100, 1030, "matmul_splitting"},
        {WEFT_F32, 451, 451, 451, "gather_f32"},
        {WEFT_F32, 600, 600, 600, "gather_f32"},
        {WEFT_F32, 150, 150, 3001, "gather_f32.sm_90a matmul_parts"},
        {WEFT_F16, 391, 451, 301, "gather_f16"},
        {WEFT_BF16, 40000, 16, 32, "gather_bf16"},
        {WEFT_F32, 1031, 903, 16, "matmul_short"},
        {WEFT_F32, 7, 50003, 12, "matmul_short"},
        {WEFT_F32, 22, 5101, 3003, "matmul_wide"},
        {WEFT_F32, 32, 4096, 4100, "matmul_wide"},
        {WEFT_F32, 3000, 8, 800, "thin_rows_both"},
    };
    stand_in.units = 132; /* an H100's */
    gpu self = gpu_open("cuda");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        multiply(self, shapes[i].dtype, shapes[i].m, shapes[i].n, shapes[i].k, WEFT_PRECISION_DEFAULT);
        CHECK_THAT(launches_of(shapes[i].kernel) == 1, "shape %zu does not reach %s", i, shapes[i].kernel);
    }
    gpu_close(self);
}

static weft_view laid_out(gpu self, int part, size_t rows, size_t cols, bool transposed) {
    return transposed ? weft_transpose(gpu_matrix(self, part, WEFT_BF16, cols, rows))
                      : gpu_matrix(self, part, WEFT_BF16, rows, cols);
}

static void the_suites_shapes_reach_every_tile(void) {
    stand_in.units = 132;
    gpu self = gpu_open("cuda");
    for (size_t i = 0; i < COUNT_OF(tile_shapes); i++) {
        struct tile_shape shape = tile_shapes[i];
        stand_in.history[0] = '\0';
        CHECK_OK(weft_matmul(self.queue, laid_out(self, 0, shape.m, shape.k, shape.transposes_a),
                             laid_out(self, 1, shape.k, shape.n, shape.transposes_b),
                             laid_out(self, 2, shape.m, shape.n, false)));
        CHECK_THAT(launches_of(shape.kernel) == 1, "%s ran instead of %s", stand_in.history, shape.kernel);
    }
    gpu_close(self);
}

static void only_the_default_precision_sums_in_f64(void) {
    gpu self = gpu_open("cuda");
    multiply(self, WEFT_F32, 7, 50003, 12, WEFT_PRECISION_DEFAULT);
    CHECK_TEXT(stand_in.history, "matmul_short_precise.sm_90a ");
    multiply(self, WEFT_F32, 7, 50003, 12, WEFT_PRECISION_IEEE);
    CHECK_TEXT(stand_in.history, "matmul_short.sm_90a ");
    /* The thin kernels that sum in f64 are the only ones of that tier. */
    multiply(self, WEFT_F32, 3, 200, 32, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("matmul_thin") == 1 && launches_of(".sm_80") == 1);
    multiply(self, WEFT_F32, 3, 200, 32, WEFT_PRECISION_IEEE);
    CHECK(launches_of("matmul_thin") == 1 && launches_of(".sm_50") == 1);
    gpu_close(self);
}

static void several_rows_times_a_transposed_matrix_are_one_launch(void) {
    gpu self = gpu_open("cuda");
    CHECK_OK(weft_matmul(self.queue, gpu_matrix(self, 0, WEFT_F32, 7, 5200),
                         weft_transpose(gpu_matrix(self, 1, WEFT_F32, 3001, 5200)),
                         gpu_matrix(self, 2, WEFT_F32, 7, 3001)));
    CHECK_TEXT(stand_in.history, "matmul_thin_several_k.sm_50 ");
    gpu_close(self);
}

static void many_small_matrices_are_staged_whole(void) {
    gpu self = gpu_open("cuda");
    const size_t batch = 30000, of_a[] = {batch, 8, 8}, of_b[] = {batch, 8, 27};
    for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_F32; dtype++) {
        stand_in.history[0] = '\0';
        CHECK_OK(weft_matmul(self.queue, weft_reshape(gpu_matrix(self, 0, dtype, batch * 8, 8), 3, of_a),
                             weft_reshape(gpu_matrix(self, 1, dtype, batch * 8, 27), 3, of_b),
                             weft_reshape(gpu_matrix(self, 2, dtype, batch * 8, 27), 3, of_b)));
        CHECK_TEXT(stand_in.history,
                   dtype == WEFT_F32 ? "matmul_short_precise.sm_90a " : "matmul_short.sm_90a ");
    }
    gpu_close(self);
}

static void only_gpus_that_gain_split(void) {
    const stand_in_gpu kinds[] = {{8, 0, 163 << 10}, {8, 9, 99 << 10}, {10, 0, 227 << 10}, {12, 0, 99 << 10}};
    const char *selectors[] = {"cuda:0", "cuda:1", "cuda:2", "cuda:3"};
    stand_in.device_count = 4;
    memcpy(stand_in.gpus, kinds, sizeof kinds);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        gpu self = gpu_open(selectors[i]);
        multiply(self, WEFT_F32, 4096, 4096, 4096, WEFT_PRECISION_DEFAULT);
        CHECK_EQUAL(launches_of("matmul_pack_split"), i % 2 == 0);
        CHECK_EQUAL(launches_of("sm_90a"), 0);
        gpu_close(self);
    }
}

static void every_type_fits_every_tier(void) {
    const stand_in_gpu kinds[] = {{5, 0, 0}, {8, 0, 99 << 10}, {8, 9, 99 << 10}, {9, 0, 227 << 10}};
    const char *selectors[] = {"cuda:0", "cuda:1", "cuda:2", "cuda:3"};
    const size_t sizes[] = {1, 7, 16, 64, 200, 1001, 4096};
    const size_t count = COUNT_OF(sizes);
    stand_in.device_count = 4;
    memcpy(stand_in.gpus, kinds, sizeof kinds);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        gpu self = gpu_open(selectors[i]);
        for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_F64; dtype++) {
            for (size_t at = 0; at < 2 * count * count * count; at++) {
                multiply(self, dtype, sizes[at / 2 % count], sizes[at / 2 / count % count],
                         sizes[at / 2 / count / count],
                         at % 2 ? WEFT_PRECISION_TF32 : WEFT_PRECISION_DEFAULT);
                CHECK(launches_of(" ") > 0);
            }
        }
        gpu_close(self);
    }
}

static void a_large_product_goes_in_panels_that_share_one_capped_workspace(void) {
    gpu self = gpu_open("cuda");
    int alive = stand_in.alive;
    update(self, 1, WEFT_F32, 13400, 13400, 13400, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("matmul_split") > 2 && stand_in.largest_allocation <= GIB);
    int with_workspace = stand_in.alive;
    CHECK_OK(weft_device_trim(self.device));
    CHECK(with_workspace > alive && stand_in.alive == with_workspace - 1);
    gpu_close(self);
}

static void with_no_room_for_workspace_the_plain_kernel_runs(void) {
    gpu self = gpu_open("cuda");
    stand_in.failing = "cuMemAlloc_v2";
    stand_in.failure = RESULT_OUT_OF_MEMORY;
    multiply(self, WEFT_F32, 4096, 4096, 4096, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of(" ") == 1 && launches_of("split") == 0);
    multiply(self, WEFT_BF16, 65, 65, 100001, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of(" ") == 1 && launches_of("mma") == 0);
    CHECK_TEXT(weft_last_error(), "");
    gpu_close(self);
}

static void k_is_not_cut_where_alpha_could_make_a_half_overflow(void) {
    gpu self = gpu_open("cuda");
    weft_view a = gpu_matrix(self, 0, WEFT_F32, 4096, 43600), b = gpu_matrix(self, 1, WEFT_F32, 43600, 4096);
    weft_view c = gpu_matrix(self, 2, WEFT_F32, 4096, 4096);
    CHECK_OK(weft_gemm(self.queue, 1, a, b, 1, c, WEFT_PRECISION_DEFAULT));
    size_t cut_along_k = launches_of("matmul_split");
    stand_in.history[0] = '\0';
    CHECK_OK(weft_gemm(self.queue, 1e30, a, b, 1, c, WEFT_PRECISION_DEFAULT));
    CHECK(launches_of("matmul_split") > cut_along_k);
    gpu_close(self);
}

static void a_batch_of_vectors_times_one_matrix_is_one_product(void) {
    gpu self = gpu_open("cuda");
    const size_t as_rows[] = {4096, 1, 4096}, as_columns[] = {4096, 4096, 1};
    weft_view vectors = gpu_matrix(self, 0, WEFT_BF16, 4096, 4096),
              matrix = gpu_matrix(self, 1, WEFT_BF16, 4096, 4096);
    weft_view c = gpu_matrix(self, 2, WEFT_BF16, 4096, 4096);
    CHECK_OK(weft_matmul(self.queue, weft_reshape(vectors, 3, as_rows), matrix, weft_reshape(c, 3, as_rows)));
    CHECK_OK(weft_matmul(self.queue, matrix, weft_reshape(vectors, 3, as_columns),
                         weft_reshape(c, 3, as_columns)));
    CHECK_TEXT(stand_in.history, "matmul_wgmma_128x256.sm_90a matmul_wgmma_128x256.sm_90a ");
    gpu_close(self);
}

const check_case product_cases[] = {
    CASE(k_is_not_cut_where_alpha_could_make_a_half_overflow),
    CASE(a_batch_of_vectors_times_one_matrix_is_one_product),
    CASE(aligned_halves_need_one_launch_and_no_workspace),
    CASE(unaligned_halves_are_packed),
    CASE(a_split_takes_half_again_the_inputs_and_has_the_plain_kernel_behind_it),
    CASE(where_c_is_not_read_only_the_smaller_input_is_packed),
    CASE(ieee_small_and_short_products_are_not_split),
    CASE(middling_products_need_one_launch_and_no_workspace),
    CASE(the_suites_shapes_reach_their_kernels),
    CASE(the_suites_shapes_reach_every_tile),
    CASE(only_the_default_precision_sums_in_f64),
    CASE(several_rows_times_a_transposed_matrix_are_one_launch),
    CASE(many_small_matrices_are_staged_whole),
    CASE(only_gpus_that_gain_split),
    CASE(every_type_fits_every_tier),
    CASE(a_large_product_goes_in_panels_that_share_one_capped_workspace),
    CASE(with_no_room_for_workspace_the_plain_kernel_runs),
    {0},
};
