/* Pooled memory that another library works on. A queue made after the gate shuts runs as far ahead of the
 * held ones as the core lets it, so a missing fence gives a wrong result every time. */
#include "cases.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static weft_view take_from_pool(void) {
    size_t allocations = rig_driver()->allocations;
    weft_view view = rig_vector(rig.device, COUNT);
    CHECK_EQUAL(rig_driver()->allocations, allocations);
    return view;
}

static void double_up(weft_queue *queue, weft_view from, weft_view to) {
    CHECK_OK(weft_add(queue, from, from, to));
}

static void its_release_waits_its_turn(void) {
    native_open();
    weft_view lent = rig_counting(rig.device, COUNT, 5), saved = rig_keep(rig_counting(rig.device, COUNT, 0));
    weft_view other = rig_keep(rig_counting(rig.device, COUNT, 100)), foreign = native_alias(lent, NULL);
    rig_driver()->hold();
    CHECK_OK(weft_copy(rig.queue, foreign, saved));
    weft_buffer_release(foreign.buffer);
    weft_buffer_release(lent.buffer);
    weft_queue *eager = rig_queue(rig.device);
    weft_view reused = rig_keep(take_from_pool());
    double_up(eager, other, reused);
    rig_expect(eager, reused, 200, 2);
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void a_trim_waits_for_the_other_library(void) {
    native_open();
    weft_view lent = rig_counting(rig.device, COUNT, 5), foreign = native_alias(lent, NULL);
    weft_view saved = rig_release_while_read(foreign);
    weft_buffer_release(lent.buffer);
    CHECK_OK(weft_device_trim(rig.device));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void write_over_earlier_life(bool queue_comes_first) {
    native_open();
    weft_view other = rig_keep(rig_counting(rig.device, COUNT, 100));
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    weft_queue *eager = queue_comes_first ? rig_queue(rig.device) : NULL;
    weft_view foreign = native_alias(rig_keep(take_from_pool()), NULL);
    eager = eager ? eager : rig_queue(rig.device);
    double_up(eager, other, foreign);
    rig_expect(eager, foreign, 200, 2);
    rig_expect(rig.queue, saved, 5, 1);
    weft_buffer_release(foreign.buffer);
    rig_close();
}

static void every_queue_follows_its_earlier_life(void) {
    write_over_earlier_life(true);
}

static void so_does_a_later_queue(void) {
    write_over_earlier_life(false);
}

static void lending_never_waits_on_the_host(void) {
    native_open();
    rig_queue(rig.device);
    weft_view numbers = rig_keep(rig_counting(rig.device, COUNT, 5));
    rig_driver()->hold();
    for (int round = 0; round < 4; round++) {
        weft_view lent = rig_vector(rig.device, COUNT);
        CHECK(weft_buffer_native(lent.buffer) != 0);
        double_up(rig.queue, numbers, lent);
        CHECK_OK(weft_copy(rig.queue, lent, numbers));
        weft_buffer_release(lent.buffer);
    }
    CHECK(rig_driver()->release());
    rig_expect(rig.queue, numbers, 80, 16);
    rig_close();
}

static void nor_does_a_trace(void) {
    char path[] = P_tmpdir "/weft-trace-XXXXXX";
    CHECK(close(mkstemp(path)) == 0 && setenv("WEFT_TRACE", path, 1) == 0);
    lending_never_waits_on_the_host();
    struct stat facts;
    CHECK(stat(path, &facts) == 0 && unlink(path) == 0 && facts.st_size > 1000);
}

static void a_finish_settles_it(void) {
    native_open();
    weft_view numbers = rig_keep(rig_counting(rig.device, COUNT, 5));
    weft_view pinned = rig_counting_pinned(rig.device, COUNT, 5, NULL);
    CHECK(weft_buffer_native(pinned.buffer) != 0);
    weft_buffer_release(pinned.buffer);
    CHECK_OK(weft_queue_finish(rig.queue));
    rig_driver()->hold();
    double_up(rig.queue, numbers, numbers);
    rig_keep(rig_counting_pinned(rig.device, COUNT, 5, NULL));
    CHECK(rig_driver()->release());
    rig_close();
}

static atomic_bool stops;

static void *lend_again_and_again(void *unused) {
    while (!stops) {
        weft_view lent = rig_vector(rig.device, 1);
        CHECK(weft_buffer_native(lent.buffer) != 0);
        weft_buffer_release(lent.buffer);
    }
    return unused;
}

/* Lending visits every queue of the device, those of other threads too. */
static void another_threads_last_release_of_a_queue_still_waits(void) {
    native_open();
    uint32_t *host;
    weft_view pinned = rig_keep(rig_counting_pinned(rig.device, COUNT, 0, &host));
    weft_view numbers = rig_keep(rig_counting(rig.device, COUNT, 5));
    pthread_t lender;
    CHECK(pthread_create(&lender, NULL, lend_again_and_again, NULL) == 0);
    for (int round = 0; round < 100; round++) {
        weft_queue *own;
        host[0] = 0;
        CHECK_OK(weft_queue_create(rig.device, &own));
        CHECK_OK(weft_copy(own, numbers, pinned));
        weft_queue_release(own);
        CHECK_EQUAL(host[0], 5);
    }
    stops = true;
    pthread_join(lender, NULL);
    rig_close();
}

static void pinned_memory_gives_its_address(void) {
    native_open();
    uint32_t *host;
    weft_view pinned = rig_keep(rig_counting_pinned(rig.device, COUNT, 5, &host));
    CHECK(weft_buffer_native(pinned.buffer) == (uintptr_t)host);
    rig_close();
}

const check_case lent_cases[] = {
    CASE(its_release_waits_its_turn),
    CASE(a_trim_waits_for_the_other_library),
    CASE(every_queue_follows_its_earlier_life),
    CASE(so_does_a_later_queue),
    CASE(lending_never_waits_on_the_host),
    CASE(nor_does_a_trace),
    CASE(a_finish_settles_it),
    CASE(another_threads_last_release_of_a_queue_still_waits),
    CASE(pinned_memory_gives_its_address),
    {0},
};
