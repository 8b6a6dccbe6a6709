/* Kernels among threads, and what a launch keeps alive or copies. */
#include "user.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define THREADS 16
#define WORDS 200

/* A check that fails on another thread ends the process, so a worker only notes what went wrong. */
typedef struct worker {
    pthread_t thread;
    uint32_t number;
    weft_queue *queue;
    weft_kernel *kernel; /* mix_words, or NULL to use weft_for */
    weft_view totals;
    const weft_view *words;
    const uint32_t *values;
    char fault[1000];
} worker;

static weft_status mix(const worker *self, weft_view in, uint32_t factor, weft_view out) {
    const weft_arg args[] = {weft_in(in), weft_in(*self->words), user_u32(factor), weft_out(out)};
    if (self->kernel)
        return weft_launch(self->queue, self->kernel, user_line(WORDS, 1), args, COUNT_OF(args));
    return weft_for(self->queue, WORDS, "x, y, factor, out", "out[i] = x[i] * factor + y[i];", args,
                    COUNT_OF(args));
}

static void *work(void *argument) {
    worker *self = argument;
    for (uint32_t round = 0; round < suite_scale(3, 60) && !self->fault[0]; round++) {
        uint32_t got[WORDS] = {0}, factor = self->number * 1000 + round;
        weft_status status = mix(self, *self->words, factor, self->totals);
        if (status == WEFT_OK)
            status = mix(self, self->totals, ~factor, weft_host_vector(got, WEFT_U32, WORDS));
        if (status != WEFT_OK)
            snprintf(self->fault, sizeof self->fault, "%s: %s", weft_status_name(status), weft_last_error());
        for (size_t i = 0; i < WORDS && !self->fault[0]; i++) {
            uint32_t want = self->values[i] * (factor + 1) * ~factor + self->values[i];
            if (got[i] != want)
                snprintf(self->fault, sizeof self->fault, "element %zu of round %u is %u, not %u", i, round,
                         got[i], want);
        }
    }
    return NULL;
}

static void run_workers(weft_kernel *kernel, bool share_a_queue) {
    uint32_t *values = suite_random_words(WORDS);
    weft_view words = suite_upload(values, WORDS);
    worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.number = i,
                              .kernel = kernel,
                              .totals = suite_upload(values, WORDS),
                              .words = &words,
                              .values = values};
        if (share_a_queue)
            workers[i].queue = weft_queue_retain(suite.queue);
        else
            CHECK_OK(weft_queue_create(suite.device, &workers[i].queue));
    }
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        CHECK(pthread_join(workers[i].thread, NULL) == 0);
        EXPECT_THAT(!workers[i].fault[0], "on thread %zu, %s", i, workers[i].fault);
        weft_queue_release(workers[i].queue);
        weft_buffer_release(workers[i].totals.buffer);
    }
    weft_buffer_release(words.buffer);
    free(values);
}

static void threads_share_a_kernel_and_a_queue(void) {
    run_workers(user_basic("mix_words"), true);
}

static void threads_with_their_own_queues_share_a_kernel(void) {
    run_workers(user_basic("mix_words"), false);
}

/* No other case has this text, so they race to compile it too. */
static void threads_share_a_body(void) {
    run_workers(NULL, false);
    run_workers(NULL, true);
}

static void release_everything_with_work_in_flight(void) {
    size_t count = suite_scale(100, 50000), launches = suite_scale(3, 40);
    uint32_t *want = suite_random_words(count);
    weft_view cells = suite_upload(want, count), result = suite_upload(want, count);
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_build(suite.device, suite.language, user_basic_source(), NULL, &program));
    CHECK_OK(weft_kernel_get(program, "visit", &kernel));
    CHECK(weft_program_retain(program) == program && weft_kernel_retain(kernel) == kernel);
    weft_program_release(program);
    weft_program_release(program);
    weft_kernel_release(kernel);
    for (size_t i = 0; i < launches; i++)
        CHECK_OK(weft_launch(suite.queue, kernel, user_line(count, 1), ARGS(weft_inout(cells))));
    CHECK_OK(weft_copy(suite.queue, cells, result));
    CHECK_OK(weft_launch(suite.queue, kernel, user_line(count, 1), ARGS(weft_inout(cells))));
    weft_buffer_release(cells.buffer);

    /* This may be given the memory that those launches still use. */
    weft_queue *other;
    weft_buffer *reused;
    CHECK_OK(weft_queue_create(suite.device, &other));
    CHECK_OK(weft_buffer_create(suite.device, count * sizeof *want, &reused));
    CHECK_OK(weft_copy(other, weft_host_vector(want, WEFT_U32, count), weft_vector(reused, WEFT_U32, count)));
    weft_kernel_release(kernel);
    suite_expect(other, weft_vector(reused, WEFT_U32, count), want);
    for (size_t i = 0; i < count; i++)
        want[i] += (uint32_t)(launches * (i + 1));
    suite_expect(suite.queue, result, want);
    weft_queue_release(other);
    weft_buffer_release(reused);
    weft_buffer_release(result.buffer);
    free(want);
}

static void bytes_are_read_at_the_launch(void) {
    enum { LAUNCHES = 8, COUNT = 256 };
    weft_kernel *kernel = user_basic("count_up");
    weft_view terms = user_output(WEFT_U32, (size_t)LAUNCHES * COUNT);
    char unaligned[1 + 3 * sizeof(uint32_t)] = {0};
    weft_arg steps = weft_bytes(unaligned + 1, sizeof unaligned - 1);
    scene_upload("count_up", &terms, 1);
    uint32_t *want = scene_after(&terms);
    for (size_t round = 0; round < LAUNCHES; round++) {
        uint32_t fields[] = {(uint32_t)random_size(9999), (uint32_t)random_size(9999), 10007};
        memcpy(unaligned + 1, fields, sizeof fields);
        CHECK_OK(weft_launch(suite.queue, kernel, user_line(COUNT, 1),
                             ARGS(steps, weft_out(weft_slice(terms, 0, round * COUNT, COUNT)))));
        memset(unaligned, 0xFF, sizeof unaligned);
        for (uint32_t i = 0; i < COUNT; i++)
            *want++ = (fields[0] + i * fields[1]) % fields[2];
    }
    scene_verify(SAME_BITS);
}

const check_case sharing_cases[] = {
    CASE(threads_share_a_kernel_and_a_queue),
    CASE(threads_with_their_own_queues_share_a_kernel),
    CASE(release_everything_with_work_in_flight),
    CASE(bytes_are_read_at_the_launch),
    {0},
};

const check_case expression_sharing_cases[] = {CASE(threads_share_a_body), {0}};
