/* A driver that fails, and the care that its contexts need. */
#include "programs.h"

static void check_round_trip(gpu self) {
    int32_t sent[3] = {7, 8, 9}, back[3] = {0};
    weft_view middle = weft_vector(self.buffer, WEFT_I32, 3);
    CHECK_OK(weft_copy(self.queue, weft_host_vector(sent, WEFT_I32, 3), middle));
    CHECK_OK(weft_copy(self.queue, middle, weft_host_vector(back, WEFT_I32, 3)));
    CHECK(back[0] == 7 && back[1] == 8 && back[2] == 9);
}

static void newer_ptx_names_both_versions_and_the_device_stays_usable(void) {
    stand_in.version = 11080;
    stand_in.failing = "cuModuleLoadData";
    stand_in.failure = RESULT_PTX_TOO_NEW;
    gpu self = gpu_open("cuda");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 4, 4);
    CHECK_FAILS(weft_add(self.queue, x, x, x), WEFT_UNSUPPORTED, "PTX 8.0", "CUDA 11.8", "525");
    check_round_trip(self);
    gpu_close(self);
}

static void a_fault_loses_that_gpu_for_good_and_no_other(void) {
    stand_in.device_count = 2;
    stand_in.gpus[1] = stand_in.gpus[0];
    gpu self = gpu_open("cuda:0"), other = gpu_open("cuda:1");
    stand_in.sticky = RESULT_ILLEGAL_ADDRESS;
    CHECK_FAILS(weft_queue_finish(self.queue), WEFT_DEVICE_LOST, "700", "restart");
    gpu_close(self);
    stand_in.sticky = RESULT_OK;
    CHECK_FAILS(weft_device_open("cuda:0", 0, &self.device), WEFT_DEVICE_LOST, "cuda:0");
    check_round_trip(other);
    gpu_close(other);
}

static void full_memory_is_an_error_and_no_loss(void) {
    gpu self = gpu_open("cuda");
    stand_in.failing = "cuMemAlloc_v2";
    stand_in.failure = RESULT_OUT_OF_MEMORY;
    weft_buffer *buffer;
    CHECK_FAILS(weft_buffer_create(self.device, 12345, &buffer), WEFT_OUT_OF_MEMORY, "12345", "cuda:0");
    check_round_trip(self);
    gpu_close(self);
}

static void an_unfinished_event_is_no_failure(void) {
    gpu self = gpu_open("cuda");
    weft_event *event;
    bool done = true;
    double seconds = 0;
    CHECK_OK(weft_event_record(self.queue, &event));
    stand_in.failing = "cuEventQuery";
    stand_in.failure = RESULT_NOT_READY;
    CHECK_OK(weft_event_poll(event, &done));
    CHECK(!done);
    CHECK_OK(weft_event_elapsed(event, event, &seconds));
    CHECK(seconds == 0.25);
    weft_event_release(event);
    gpu_close(self);
}

static void finish_with_that_error(void) {
    gpu self = gpu_open("cuda");
    stand_in.failing = "cuStreamSynchronize";
    CHECK_FAILS(weft_queue_finish(self.queue), WEFT_DEVICE_LOST, "restart");
}

/* The errors after which the Driver API reference says that the process must end. */
static void each_fatal_error_loses_the_gpu(void) {
    static const cu_result fatal[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        stand_in.failure = fatal[i];
        check_fork(finish_with_that_error, false);
    }
}

static weft_status use_the_driver_widely(gpu self) {
    weft_view line = gpu_matrix(self, 0, WEFT_F32, 1, 1 << 22), square = gpu_matrix(self, 1, WEFT_F32, 9, 9);
    weft_program *program = NULL;
    weft_event *event = NULL;
    weft_queue *queue = NULL;
    weft_status status = weft_add(self.queue, line, line, line);
    status = status ? status : weft_scan(self.queue, WEFT_SUM, WEFT_INCLUSIVE, line, line);
    status = status ? status : weft_fill(self.queue, weft_index(weft_index(line, 0, 0), 0, 0), square);
    status = status ? status : weft_program_build(self.device, WEFT_PTX, PTX_START, NULL, &program);
    status = status ? status : weft_event_record(self.queue, &event);
    status = status ? status : weft_queue_create(self.device, &queue);
    weft_queue_release(queue);
    weft_event_release(event);
    weft_program_release(program);
    return status;
}

/* With its modules not yet loaded. A launch may need memory too, and driver 580 does not always say so. */
static void idle_buffers_make_room_for_the_driver(void) {
    static const char *const hungry[] = {
        "cuModuleLoadData",          "cuModuleGetFunction", "cuLaunchKernel", "cuLaunchKernelEx",
        "cuLaunchCooperativeKernel", "cuModuleLoadDataEx",  "cuEventCreate",  "cuStreamCreate"};
    for (size_t i = 0; i < COUNT_OF(hungry); i++) {
        gpu self = gpu_open("cuda");
        weft_buffer *idle;
        stand_in.failing = hungry[i];
        stand_in.failure = strcmp(hungry[i], "cuLaunchKernel") == 0 ? RESULT_UNKNOWN : RESULT_OUT_OF_MEMORY;
        stand_in.failing_from_bytes = stand_in.held_bytes + ((size_t)1 << 30);
        check_context("%s needs memory", hungry[i]);
        CHECK_OK(weft_buffer_create(self.device, (size_t)1 << 30, &idle));
        CHECK_FAILS(use_the_driver_widely(self), WEFT_OUT_OF_MEMORY, "memory");
        weft_buffer_release(idle);
        CHECK_OK(use_the_driver_widely(self));
        CHECK(stand_in.held_bytes < stand_in.failing_from_bytes);
        stand_in.failing = NULL;
        gpu_close(self);
    }
}

static void the_callers_context_comes_back(void) {
    stand_in.device_count = 2;
    stand_in.gpus[1] = stand_in.gpus[0];
    cu_context theirs, current;
    CHECK(cuDevicePrimaryCtxRetain(&theirs, 1) == RESULT_OK && cuCtxSetCurrent(theirs) == RESULT_OK);
    gpu self = gpu_open("cuda:0");
    check_round_trip(self);
    gpu_close(self);
    CHECK(cuCtxGetCurrent(&current) == RESULT_OK && current == theirs);
    cuDevicePrimaryCtxRelease_v2(1);
}

static void a_thread_with_no_context_switches_once(void) {
    gpu self = gpu_open("cuda");
    check_round_trip(self);
    gpu_close(self);
    CHECK_EQUAL(stand_in.switches, 1);
}

static void data_crosses_between_two_gpus(void) {
    stand_in.device_count = 2;
    stand_in.gpus[1] = stand_in.gpus[0];
    gpu self = gpu_open("cuda:0"), other = gpu_open("cuda:1");
    int32_t back = 0;
    check_round_trip(other);
    weft_view there = weft_vector(other.buffer, WEFT_I32, 3), here = weft_vector(self.buffer, WEFT_I32, 3);
    CHECK_OK(weft_copy(self.queue, there, here));
    CHECK_OK(weft_copy(self.queue, weft_index(here, 0, 2), weft_host_scalar(&back, WEFT_I32)));
    CHECK_EQUAL(back, 9);
    gpu_close(other);
    gpu_close(self);
}

static void rows_further_apart_than_the_drivers_pitch_still_move(void) {
    stand_in.pitch_bytes = 1024;
    gpu self = gpu_open("cuda");
    int32_t sent[3][200], back[3][200] = {{0}};
    for (int i = 0; i < 600; i++)
        sent[i / 200][i % 200] = i;
    weft_view block = weft_slice(gpu_matrix(self, 0, WEFT_I32, 3, 1000), 1, 5, 200);
    CHECK_OK(weft_copy(self.queue, weft_host_matrix(sent, WEFT_I32, 3, 200), block));
    CHECK_OK(weft_copy(self.queue, block, weft_host_matrix(back, WEFT_I32, 3, 200)));
    for (int i = 0; i < 600; i++)
        CHECK_EQUAL(back[i / 200][i % 200], i);
    gpu_close(self);
}

const check_case failure_cases[] = {
    CASE(newer_ptx_names_both_versions_and_the_device_stays_usable),
    CASE(a_fault_loses_that_gpu_for_good_and_no_other),
    CASE(full_memory_is_an_error_and_no_loss),
    CASE(an_unfinished_event_is_no_failure),
    CASE(each_fatal_error_loses_the_gpu),
    CASE(idle_buffers_make_room_for_the_driver),
    CASE(the_callers_context_comes_back),
    CASE(a_thread_with_no_context_switches_once),
    CASE(data_crosses_between_two_gpus),
    CASE(rows_further_apart_than_the_drivers_pitch_still_move),
    {0},
};
