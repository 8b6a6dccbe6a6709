/* What a device says of itself. */
#include "verify.h"

static void description_is_complete(void) {
    const weft_device_info *info = suite.info;
    size_t prefix = strlen(info->backend);
    CHECK(prefix > 0 && strncmp(info->selector, info->backend, prefix) == 0 && info->selector[prefix] == ':');
    CHECK(info->name && info->name[0] && info->architecture && info->driver);
    CHECK(info->compute_units > 0 || suite.may_be_partial);
    CHECK(info->max_buffer_bytes > 0 && info->max_buffer_bytes <= info->memory_bytes);
}

static void its_selector_opens_the_same_handle(void) {
    weft_device *again;
    CHECK_OK(weft_device_open(suite.info->selector, suite.info->features, &again));
    CHECK(again == suite.device);
    CHECK(weft_device_describe(again) == suite.info);
    weft_device_release(again);
}

static void f64_follows_its_feature_bit(void) {
    weft_view in = scene_add(ON_DEVICE, layout_matrix(WEFT_F64, 3, 3, false, 0, 0));
    weft_view out = scene_add(ON_DEVICE, layout_matrix(WEFT_F64, 3, 3, false, 0, 0));
    input_exact(in);
    if (suite.info->features & WEFT_FEATURE_F64) {
        verify_add(in, in, out);
        return;
    }
    scene_upload("f64 without the feature", (weft_view[]){in, out}, 2);
    weft_queue *queue = suite.queue;
    CHECK_FAILS(weft_add(queue, in, in, out), WEFT_UNSUPPORTED, "f64");
    CHECK_FAILS(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, in, out), WEFT_UNSUPPORTED, "f64");
    CHECK_FAILS(weft_reduce(queue, WEFT_SUM, in, weft_index(out, 0, 0)), WEFT_UNSUPPORTED, "f64");
    CHECK_FAILS(weft_matmul(queue, in, in, out), WEFT_UNSUPPORTED, "f64");
    scene_verify(SAME_BITS);
}

const check_case device_cases[] = {
    CASE(description_is_complete),
    CASE(its_selector_opens_the_same_handle),
    CASE(f64_follows_its_feature_bit),
    {0},
};
