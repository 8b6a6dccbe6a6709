/* A whole program's life, in which one driver call or one request for host memory after another fails. */
#include <stdlib.h>
#include <sys/mman.h>
#include <weft/interop.h>

#include "programs.h"
#include "tests/core/sweep.h"

#define BYTES ((size_t)48 << 20)

typedef struct life {
    gpu usual, own;
    weft_queue *wrapped_queue;
    weft_buffer *pinned, *wrapped;
    weft_event *start, *end;
    weft_program *program;
    weft_kernel *kernel;
    int owners;
} life;

static weft_status open_usual(life *self) {
    TRY(weft_device_open("cuda", 0, &self->usual.device));
    TRY(weft_queue_create(self->usual.device, &self->usual.queue));
    return weft_buffer_create(self->usual.device, BYTES, &self->usual.buffer);
}

static weft_view part(const life *self, size_t index, weft_dtype dtype, size_t rows, size_t cols) {
    weft_view view = weft_matrix(self->usual.buffer, dtype, rows, cols);
    view.offset = index * BYTES / 3 / weft_dtype_size(dtype);
    return view;
}

static weft_status use_built_ins(life *self) {
    weft_queue *queue = self->usual.queue;
    weft_view line = part(self, 0, WEFT_F32, 1, 1 << 21), c = part(self, 2, WEFT_F32, 64, 64);
    int32_t sent[2][2] = {{1, 2}, {3, 4}}, back[2][2] = {{0}};
    void *host;
    bool done;
    double seconds;
    TRY(weft_event_record(queue, &self->start));
    TRY(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, line, line));
    TRY(weft_reduce(queue, WEFT_SUM, part(self, 0, WEFT_F32, 2, 1 << 20),
                    weft_slice(weft_index(c, 0, 0), 0, 0, 2)));
    TRY(weft_matmul(queue, part(self, 0, WEFT_F16, 64, 1 << 16), part(self, 1, WEFT_F16, 1 << 16, 64), c));
    TRY(weft_buffer_create_pinned(self->usual.device, sizeof sent, &host, &self->pinned));
    weft_view corner = weft_slice(part(self, 2, WEFT_I32, 2, 9), 1, 0, 2);
    TRY(weft_copy(queue, weft_host_matrix(sent, WEFT_I32, 2, 2), corner));
    TRY(weft_copy(queue, corner, weft_matrix(self->pinned, WEFT_I32, 2, 2)));
    TRY(weft_copy(queue, corner, weft_host_matrix(back, WEFT_I32, 2, 2)));
    TRY(weft_event_record(queue, &self->end));
    TRY(weft_event_poll(self->end, &done));
    TRY(weft_event_elapsed(self->start, self->end, &seconds));
    TRY(weft_queue_finish(queue));
    CHECK(memcmp(back, sent, sizeof sent) == 0 && memcmp(host, sent, sizeof sent) == 0);
    return weft_device_trim(self->usual.device);
}

static void disown(void *owners) {
    --*(int *)owners;
}

static weft_status use_wrapping(life *self) {
    TRY(weft_device_wrap("cuda", (uintptr_t)stand_in_own_context(0), 0, &self->own.device));
    TRY(weft_queue_wrap(self->own.device, 0, &self->wrapped_queue));
    TRY(weft_buffer_create(self->own.device, 400, &self->own.buffer));
    uintptr_t address = weft_buffer_native(self->own.buffer);
    if (!address)
        return WEFT_OUT_OF_MEMORY;
    TRY(weft_buffer_wrap(self->own.device, address + 4, 396, disown, &self->owners, &self->wrapped));
    self->owners++;
    TRY(weft_event_record(self->usual.queue, &self->start));
    TRY(weft_queue_wait(self->wrapped_queue, self->start));
    weft_view x = weft_vector(self->wrapped, WEFT_F32, 99);
    return weft_add(self->wrapped_queue, x, x, x);
}

static weft_status launch(life *self, weft_language language, const char *name) {
    TRY(weft_program_build(self->usual.device, language, "/* Neither stand-in reads this. */", NULL,
                           &self->program));
    TRY(weft_kernel_get(self->program, name, &self->kernel));
    return weft_launch(self->usual.queue, self->kernel, (weft_range){2, {2, 2}, {1, 1}},
                       ARGS(gpu_out(self->usual, WEFT_I32)));
}

static weft_status use_cuda_c(life *self) {
    return launch(self, WEFT_CUDA_C, "instance<int>");
}

static weft_status use_opencl_c(life *self) {
    return launch(self, WEFT_OPENCL_C, "plain");
}

static weft_status (*use)(life *);

static weft_status live(void) {
    life self = {0};
    weft_status status = open_usual(&self);
    if (status == WEFT_OK)
        status = use(&self);
    weft_program_release(self.program);
    weft_event_release(self.end);
    weft_buffer_release(self.wrapped);
    gpu_close(self.usual);
    weft_kernel_release(self.kernel);
    weft_queue_release(self.wrapped_queue);
    gpu_close(self.own);
    weft_buffer_release(self.pinned);
    weft_event_release(self.start);
    CHECK_EQUAL(stand_in.alive, 0);
    CHECK_EQUAL(self.owners, 0);
    return status;
}

static weft_status (*const uses[])(life *) = {use_built_ins, use_wrapping, use_cuda_c, use_opencl_c};

static void start_driver(void) {
    weft_device *device;
    CHECK_OK(weft_device_open("cuda", 0, &device));
    weft_device_release(device);
    stand_in.calls = 0;
}

static void check_cpu_works(void) {
    weft_device *device;
    CHECK_OK(weft_device_open("cpu", 0, &device));
    weft_device_release(device);
}

static void each_host_allocation_may_fail_in_turn(void) {
    use_stand_in_compilers();
    setenv("WEFT_CACHE_DIR", "/dev/null/none", 1);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        use = uses[i];
        sweep_allocations(i == 0 ? NULL : start_driver, live);
    }
}

static struct {
    unsigned at;
    bool was_reached;
} * turn; /* shared with the children */

static void live_with_a_failed_call(void) {
    start_driver();
    stand_in.fail_at = turn->at;
    weft_status status = live();
    turn->was_reached = stand_in.calls >= turn->at;
    stand_in.fail_at = 0;
    if (stand_in.failure == RESULT_ILLEGAL_ADDRESS && status != WEFT_OK) {
        CHECK_FAILS(status, WEFT_DEVICE_LOST, "restart");
        check_cpu_works();
    } else if (stand_in.failure != RESULT_ILLEGAL_ADDRESS) {
        if (status != WEFT_OK && stand_in.failure == RESULT_OUT_OF_MEMORY)
            CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "memory");
        else if (status != WEFT_OK)
            CHECK_FAILS(status, WEFT_DRIVER_ERROR, "CUDA error 999");
        CHECK_OK(live());
    }
}

static void start_with_a_failed_call(void) {
    weft_device *device = NULL;
    stand_in.fail_at = turn->at;
    weft_status status = weft_device_open("cuda", 0, &device);
    turn->was_reached = stand_in.calls >= turn->at;
    CHECK_THAT(turn->was_reached ? status != WEFT_OK && strstr(weft_last_error(), "999") : status == WEFT_OK,
               "it gave %s: %s", weft_status_name(status), weft_last_error());
    weft_device_release(device);
    CHECK_EQUAL(stand_in.alive, 0);
    check_cpu_works();
}

static void fail_each_call(cu_result failure, void (*program)(void)) {
    stand_in.failure = failure;
    turn->at = 0;
    do {
        check_context("call %u gives error %u", ++turn->at, failure);
        check_fork(program, false);
    } while (turn->was_reached);
    CHECK(turn->at > 10);
}

static void each_driver_call_may_fail_in_turn(void) {
    use_stand_in_compilers();
    turn = mmap(NULL, sizeof *turn, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(turn != MAP_FAILED);
    fail_each_call(RESULT_UNKNOWN, start_with_a_failed_call);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        use = uses[i];
        fail_each_call(RESULT_OUT_OF_MEMORY, live_with_a_failed_call);
        fail_each_call(RESULT_UNKNOWN, live_with_a_failed_call);
        fail_each_call(RESULT_ILLEGAL_ADDRESS, live_with_a_failed_call);
    }
}

const check_case sweep_cases[] = {
    CASE(each_host_allocation_may_fail_in_turn),
    CASE(each_driver_call_may_fail_in_turn),
    {0},
};
