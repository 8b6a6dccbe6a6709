/* Finding the driver and its GPUs. */
#include <stdlib.h>

#include "cases.h"

static void check_no_device(const char *word, const char *other_word) {
    weft_device *device;
    CHECK_FAILS(weft_device_open("cuda", 0, &device), WEFT_NOT_FOUND, word, other_word);
    CHECK(!device);
}

static void describes_its_gpu(void) {
    gpu self = gpu_open("cuda");
    const weft_device_info *info = weft_device_describe(self.device);
    CHECK_TEXT(info->selector, "cuda:0");
    CHECK_TEXT(info->architecture, "sm_90");
    CHECK_TEXT(info->driver, "CUDA 12.4");
    CHECK(info->is_gpu && info->uuid[0] == 1 && info->uuid[15] == 1);
    CHECK(info->features & WEFT_FEATURE_F64 && info->features & WEFT_FEATURE_PTX);
    CHECK_EQUAL(info->compute_units, 40);
    CHECK_EQUAL(info->memory_bytes, (size_t)16 << 30);
    CHECK_EQUAL(info->local_memory_bytes, 227 << 10);
    gpu_close(self);
}

static void is_the_best_device(void) {
    gpu_close(gpu_open(" "));
}

static void another_backend_leaves_the_driver_alone(void) {
    weft_device *device;
    CHECK_OK(weft_device_open("cpu", 0, &device));
    weft_device_release(device);
    CHECK_EQUAL(stand_in.calls, 0);
}

static void the_stub_is_named_and_other_backends_work(void) {
    stand_in.failing = "cuInit";
    stand_in.failure = RESULT_STUB;
    check_no_device("stub", "LD_LIBRARY_PATH");
    weft_device *device;
    CHECK_OK(weft_device_open("cpu", 0, &device));
    weft_device_release(device);
}

static void a_driver_with_no_gpu_says_so(void) {
    stand_in.failing = "cuInit";
    stand_in.failure = RESULT_NO_DEVICE;
    check_no_device("no GPU", "CUDA_VISIBLE_DEVICES");
}

static void a_driver_that_lists_no_gpu_says_so(void) {
    stand_in.device_count = 0;
    check_no_device("no GPU", "nvidia-smi");
}

static void an_unknown_start_failure_gives_its_code(void) {
    stand_in.failing = "cuInit";
    stand_in.failure = 803;
    check_no_device("cuInit", "803");
}

static void a_gpu_that_is_too_old_is_named(void) {
    stand_in.gpus[0] = (stand_in_gpu){3, 5, 0};
    check_no_device("sm_35", "sm_50");
}

static void an_old_gpu_hides_no_other_and_shifts_no_index(void) {
    stand_in.device_count = 3;
    stand_in.gpus[1] = stand_in.gpus[0];
    stand_in.gpus[0] = stand_in.gpus[2] = (stand_in_gpu){3, 5, 0};
    gpu self = gpu_open("cuda");
    CHECK_TEXT(weft_device_describe(self.device)->selector, "cuda:1");
    gpu_close(self);
}

static void four_gpus_of_one_name_are_four(void) {
    stand_in.device_count = 4;
    for (int i = 1; i < 4; i++)
        stand_in.gpus[i] = stand_in.gpus[0];
    gpu self = gpu_open("gpu:3");
    CHECK_TEXT(weft_device_describe(self.device)->selector, "cuda:3");
    gpu_close(self);
}

static void an_unknown_tier_lists_the_known_ones(void) {
    setenv("WEFT_CUDA_TIER", "sm_80 or so", 1);
    check_no_device("\"sm_80 or so\"", "sm_50");
}

const check_case loading_cases[] = {
    CASE(describes_its_gpu),
    CASE(is_the_best_device),
    CASE(another_backend_leaves_the_driver_alone),
    CASE(the_stub_is_named_and_other_backends_work),
    CASE(a_driver_with_no_gpu_says_so),
    CASE(a_driver_that_lists_no_gpu_says_so),
    CASE(an_unknown_start_failure_gives_its_code),
    CASE(a_gpu_that_is_too_old_is_named),
    CASE(an_old_gpu_hides_no_other_and_shifts_no_index),
    CASE(four_gpus_of_one_name_are_four),
    CASE(an_unknown_tier_lists_the_known_ones),
    {0},
};
