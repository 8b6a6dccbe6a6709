/* Native handles. With no other library at hand, Weft wraps the handles that it gave out. */
#include "job.h"

static void count_call(void *calls) {
    ++*(int *)calls;
}

static weft_view wrap_again(weft_view view, int *calls) {
    uintptr_t native = weft_buffer_native(view.buffer);
    CHECK_THAT(native, "a buffer has no native handle: %s", weft_last_error());
    CHECK_OK(weft_buffer_wrap(suite.device, native, weft_buffer_size(view.buffer), count_call, calls,
                              &view.buffer));
    return view;
}

static void need_handles(void) {
    if (!weft_device_native(suite.device))
        check_skip("%s has no native handles", suite.info->selector);
}

static void wrapped_memory_is_the_same_memory(void) {
    need_handles();
    static int calls;
    calls = 0;
    job work = job_create(job_long()), wrapped = work;
    wrapped.in = wrap_again(work.in, &calls);
    wrapped.out = wrap_again(work.out, &calls);
    job_submit(&wrapped, suite.queue);
    CHECK_EQUAL(calls, 0);
    weft_buffer_release(wrapped.in.buffer);
    weft_buffer_release(wrapped.out.buffer);
    CHECK_OK(weft_queue_finish(suite.queue));
    CHECK_EQUAL(calls, 2);
    suite_expect(suite.queue, work.out, work.want);
    job_destroy(&work);
}

/* To the first queue, the second is another library. No event orders them. */
static void a_wrapped_queue_is_the_same_queue(void) {
    need_handles();
    job work = job_create(job_long());
    weft_queue *first, *second;
    CHECK_OK(weft_queue_create(suite.device, &first));
    CHECK_OK(weft_queue_wrap(suite.device, weft_queue_native(first), &second));
    CHECK(weft_queue_native(second) == weft_queue_native(first));
    job_submit(&work, second);
    suite_expect(first, work.out, work.want);

    /* Its owner may go on using it. */
    weft_queue_release(second);
    job_submit(&work, first);
    suite_expect(first, work.out, work.want);
    weft_queue_release(first);
    job_destroy(&work);
}

const check_case interop_cases[] = {
    CASE(wrapped_memory_is_the_same_memory),
    CASE(a_wrapped_queue_is_the_same_queue),
    {0},
};
