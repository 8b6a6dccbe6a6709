/* Which way a product goes, and how much workspace it takes. */
#include <string.h>

#include "cases.h"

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
    CHECK(launches_of("split") + launches_of("mma") == 0);
    multiply(self, WEFT_F32, 8192, 8192, 50, WEFT_PRECISION_DEFAULT);
    CHECK(launches_of("split") + launches_of("mma") == 0);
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
    CASE(only_gpus_that_gain_split),
    CASE(every_type_fits_every_tier),
    CASE(a_large_product_goes_in_panels_that_share_one_capped_workspace),
    CASE(with_no_room_for_workspace_the_plain_kernel_runs),
    {0},
};
