#include "suite.h"

#include <stdlib.h>

suite_state suite;

size_t suite_real_type_count(void) {
    return suite.info->features & WEFT_FEATURE_F64 ? 2 : 1;
}

size_t suite_number_type_count(void) {
    return 4 + suite_real_type_count();
}

weft_dtype suite_number_type(size_t index) {
    static const weft_dtype types[] = {WEFT_I32, WEFT_U32, WEFT_I64, WEFT_U64, WEFT_F32, WEFT_F64};
    return types[index % suite_number_type_count()];
}

weft_dtype suite_real_type(size_t index) {
    return index % suite_real_type_count() ? WEFT_F64 : WEFT_F32;
}

weft_view suite_upload(const uint32_t *values, size_t count) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(suite.device, count * sizeof *values, &buffer));
    weft_view view = weft_vector(buffer, WEFT_U32, count);
    CHECK_OK(weft_copy(suite.queue, weft_host_vector(values, WEFT_U32, count), view));
    CHECK_OK(weft_queue_finish(suite.queue));
    return view;
}

void suite_expect(weft_queue *queue, weft_view view, const uint32_t *want) {
    size_t count = layout_count(&view);
    uint32_t *got = check_calloc(count, sizeof *got);
    for (size_t i = 0; i < count; i++)
        got[i] = ~want[i];
    CHECK_OK(weft_copy(queue, view, weft_host_vector(got, WEFT_U32, count)));
    for (size_t i = 0; i < count; i++)
        CHECK_THAT(got[i] == want[i], "element %zu of %zu is %u, not %u", i, count, got[i], want[i]);
    free(got);
}

uint32_t *suite_random_words(size_t count) {
    uint32_t *values = check_calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint32_t)random_bits();
    return values;
}

uint32_t *suite_running_sums(const uint32_t *values, size_t count) {
    uint32_t *sums = check_calloc(count, sizeof *sums), sum = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += values[i];
    return sums;
}
