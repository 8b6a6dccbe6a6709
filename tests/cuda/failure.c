/* A driver that fails, and the care that its contexts need. */
#include "cases.h"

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

/* Stops at the first failure, and releases what it has made. */
static weft_status live_once(void) {
    gpu self = {0};
    weft_buffer *pinned = NULL;
    weft_event *event = NULL;
    void *host;
    float total;
    weft_status status = weft_device_open("cuda", 0, &self.device);
    status = status ? status : weft_queue_create(self.device, &self.queue);
    status = status ? status : weft_buffer_create(self.device, 1 << 20, &self.buffer);
    status = status ? status : weft_buffer_create_pinned(self.device, 1 << 20, &host, &pinned);
    weft_view x = weft_vector(self.buffer, WEFT_F32, 1 << 18);
    status = status
                 ? status
                 : weft_scan(self.queue, WEFT_SUM, WEFT_INCLUSIVE, weft_vector(pinned, WEFT_F32, 1 << 18), x);
    status = status ? status : weft_reduce(self.queue, WEFT_SUM, x, weft_host_scalar(&total, WEFT_F32));
    status = status ? status : weft_event_record(self.queue, &event);
    status = status ? status : weft_event_wait(event);
    weft_event_release(event);
    weft_buffer_release(pinned);
    gpu_close(self);
    return status;
}

static void each_driver_call_may_fail_in_turn(void) {
    CHECK_OK(live_once());
    stand_in.calls = 0;
    CHECK_OK(live_once());
    unsigned calls = stand_in.calls, refused = 0;
    for (unsigned at = 1; at <= calls; at++) {
        check_context("call %u fails", at);
        stand_in.calls = 0;
        stand_in.fail_at = at;
        weft_status status = live_once();
        CHECK(status == WEFT_OK || status == WEFT_OUT_OF_MEMORY);
        CHECK_EQUAL(stand_in.alive, 0);
        refused += status != WEFT_OK;
    }
    CHECK(refused > calls / 2);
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
    CASE(each_driver_call_may_fail_in_turn),
    CASE(the_callers_context_comes_back),
    CASE(a_thread_with_no_context_switches_once),
    CASE(data_crosses_between_two_gpus),
    CASE(rows_further_apart_than_the_drivers_pitch_still_move),
    {0},
};
