/* What a forked child inherits of the driver and of NVRTC. */
#include <pthread.h>
#include <stdlib.h>

#include "programs.h"

static gpu parent;
static const char *source, *output;
static pthread_barrier_t meeting;

static void use_the_parents_gpu(void) {
    weft_view x = gpu_matrix(parent, 0, WEFT_F32, 4, 4);
    unsigned calls = stand_in.calls;
    int alive = stand_in.alive;
    CHECK_FAILS(weft_add(parent.queue, x, x, x), WEFT_DEVICE_LOST, "forked");
    gpu_close(parent);
    CHECK(stand_in.calls == calls && stand_in.alive == alive);
}

static void a_child_leaves_the_parents_driver_alone(void) {
    parent = gpu_open("cuda");
    check_fork(use_the_parents_gpu, false);
    CHECK_OK(weft_queue_finish(parent.queue));
    gpu_close(parent);
}

static void stay_inside(void) {
    stand_in.while_compiling = NULL;
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
}

static void *compile_on_a_thread(void *unused) {
    CHECK_OK(weft_compile(source, NULL, NULL, "sm_90", output));
    return unused;
}

static void compile_in_vain(void) {
    CHECK_FAILS(weft_compile(source, NULL, NULL, "sm_90", output), WEFT_UNSUPPORTED, "forked while");
}

static void compile_anew(void) {
    CHECK_OK(weft_compile(source, NULL, NULL, "sm_90a", output));
}

static void a_child_does_not_wait_for_a_thread_that_was_in_nvrtc(void) {
    setenv("WEFT_NVRTC", STAND_IN_NVRTC, 1);
    source = scratch_write("plain.cu", "\n");
    output = scratch_path("plain.ptx");
    stand_in.while_compiling = stay_inside;
    pthread_t thread;
    CHECK(pthread_barrier_init(&meeting, NULL, 2) == 0);
    CHECK(pthread_create(&thread, NULL, compile_on_a_thread, NULL) == 0);
    pthread_barrier_wait(&meeting);
    check_fork(compile_in_vain, false);
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);
    check_fork(compile_anew, false);
}

const check_case fork_cases[] = {
    CASE(a_child_leaves_the_parents_driver_alone),
    CASE(a_child_does_not_wait_for_a_thread_that_was_in_nvrtc),
    {0},
};
