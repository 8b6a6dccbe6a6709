/* What long host arrays cost in memory and threads, and what happens when those cannot be had. */
#include "allocations.h"
#include "layout.h"
#include "rig.h"
#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define SHARED_CHUNK (256 * KIB) /* the least that threads share */

static size_t chunk; /* in elements of u32 */

static void set_chunk(size_t bytes) {
    rig_driver()->memory_bytes = 64 * bytes;
    chunk = bytes / sizeof(uint32_t);
}

static weft_view counting(size_t count) {
    uint32_t *values = check_calloc(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = i;
    return weft_host_vector(values, WEFT_U32, count);
}

/* Doubles 0, 1, 2 and so on, scans them to one place further on, and adds those sums up. */
static weft_status compute(weft_queue *queue, size_t count) {
    weft_view x = counting(count + 1), head = weft_slice(x, 0, 0, count), tail = weft_slice(x, 0, 1, count);
    uint32_t total = 0, want = 0;
    weft_status status = weft_add(queue, head, head, head);
    if (status == WEFT_OK)
        status = weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, head, tail);
    if (status == WEFT_OK)
        status = weft_reduce(queue, WEFT_SUM, tail, weft_host_scalar(&total, WEFT_U32));
    for (uint32_t i = 0; i < count && status == WEFT_OK; want += i * (i + 1), i++)
        CHECK_EQUAL(((uint32_t *)x.host)[i + 1], i * (i + 1));
    CHECK(status != WEFT_OK || total == want);
    free(x.host);
    return status;
}

static void round_trip(weft_queue *queue, weft_view buffer) {
    weft_view x = counting(buffer.shape[0]);
    CHECK_OK(weft_copy(queue, layout_reverse(x, 0), buffer));
    free(x.host);
    rig_expect(queue, buffer, (uint32_t)buffer.shape[0] - 1, -1);
}

static void arrays_larger_than_the_memory_take_a_fixed_part_of_it(void) {
    set_chunk(4 * KIB);
    rig_open();
    async_control *driver = rig_driver();
    for (size_t chunks = 100; chunks <= 1000; chunks *= 10) {
        CHECK_OK(compute(rig.queue, chunks * chunk + 7));
        CHECK(driver->device_bytes_taken <= 8 * (4 * KIB));
        CHECK_EQUAL(driver->pinned_bytes_taken, 8 * (4 * KIB));
    }
    CHECK_OK(weft_device_trim(rig.device));
    CHECK_EQUAL(driver->bytes, 0);
    rig_close();
}

static void one_chunk_in_all_needs_no_ring_and_no_thread(void) {
    set_chunk(SHARED_CHUNK);
    rig_open();
    size_t before = threads.requests;
    round_trip(rig.queue, rig_keep(rig_vector(rig.device, chunk)));
    CHECK_OK(compute(rig.queue, chunk / 3));
    CHECK_EQUAL(rig_driver()->pinned_bytes_taken, 0);
    CHECK_EQUAL(threads.requests, before);
    rig_close();
}

static void views_that_pass_a_chunk_together_take_the_ring(void) {
    set_chunk(KIB);
    rig_open();
    CHECK_OK(compute(rig.queue, chunk / 3 + 1));
    CHECK_EQUAL(rig_driver()->pinned_bytes_taken, 3 * KIB);
    CHECK_OK(compute(rig.queue, chunk));

    /* The output is plain memory that an upload has yet to read. */
    uint32_t *host;
    weft_view pinned = rig_keep(rig_counting_pinned(rig.device, chunk, 0, &host)), other = counting(chunk);
    weft_view plain = weft_host_vector(host, WEFT_U32, chunk);
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, other, pinned, layout_reverse(plain, 0)));
    for (uint32_t i = 0; i < chunk; i++)
        CHECK_EQUAL(host[chunk - 1 - i], 2 * i);
    free(other.host);
    rig_close();
}

static void less_pinned_memory_will_do(void) {
    set_chunk(KIB);
    rig_open();
    for (size_t slots = 0; slots < 4; slots++) {
        rig_driver()->pinned_bytes = slots * KIB + 1;
        CHECK_OK(compute(rig.queue, 20 * chunk));
        round_trip(rig.queue, rig_keep(rig_vector(rig.device, 5 * chunk)));
        CHECK_EQUAL(rig_driver()->pinned_bytes_taken > 0, slots > 0);
        CHECK_TEXT(weft_last_error(), "");
        CHECK_OK(weft_device_trim(rig.device));
        rig_driver()->pinned_bytes_taken = 0;
    }
    rig_close();
}

static void overlapping_pinned_views_need_no_more_pinned_memory(void) {
    set_chunk(KIB);
    rig_open();
    uint32_t count = 5 * (uint32_t)chunk;
    weft_view x = rig_keep(rig_counting_pinned(rig.device, count, 0, NULL));
    rig_driver()->pinned_bytes = rig_driver()->pinned_bytes_taken;
    CHECK_OK(weft_copy(rig.queue, layout_reverse(x, 0), x));
    rig_expect(rig.queue, x, count - 1, -1);
    CHECK_OK(weft_add(rig.queue, x, x, layout_reverse(x, 0)));
    rig_expect(rig.queue, x, 0, 2);
    rig_close();
}

static void what_only_adds_speed_is_not_worth_emptying_the_pool(void) {
    set_chunk(KIB);
    rig_open();
    async_control *driver = rig_driver();
    static const char *const slots[] = {"pinned_alloc", "queue_create"};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        CHECK_OK(weft_device_trim(rig.device));
        weft_view saved = rig_release_while_read(rig_counting(rig.device, chunk / 2, 5));
        weft_queue *second = rig_queue(rig.device);
        weft_view x = counting(3 * chunk);
        driver->fail_slot = slots[i];
        driver->fail_status = WEFT_OUT_OF_MEMORY;
        driver->fail_in = 1;
        CHECK_OK(weft_add(second, x, x, x));
        CHECK_EQUAL(driver->fail_in, 0);
        CHECK_THAT(driver->release(), "one queue waited for another when %s failed", slots[i]);
        rig_expect(second, x, 0, 2);
        rig_expect(rig.queue, saved, 5, 1);
        free(x.host);
    }
    rig_close();
}

static void a_fault_met_while_waiting_for_a_slot_is_reported(void) {
    set_chunk(KIB);
    rig_open();
    weft_view x = counting(3 * chunk), y = rig_keep(rig_vector(rig.device, 3 * chunk));
    rig_release_while_read(rig_counting_pinned(rig.device, chunk, 0, NULL));
    weft_queue *second = rig_queue(rig.device);
    rig_driver()->fail_slot = "queue_finish";
    rig_driver()->fail_status = WEFT_DRIVER_ERROR;
    rig_driver()->fail_in = 2; /* after the copy's own queue */
    CHECK_FAILS(weft_copy(second, x, y), WEFT_DRIVER_ERROR, "planted fault");
    round_trip(second, y);
    free(x.host);
    rig_close();
}

static void helpers_block_signals_and_are_optional(void) {
    set_chunk(SHARED_CHUNK);
    rig_open();
    weft_view buffer = rig_keep(rig_vector(rig.device, 3 * chunk));
    size_t before = threads.requests, open = threads.open_to_signals;
    round_trip(rig.queue, buffer);
    if (threads.requests == before)
        check_skip("the process has one core");
    sigset_t own;
    pthread_sigmask(SIG_BLOCK, NULL, &own);
    CHECK(threads.open_to_signals == open && !sigismember(&own, SIGINT));

    /* A thread that was refused must not count against the next transfer. */
    threads.are_refused = true;
    for (size_t round = 0; round < 4; round++) {
        before = threads.requests;
        round_trip(rig.queue, buffer);
        CHECK_EQUAL(threads.requests - before, 2);
    }
    rig_close();
}

static void one_core_gets_no_helper(void) {
    set_chunk(SHARED_CHUNK);
    rig_open();
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    size_t before = threads.requests;
    round_trip(rig.queue, rig_keep(rig_vector(rig.device, 3 * chunk)));
    CHECK_EQUAL(threads.requests, before);
    rig_close();
}

static void transfer_with_helpers(void) {
    set_chunk(SHARED_CHUNK);
    rig_open();
    size_t before = threads.requests;
    round_trip(rig.queue, rig_keep(rig_vector(rig.device, 3 * chunk)));
    CHECK(threads.requests > before);
    rig_close();
}

static void fork_and_transfer(void) {
    check_fork(transfer_with_helpers, false);
}

static void a_child_forked_during_a_copy_has_every_core(void) {
    weft_device *device;
    weft_queue *queue;
    CHECK_OK(weft_backend_load(PLUGIN_FOLDER "/dense.so"));
    CHECK_OK(weft_device_open("dense", 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    size_t count = KIB * KIB + 1;
    weft_view from = counting(count), to = counting(count);
    threads.interrupt = fork_and_transfer;
    CHECK_OK(weft_copy(queue, layout_reverse(from, 0), to));
    for (uint32_t i = 0; i < count; i++)
        CHECK_EQUAL(((uint32_t *)to.host)[i], count - 1 - i);
    free(from.host);
    free(to.host);
    weft_queue_release(queue);
    weft_device_release(device);
    if (threads.interrupt)
        check_skip("the process has one core");
}

static void *work_on(void *queue) {
    weft_view buffer = rig_vector(rig.device, 3 * chunk);
    round_trip(queue, buffer);
    weft_buffer_release(buffer.buffer);
    CHECK_OK(compute(queue, 3 * chunk + 1));
    return NULL;
}

static void threads_and_queues_transfer_at_once(void) {
    set_chunk(SHARED_CHUNK);
    rig_open();
    weft_queue *queues[] = {rig.queue, rig.queue, rig_queue(rig.device), rig_queue(rig.other)};
    pthread_t callers[COUNT_OF(queues)];
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        CHECK(pthread_create(&callers[i], NULL, work_on, queues[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        CHECK(pthread_join(callers[i], NULL) == 0);
    rig_close();
}

static void used_slots_do_not_tie_one_queue_to_another(void) {
    set_chunk(KIB);
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, 9 * chunk, 0)),
              y = rig_keep(rig_vector(rig.device, 9 * chunk));
    weft_view values = counting(9 * chunk);
    CHECK_OK(weft_copy(rig.queue, values, x));
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, x, x));
    CHECK_OK(weft_copy(rig_queue(rig.device), values, y));
    CHECK_THAT(rig_driver()->release(), "one queue waited for another");
    rig_expect(rig.queue, y, 0, 1);
    free(values.host);
    rig_close();
}

static void long_pinned_views_keep_their_place_in_the_queue(void) {
    set_chunk(KIB);
    rig_open();
    uint32_t *host, count = 40 * (uint32_t)chunk;
    weft_view x = rig_keep(rig_counting_pinned(rig.device, count, 0, &host));
    weft_view y = rig_keep(rig_counting_pinned(rig.device, count, 0, NULL));
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, layout_reverse(x, 0), x));
    CHECK_OK(weft_scan(rig.queue, WEFT_SUM, WEFT_EXCLUSIVE, x, y));
    CHECK_OK(weft_copy(rig.queue, layout_reverse(y, 0), x));
    CHECK_OK(weft_reduce(rig.queue, WEFT_MAX, y, weft_index(y, 0, 0)));
    CHECK_THAT(rig_driver()->release(), "a call waited for the queue");
    rig_expect(rig.queue, weft_host_vector(host, WEFT_U32, count), (count - 1) * (count - 1),
               1 - (int32_t)count);

    /* By its address, the same memory waits for the work that writes it. */
    weft_view z = rig_keep(rig_vector(rig.device, count));
    rig_driver()->hold();
    CHECK_OK(weft_fill(rig.queue, weft_index(y, 0, 0), x));
    CHECK_OK(weft_copy(rig.queue, weft_host_vector(host, WEFT_U32, count), z));
    rig_expect(rig.queue, z, (count - 1) * (count - 1), 0);
    rig_close();
}

static void a_pinned_output_is_free_once_its_queue_has_finished(void) {
    set_chunk(KIB);
    rig_open();
    size_t count = 5 * chunk;
    weft_view x = rig_keep(rig_counting_pinned(rig.device, count, 0, NULL));
    weft_view y = rig_counting_pinned(rig.device, count, 0, NULL);
    CHECK_OK(weft_add(rig.queue, x, x, y));
    CHECK_OK(weft_queue_finish(rig.queue));
    weft_buffer_release(y.buffer);
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, x, x));
    y = rig_counting_pinned(rig.device, count, 0, NULL);
    CHECK_THAT(rig_driver()->release(), "a new buffer waited for work that never named its memory");

    /* And no sooner. */
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, x, y));
    weft_buffer_release(y.buffer);
    y = rig_keep(rig_counting_pinned(rig.device, count, 7, NULL));
    rig_expect(rig.queue, y, 7, 1);
    rig_close();
}

/* ---- One step after another fails */

/* Gives whether the planted fault was met. */
static bool run_with_fault(void) {
    async_control *driver = rig_driver();
    size_t planted = driver->fail_in;
    driver->fail_in = 0;
    rig_open();
    driver->fail_in = planted;
    weft_status status = compute(rig.queue, 2 * chunk + 1);
    bool met = driver->fail_in == 0;
    driver->fail_in = 0;
    if (status != WEFT_OK)
        CHECK_FAILS(status, driver->fail_status, status == WEFT_DEVICE_LOST ? "" : "planted fault");
    if (driver->fail_status != WEFT_DEVICE_LOST)
        CHECK_OK(compute(rig.queue, 2 * chunk + 1));
    rig_close();
    return met;
}

static void any_driver_call_may_fail(void) {
    set_chunk(KIB);
    rig_driver()->fail_status = WEFT_DRIVER_ERROR;
    size_t call = 0;
    do {
        rig_driver()->fail_in = ++call;
        check_context("long calls whose driver call %zu fails", call);
    } while (run_with_fault());
    CHECK(call > 50);
}

static void lose_the_device(void) {
    if (!run_with_fault())
        CHECK(mkdir("done", S_IRWXU) == 0);
}

static void the_device_may_be_lost_at_any_call(void) {
    set_chunk(KIB);
    rig_driver()->fail_status = WEFT_DEVICE_LOST;
    for (size_t call = 1; access("done", F_OK) != 0; call++) {
        rig_driver()->fail_in = call;
        check_context("long calls whose device is lost at driver call %zu", call);
        check_fork(lose_the_device, true);
    }
}

static void an_overlap_with_no_room_on_the_host_writes_nothing(void) {
    set_chunk(KIB);
    rig_open();
    weft_view x = counting(3 * chunk);
    allocations_refuse(1, false);
    CHECK_FAILS(weft_copy(rig.queue, layout_reverse(x, 0), x), WEFT_OUT_OF_MEMORY, "3072 bytes of host");
    rig_expect(rig.queue, x, 0, 1);
    CHECK_OK(weft_copy(rig.queue, layout_reverse(x, 0), x));
    rig_expect(rig.queue, x, 3 * (uint32_t)chunk - 1, -1);
    free(x.host);
    rig_close();
}

const check_case staging_cases[] = {
    CASE(arrays_larger_than_the_memory_take_a_fixed_part_of_it),
    CASE(one_chunk_in_all_needs_no_ring_and_no_thread),
    CASE(views_that_pass_a_chunk_together_take_the_ring),
    CASE(less_pinned_memory_will_do),
    CASE(overlapping_pinned_views_need_no_more_pinned_memory),
    CASE(what_only_adds_speed_is_not_worth_emptying_the_pool),
    CASE(a_fault_met_while_waiting_for_a_slot_is_reported),
    CASE(helpers_block_signals_and_are_optional),
    CASE(one_core_gets_no_helper),
    CASE(a_child_forked_during_a_copy_has_every_core),
    CASE(threads_and_queues_transfer_at_once),
    CASE(used_slots_do_not_tie_one_queue_to_another),
    CASE(long_pinned_views_keep_their_place_in_the_queue),
    CASE(a_pinned_output_is_free_once_its_queue_has_finished),
    CASE(any_driver_call_may_fail),
    CASE(the_device_may_be_lost_at_any_call),
    CASE(an_overlap_with_no_room_on_the_host_writes_nothing),
    {0},
};
