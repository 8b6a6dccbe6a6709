/* The memory pool. A queue made after the gate shuts runs as far ahead of the held ones as the core lets
 * it, so a missing fence gives a wrong result every time. */
#include "layout.h"
#include "random.h"
#include "rig.h"

#define COUNT ((size_t)4096)
#define MIB ((size_t)1 << 20)

static void released_memory_serves_later_buffers(void) {
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, COUNT, 0));
    size_t settled = 0;
    for (size_t round = 0; round < 50; round++) {
        weft_view y = rig_vector(rig.device, COUNT - round),
                  pinned = rig_counting_pinned(rig.device, COUNT, 0, NULL);
        CHECK_OK(weft_copy(rig.queue, layout_reverse(x, 0), pinned));
        CHECK_OK(weft_reduce(rig.queue, WEFT_SUM, pinned, weft_index(y, 0, 0)));
        weft_buffer_release(y.buffer);
        weft_buffer_release(pinned.buffer);
        if (round == 0)
            settled = rig_driver()->allocations;
    }
    CHECK_EQUAL(rig_driver()->allocations, settled);
    rig_close();
}

static void a_buffer_wastes_little(void) {
    rig_open();
    weft_buffer_release(rig_vector(rig.device, 4 * MIB).buffer);
    size_t idle = rig_driver()->bytes;
    for (size_t round = 0; round < 20; round++) {
        size_t count = random_size(MIB), before = rig_driver()->bytes;
        rig_keep(rig_vector(rig.device, count));
        size_t taken = rig_driver()->bytes - before;
        CHECK_THAT(taken >= 4 * count && taken <= 5 * count + 256, "%zu bytes took %zu", 4 * count, taken);
    }
    size_t held = rig_driver()->bytes;
    CHECK_OK(weft_device_trim(rig.device));
    CHECK_EQUAL(held - rig_driver()->bytes, idle);
    rig_close();
}

/* Leaves `queue` with a copy yet to make from memory that is now in the pool. Gives the copy's target. */
static weft_view release_while_read(weft_queue *queue, weft_view doomed) {
    weft_view saved = rig_keep(rig_counting(rig.device, COUNT, 0));
    rig_driver()->hold();
    CHECK_OK(weft_copy(queue, doomed, saved));
    weft_buffer_release(doomed.buffer);
    return saved;
}

static weft_view take_from_pool(void) {
    size_t allocations = rig_driver()->allocations;
    weft_view view = rig_vector(rig.device, COUNT);
    CHECK_EQUAL(rig_driver()->allocations, allocations);
    return view;
}

static void overwrite(weft_queue *queue, weft_view view) {
    const uint32_t nine = 9;
    CHECK_OK(weft_fill(queue, weft_host_scalar(&nine, WEFT_U32), view));
    rig_expect(queue, view, 9, 0);
}

static void reuse_on_the_same_queue_needs_no_fence(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    size_t calls = rig_driver()->calls;
    weft_view reused = rig_keep(take_from_pool());
    CHECK_OK(weft_add(rig.queue, saved, saved, reused));
    CHECK_EQUAL(rig_driver()->calls, calls + 1);
    rig_expect(rig.queue, reused, 10, 2);
    rig_close();
}

static void reuse_on_another_queue_waits(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    overwrite(rig_queue(rig.device), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void reuse_from_another_device_waits(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    overwrite(rig_queue(rig.other), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void an_unused_life_does_not_clear_the_debt(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    weft_buffer_release(take_from_pool().buffer);
    overwrite(rig_queue(rig.device), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void reuse_waits_for_every_queue_that_used_the_memory(void) {
    rig_open();
    weft_view shared = rig_counting(rig.device, COUNT, 5), other = rig_keep(rig_vector(rig.device, COUNT));
    weft_buffer_retain(shared.buffer);
    weft_view saved = release_while_read(rig.queue, shared);
    weft_queue *second = rig_queue(rig.device);
    CHECK_OK(weft_copy(second, shared, other));
    weft_buffer_release(shared.buffer);
    overwrite(second, rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The first queue's use of the new buffer is safe as it is, but says nothing about the second's. */
static void each_queue_of_the_next_life_waits(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    weft_view reused = rig_keep(take_from_pool()), front = weft_slice(reused, 0, 0, 10);
    CHECK_OK(weft_add(rig.queue, front, front, front));
    overwrite(rig_queue(rig.device), weft_slice(reused, 0, 10, COUNT - 10));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The held reduce will scribble on its scratch memory. */
static void scratch_memory_is_fenced_too(void) {
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, COUNT, 1)), sum = rig_keep(rig_vector(rig.device, COUNT));
    rig_driver()->hold();
    CHECK_OK(weft_reduce(rig.queue, WEFT_SUM, x, weft_index(sum, 0, 0)));
    size_t allocations = rig_driver()->allocations;
    weft_view reused = rig_keep(rig_counting(rig.device, 75, 3));
    CHECK_EQUAL(rig_driver()->allocations, allocations);
    rig_expect(rig.queue, reused, 3, 1);
    rig_close();
}

static void pinned_memory_is_reused_only_when_idle(void) {
    rig_open();
    weft_view saved = release_while_read(rig.queue, rig_counting_pinned(rig.device, COUNT, 5, NULL));
    rig_keep(rig_counting_pinned(rig.device, COUNT, 9000, NULL));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void trim_waits_and_frees_only_what_is_idle(void) {
    rig_open();
    weft_buffer_release(rig_counting_pinned(rig.device, COUNT, 0, NULL).buffer);
    weft_view saved = release_while_read(rig.queue, rig_counting(rig.device, COUNT, 5));
    CHECK_OK(weft_device_trim(rig.device));
    CHECK_EQUAL(rig_driver()->bytes, weft_buffer_size(saved.buffer));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The memory is 1 MiB, and an eighth of it lies in the pool with work in flight. */
static void check_trim_and_retry(void) {
    rig_open();
    weft_view doomed = weft_slice(rig_counting(rig.device, MIB / 32, 5), 0, 0, COUNT);
    weft_view saved = release_while_read(rig.queue, doomed);
    weft_view most = rig_vector(rig.device, MIB / 4 * 7 / 8);

    weft_buffer *more = most.buffer;
    CHECK_FAILS(weft_buffer_create(rig.device, MIB / 4, &more), WEFT_OUT_OF_MEMORY, "262144", "async:0");
    CHECK(!more);
    CHECK_FAILS(weft_copy(rig.queue, layout_reverse(most, 0), most), WEFT_OUT_OF_MEMORY, "copy");

    weft_buffer_release(most.buffer);
    rig_keep(rig_vector(rig.device, MIB / 16));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void a_full_driver_makes_the_pool_trim_and_retry(void) {
    rig_driver()->free_bytes = MIB;
    check_trim_and_retry();
}

static void the_core_keeps_within_the_offered_memory(void) {
    rig_driver()->memory_bytes = MIB;
    check_trim_and_retry();
}

static void one_buffer_can_take_all_the_memory(void) {
    size_t bytes = rig_driver()->memory_bytes = MIB + 12;
    rig_open();
    weft_buffer *buffer;
    weft_buffer_release(rig_vector(rig.device, COUNT).buffer);
    CHECK_OK(weft_buffer_create(rig.device, bytes, &buffer));
    weft_buffer_release(buffer);
    CHECK_FAILS(weft_buffer_create(rig.device, bytes + 1, &buffer), WEFT_OUT_OF_MEMORY, "1048589", "1048588");
    rig_close();
}

const check_case pool_cases[] = {
    CASE(released_memory_serves_later_buffers),
    CASE(a_buffer_wastes_little),
    CASE(reuse_on_the_same_queue_needs_no_fence),
    CASE(reuse_on_another_queue_waits),
    CASE(reuse_from_another_device_waits),
    CASE(an_unused_life_does_not_clear_the_debt),
    CASE(reuse_waits_for_every_queue_that_used_the_memory),
    CASE(each_queue_of_the_next_life_waits),
    CASE(scratch_memory_is_fenced_too),
    CASE(pinned_memory_is_reused_only_when_idle),
    CASE(trim_waits_and_frees_only_what_is_idle),
    CASE(a_full_driver_makes_the_pool_trim_and_retry),
    CASE(the_core_keeps_within_the_offered_memory),
    CASE(one_buffer_can_take_all_the_memory),
    {0},
};
