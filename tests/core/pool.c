/* How much memory the pool takes from the driver, and when it gives that back. */
#include "layout.h"
#include "random.h"
#include "rig.h"

#include <stdlib.h>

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

static void trim_waits_and_frees_only_what_is_idle(void) {
    rig_open();
    weft_buffer_release(rig_counting_pinned(rig.device, COUNT, 0, NULL).buffer);
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    CHECK_OK(weft_device_trim(rig.device));
    CHECK_EQUAL(rig_driver()->bytes, weft_buffer_size(saved.buffer));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The memory is 1 MiB, and an eighth of it lies in the pool with work in flight. */
static void check_trim_and_retry(void) {
    rig_open();
    weft_view doomed = weft_slice(rig_counting(rig.device, MIB / 32, 5), 0, 0, COUNT);
    weft_view saved = rig_release_while_read(doomed);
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

static void a_growing_pool_sheds_only_what_needs_no_wait(void) {
    rig_driver()->memory_bytes = MIB;
    rig_open();
    weft_view settled = rig_vector(rig.device, MIB / 16), busy = rig_counting(rig.device, MIB / 32, 5);
    CHECK_OK(weft_device_trim(rig.device)); /* of what staged that upload */
    weft_view saved = rig_release_while_read(weft_slice(busy, 0, 0, COUNT));
    weft_buffer_release(settled.buffer);
    size_t before = rig_driver()->bytes;
    rig_keep(rig_vector(rig.device, 64));
    CHECK_EQUAL(rig_driver()->bytes, before - MIB / 4 + 256);
    CHECK(rig_driver()->release());
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void a_queue_with_no_room_gets_the_pools(void) {
    rig_open();
    weft_buffer_release(rig_vector(rig.device, COUNT).buffer);
    rig_driver()->fail_in = 1;
    rig_driver()->fail_slot = "queue_create";
    rig_driver()->fail_status = WEFT_OUT_OF_MEMORY;
    rig_queue(rig.device);
    CHECK_EQUAL(rig_driver()->bytes, 0);
    rig_close();
}

static void another_backends_memory_is_not_tied_to_the_queue_that_read_it(void) {
    scenario_plugin("host", 0)->offers[0].flags = WEFT_OFFER_HOST_MEMORY;
    rig_open();
    weft_device *near;
    CHECK_OK(weft_device_open("host", 0, &near));
    weft_view x = rig_counting(near, COUNT, 1), y = rig_keep(rig_vector(rig.device, COUNT));
    CHECK_OK(weft_copy(rig.queue, x, y));
    weft_buffer_release(x.buffer);
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, y, y, y));
    rig_keep(rig_counting(near, COUNT, 9));
    CHECK(rig_driver()->release());
    rig_expect(rig.queue, y, 2, 2);
    weft_device_release(near);
    rig_close();
}

static minimal_control *trimmer;
static size_t frees;

static void count_and_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    frees++;
    free((void *)memory);
}

static weft_status trim_for_copy(const weft_call *call, const weft_copy_task *task) {
    (void)task;
    return trimmer->host->trim(call);
}

static void a_slot_can_empty_the_pool(void) {
    trimmer = scenario_plugin("trimmer", 0);
    trimmer->table.memory_free = count_and_free;
    trimmer->table.copy = trim_for_copy;
    weft_device *device;
    CHECK_OK(weft_device_open("trimmer", 0, &device));
    weft_view x = rig_keep(rig_vector(device, 4)), y = rig_keep(rig_vector(device, 4));
    weft_buffer_release(rig_vector(device, 4).buffer);
    CHECK_EQUAL(frees, 0);
    CHECK_OK(weft_copy(rig_queue(device), x, y));
    CHECK_EQUAL(frees, 1);
    weft_device_release(device);
    rig_close();
}

const check_case pool_cases[] = {
    CASE(a_growing_pool_sheds_only_what_needs_no_wait),
    CASE(a_queue_with_no_room_gets_the_pools),
    CASE(another_backends_memory_is_not_tied_to_the_queue_that_read_it),
    CASE(released_memory_serves_later_buffers),
    CASE(a_buffer_wastes_little),
    CASE(trim_waits_and_frees_only_what_is_idle),
    CASE(a_full_driver_makes_the_pool_trim_and_retry),
    CASE(the_core_keeps_within_the_offered_memory),
    CASE(one_buffer_can_take_all_the_memory),
    CASE(a_slot_can_empty_the_pool),
    {0},
};
