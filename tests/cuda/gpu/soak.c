/* Rounds of create, run and release on the real driver, after which nothing holds more than it did early on.
 */
#include <stdio.h>

#include "cases.h"
#include "tests/core/process_use.h"

enum { COUNT = 64, ROUNDS_A_QUEUE = 1000, QUEUES = 1000, EARLY_QUEUES = 50 };

/* A million rounds that each lost the smallest block would take 32 MB. */
#define RESIDENT_SLACK ((size_t)4 << 20)

static void run_queue(void) {
    weft_queue *own;
    weft_buffer *kept;
    uint32_t zero = 0, one = 1, sum = 0;
    CHECK_OK(weft_queue_create(device, &own));
    CHECK_OK(weft_buffer_create(device, 2 * sizeof one * COUNT, &kept));
    weft_view both = weft_matrix(kept, WEFT_U32, 2, COUNT);
    weft_view total = weft_index(both, 0, 0), ones = weft_index(both, 0, 1);
    CHECK_OK(weft_fill(own, weft_host_scalar(&zero, WEFT_U32), total));
    CHECK_OK(weft_fill(own, weft_host_scalar(&one, WEFT_U32), ones));
    for (int round = 0; round < ROUNDS_A_QUEUE; round++) {
        weft_buffer *buffer;
        weft_event *event;
        CHECK_OK(weft_buffer_create(device, COUNT * sizeof one << round % 5, &buffer));
        weft_view x = weft_vector(buffer, WEFT_U32, COUNT);
        CHECK_OK(weft_add(own, total, ones, x));
        CHECK_OK(weft_add(own, x, ones, total));
        CHECK_OK(weft_event_record(own, &event));
        weft_event_release(event);
        weft_buffer_release(buffer);
    }
    CHECK_OK(weft_reduce(own, WEFT_SUM, total, weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, 2 * ROUNDS_A_QUEUE * COUNT);
    weft_buffer_release(kept);
    weft_queue_release(own);
}

typedef struct holdings {
    size_t descriptors, threads, resident_bytes, free_gpu_bytes;
} holdings;

static holdings run_stretch(int queues) {
    for (int i = 0; i < queues; i++)
        run_queue();
    size_t free_bytes = 0, bytes = 0;
    REAL(cuMemGetInfo, &free_bytes, &bytes);
    return (holdings){process_descriptors(), process_threads(), process_resident_bytes(), free_bytes};
}

static void a_million_rounds(void) {
    holdings early = run_stretch(EARLY_QUEUES), late = run_stretch(QUEUES - EARLY_QUEUES);
    printf("resident: %zu bytes, then %zu\n", early.resident_bytes, late.resident_bytes);
    CHECK_EQUAL(late.descriptors, early.descriptors);
    CHECK_EQUAL(late.threads, early.threads);
    CHECK(late.free_gpu_bytes >= early.free_gpu_bytes);
    CHECK(late.resident_bytes <= early.resident_bytes + RESIDENT_SLACK);
}

const check_case soak_cases[] = {CASE(a_million_rounds), {0}};
