/* Rounds of create, run and release, after which the process holds no more than it did early on. */
#include "allocations.h"
#include "life.h"
#include "rig.h"

#define COUNT ((size_t)64)
#define CHUNK_BYTES ((size_t)1 << 16)
#define SHARED_COUNT ((size_t)1 << 17) /* cpu shares this much among threads */
#define CPU_WORKERS 2
/* Pages that the C library touches late. A million rounds that each lost the smallest block would take 32 MB.
 */
#define RESIDENT_SLACK ((size_t)2 << 20)

typedef struct holdings {
    size_t blocks, descriptors, threads, resident_bytes;
} holdings;

static holdings measure(void) {
    size_t resident_bytes = process_resident_bytes();
#ifdef __SANITIZE_ADDRESS__
    resident_bytes = 0; /* it keeps freed memory from being used again */
#endif
    return (holdings){allocations_alive(), process_descriptors(), process_threads(), resident_bytes};
}

static void run_round(const char *selector, uint32_t round) {
    size_t count = 1 + round % COUNT;
    weft_device *device;
    weft_queue *queue;
    weft_buffer *buffer;
    weft_event *event;
    uint32_t sum = 0;
    CHECK_OK(weft_device_open(selector, 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_buffer_create(device, count * sizeof round << round % 5, &buffer));
    weft_view x = weft_vector(buffer, WEFT_U32, count);
    CHECK_OK(weft_fill(queue, weft_host_scalar(&round, WEFT_U32), x));
    CHECK_OK(weft_add(queue, x, x, x));
    CHECK_OK(weft_event_record(queue, &event));
    CHECK_OK(weft_reduce(queue, WEFT_SUM, x, weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, 2 * round * (uint32_t)count);
    weft_event_release(event);
    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

/* In each stretch the device stays open, so that its pool lives long, and then closes. */
static holdings run_stretch(life_plan plan, uint32_t first, uint32_t rounds) {
    weft_device *kept;
    CHECK_OK(life_run(plan));
    CHECK_OK(weft_device_open(plan.near, 0, &kept));
    for (uint32_t round = first; round < first + rounds; round++)
        run_round(plan.near, round);
    holdings held = measure();
    weft_device_release(kept);
    return held;
}

static void soak(life_plan plan, uint32_t rounds) {
    life_prepare(CHUNK_BYTES);
    measure();
    holdings early = run_stretch(plan, 0, 5 * COUNT);
    /* The stretches get longer, to show what grows only while the device is open. */
    for (uint32_t done = 5 * COUNT; done < rounds; done *= 2) {
        check_context("the rounds from %u on", done);
        holdings now = run_stretch(plan, done, done < rounds - done ? done : rounds - done);
        CHECK_EQUAL(now.blocks, early.blocks);
        CHECK_EQUAL(now.descriptors, early.descriptors);
        /* Those of cpu come and go, and one that has been joined may still be listed. */
        CHECK(now.threads <= 1 + CPU_WORKERS + 1);
        CHECK_THAT(now.resident_bytes <= early.resident_bytes + RESIDENT_SLACK, "memory grew from %zu to %zu",
                   early.resident_bytes, now.resident_bytes);
    }
}

static void a_million_rounds_on_cpu(void) {
    life_require_cpu();
#ifdef __SANITIZE_ADDRESS__
    const uint32_t rounds = 50000; /* here for the checks of each access, which more rounds only repeat */
#else
    const uint32_t rounds = 1000000;
#endif
    soak((life_plan){"cpu", "cpu", SHARED_COUNT, life_built_ins}, rounds);
}

/* Each round starts a thread and waits for it. */
static void rounds_on_an_asynchronous_device(void) {
    soak((life_plan){"async:0", "async:1", COUNT, life_programs}, 2000);
    CHECK_EQUAL(rig_driver()->objects, 0);
}

const check_case soak_cases[] = {
    CASE(a_million_rounds_on_cpu),
    CASE(rounds_on_an_asynchronous_device),
    {0},
};
