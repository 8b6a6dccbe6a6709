/* Stream compaction: keeps the values above a threshold, in order. A scan gives each of them its place. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 1000000 };
static const float THRESHOLD = 700;

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static weft_view create_vector(weft_device *device, weft_dtype dtype, size_t count) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, count * weft_dtype_size(dtype), &buffer));
    return weft_vector(buffer, dtype, count);
}

/* Returns how many values it kept. */
static size_t compact(weft_device *device, weft_queue *queue, const float input[COUNT], float kept[COUNT]) {
    weft_view values = create_vector(device, WEFT_F32, COUNT);
    weft_view ranks = create_vector(device, WEFT_U32, COUNT);
    check(weft_copy(queue, weft_host_vector(input, WEFT_F32, COUNT), values));

    /* Mark the values to keep, and count the marks up to each one. The last count is the total. */
    weft_arg threshold = weft_value(&THRESHOLD, WEFT_F32);
    weft_arg mark[] = {weft_out(ranks), weft_in(values), threshold};
    check(weft_for(queue, COUNT, "ranks, values, threshold", "ranks[i] = values[i] > threshold;", mark, 3));
    check(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, ranks, ranks));
    uint32_t total = 0;
    check(weft_copy(queue, weft_index(ranks, 0, COUNT - 1), weft_host_scalar(&total, WEFT_U32)));

    /* `kept` is plain host memory, so it is filled when the call returns. */
    weft_arg scatter[] = {weft_out(weft_host_vector(kept, WEFT_F32, total)), weft_in(ranks), weft_in(values),
                          threshold};
    check(weft_for(queue, COUNT, "kept, ranks, values, threshold",
                   "if (values[i] > threshold) kept[ranks[i] - 1] = values[i];", scatter, 4));

    weft_buffer_release(values.buffer);
    weft_buffer_release(ranks.buffer);
    return total;
}

int main(void) {
    static float input[COUNT], kept[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        input[i] = (float)(i * i % 1009);

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_EXPRESSIONS, &device));
    check(weft_queue_create(device, &queue));
    size_t total = compact(device, queue, input, kept);

    size_t wrong = 0, expected = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (input[i] > THRESHOLD)
            wrong += kept[expected++] != input[i];
    wrong += total != expected;
    printf("Kept %zu of %d floats on %s: %zu wrong.\n", total, COUNT, weft_device_describe(device)->selector,
           wrong);

    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
