/* Exclusive scans, of ints and of floats: each output is the sum of the inputs before it. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 100000 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Turns the lengths of some records into the offsets where they start. Returns how many are wrong. */
static size_t scan_ints(weft_queue *queue) {
    static int32_t lengths[COUNT], offsets[COUNT];
    for (int i = 0; i < COUNT; i++)
        lengths[i] = i % 13 + 1;

    check(weft_scan(queue, WEFT_SUM, WEFT_EXCLUSIVE, weft_host_vector(lengths, WEFT_I32, COUNT),
                    weft_host_vector(offsets, WEFT_I32, COUNT)));

    size_t wrong = 0;
    int32_t expected = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += offsets[i] != expected;
        expected += lengths[i];
    }
    return wrong;
}

/* The same for durations and start times. Quarters add up exactly, so this check needs no tolerance. */
static size_t scan_floats(weft_queue *queue) {
    static float durations[COUNT], starts[COUNT];
    for (int i = 0; i < COUNT; i++)
        durations[i] = 0.25f * (float)(i % 7 + 1);

    check(weft_scan(queue, WEFT_SUM, WEFT_EXCLUSIVE, weft_host_vector(durations, WEFT_F32, COUNT),
                    weft_host_vector(starts, WEFT_F32, COUNT)));

    size_t wrong = 0;
    float expected = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += starts[i] != expected;
        expected += durations[i];
    }
    return wrong;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, 0, &device));
    check(weft_queue_create(device, &queue));

    size_t wrong = scan_ints(queue) + scan_floats(queue);
    printf("Scanned %d ints and %d floats on %s: %zu wrong.\n", COUNT, COUNT,
           weft_device_describe(device)->selector, wrong);

    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
