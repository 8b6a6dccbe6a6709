/* A whole program's life through the public API, on the stand-in driver, with each thing failing in turn. */
#include "tests/core/allocations.h"
#include "tests/core/sweep.h"
#include "tests/opencl/stand_in.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BYTES ((size_t)1 << 24)

typedef struct life {
    weft_device *device;
    weft_queue *queue, *second;
    weft_buffer *pooled, *pinned, *wrapped, *part;
    weft_program *program;
    weft_kernel *kernel;
    weft_event *event;
    size_t wraps, dones, steps;
} life;

static void done_count(void *owner) {
    ((life *)owner)->dones++;
}

static weft_status wrap(life *self, const stand_in_memory *memory, weft_buffer **out) {
    TRY(weft_buffer_wrap(self->device, (uintptr_t)memory, memory->bytes, done_count, self, out));
    self->wraps++;
    return WEFT_OK;
}

/* The stand-in's contexts are all alike, so Weft's own must close before the user's can be told from it. */
static weft_status set_up(life *self) {
    static const stand_in_memory whole = {.bytes = BYTES}, part = {1024, 1024, &whole, 0};
    void *address = NULL;
    weft_device *own = NULL;
    TRY(weft_device_open("opencl", 0, &own));
    weft_device_release(own);
    TRY(weft_device_wrap("opencl", (uintptr_t)STAND_IN_CONTEXT, (uintptr_t)STAND_IN_DEVICE, &self->device));
    TRY(weft_queue_wrap(self->device, (uintptr_t)&stand_in, &self->queue));
    TRY(weft_queue_create(self->device, &self->second));
    TRY(weft_buffer_create(self->device, BYTES, &self->pooled));
    TRY(weft_buffer_create_pinned(self->device, 64, &address, &self->pinned));
    TRY(wrap(self, &whole, &self->wrapped));
    return wrap(self, &part, &self->part);
}

static weft_status builtins_run(life *self) {
    static float values[16];
    weft_view x = weft_vector(self->pooled, WEFT_F32, 1 << 20),
              y = weft_vector(self->wrapped, WEFT_F32, 1 << 20);
    weft_view rows = weft_matrix(self->pooled, WEFT_F32, 4, 4),
              pinned = weft_matrix(self->pinned, WEFT_F32, 4, 4);
    weft_view wide = weft_matrix(self->wrapped, WEFT_F32, 16, 4000);
    rows.strides[0] = 100;
    TRY(weft_copy(self->queue, pinned, rows));
    TRY(weft_copy(self->queue, x, y));
    TRY(weft_add(self->queue, x, y, y));
    TRY(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, x, y));
    TRY(weft_matmul(self->queue, wide, weft_transpose(wide), weft_matrix(self->pooled, WEFT_F32, 16, 16)));
    TRY(weft_copy(self->queue, rows, pinned));
    return weft_reduce(self->queue, WEFT_SUM, y, weft_host_scalar(values, WEFT_F32));
}

static weft_status kernel_run(life *self) {
    static const char state[STAND_IN_STRUCT_BYTES];
    weft_view part = weft_vector(self->part, WEFT_F32, 64), whole = weft_vector(self->wrapped, WEFT_F32, 64);
    weft_arg args[] = {weft_out(part), weft_in(whole), weft_in(whole), weft_local(16),
                       weft_bytes(state, sizeof state)};
    TRY(weft_program_build(self->device, WEFT_OPENCL_C, "#include \"step.h\"\n", NULL, &self->program));
    TRY(weft_kernel_get(self->program, "step", &self->kernel));
    TRY(weft_launch(self->second, self->kernel, (weft_range){1, {64}, {0}}, args, COUNT_OF(args)));
    self->steps++;
    return WEFT_OK;
}

static weft_status live(life *self) {
    bool done = false;
    double seconds = 0;
    TRY(set_up(self));
    TRY(builtins_run(self));
    TRY(weft_event_record(self->queue, &self->event));
    TRY(weft_queue_wait(self->second, self->event));
    TRY(kernel_run(self));
    TRY(weft_event_poll(self->event, &done));
    TRY(weft_event_elapsed(self->event, self->event, &seconds));
    TRY(weft_device_trim(self->device));
    return weft_queue_finish(self->second);
}

/* What a sweep's children share with their parent. */
static struct sweep_state {
    size_t calls, commands; /* up to the last status of a life in which nothing fails */
    size_t blocks, nth;
    bool was_refused;
} * shared;

static weft_status program_run(void) {
    life self = {0};
    stand_in.steps = 0;
    weft_status status = live(&self);
    if (shared->nth == 0) {
        shared->calls = stand_in.calls;
        shared->commands = stand_in.commands;
    }
    weft_device_release(self.device);
    weft_buffer_release(self.part);
    weft_queue_release(self.queue);
    weft_program_release(self.program);
    weft_event_release(self.event);
    weft_buffer_release(self.pinned);
    weft_buffer_release(self.wrapped);
    weft_kernel_release(self.kernel);
    weft_queue_release(self.second);
    weft_buffer_release(self.pooled);
    CHECK_EQUAL(stand_in.live_objects, 0);
    CHECK_EQUAL(self.dones, self.wraps);
    CHECK_EQUAL(stand_in.steps, self.steps); /* so a launch that was refused did not run */
    return status;
}

static void life_is_good(void) {
    allocations_alive();
    CHECK_OK(program_run());
    shared->blocks = allocations_alive();
}

static void call_fails(void) {
    allocations_alive();
    stand_in.failing_call = shared->nth;
    stand_in.error = CL_OUT_OF_HOST_MEMORY;
    weft_status status = program_run();
    const char *function = stand_in.failed_function;
    CHECK(function);
    bool is_property = strcmp(function, "clGetDeviceInfo") == 0 || strcmp(function, "clGetPlatformInfo") == 0;
    if (status)
        CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, is_property ? "" : function,
                    "CL_OUT_OF_HOST_MEMORY (-6); free");
    CHECK_OK(program_run());
    CHECK(allocations_alive() <= shared->blocks);
}

/* As after a fault, where a driver has no code of its own for one. */
static void every_later_call_fails(void) {
    weft_device *device = NULL;
    CHECK_OK(weft_device_open("opencl", 0, &device)); /* so that discovery is over */
    weft_device_release(device);
    stand_in.failing_call = shared->nth > stand_in.calls ? shared->nth : stand_in.calls + 1;
    stand_in.more_failures = SIZE_MAX;
    stand_in.error = CL_OUT_OF_RESOURCES;
    weft_status status = program_run();
    CHECK_FAILS(status, status == WEFT_DEVICE_LOST ? status : WEFT_DRIVER_ERROR, "restart the program");
}

static void command_fails(void) {
    stand_in.failing_command = shared->nth;
    stand_in.error = -777;
    CHECK_FAILS(program_run(), WEFT_DEVICE_LOST, "restart the program");
}

static void sweep(void (*failure)(void), const size_t *count, const char *what) {
    shared->nth = 0;
    check_fork(life_is_good, false);
    CHECK(*count > 10);
    for (shared->nth = 1; shared->nth <= *count; shared->nth++) {
        check_context("a program whose %s %zu fails", what, shared->nth);
        check_fork(failure, false);
    }
}

/* The GPU builds all that it runs, and the CPU finds it in the cache. */
static void driver_choose(cl_device_type type) {
    stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {{"a device", .type = type}}};
    setenv("WEFT_CACHE_DIR", type == CL_DEVICE_TYPE_GPU ? "/dev/null/none" : "cache", 1);
    check_fork(life_is_good, false);
}

static void each_driver_call_may_fail(void) {
    driver_choose(CL_DEVICE_TYPE_GPU);
    sweep(call_fails, &shared->calls, "driver call");
    driver_choose(CL_DEVICE_TYPE_CPU);
    sweep(call_fails, &shared->calls, "driver call");
}

static void the_driver_may_die_at_any_call(void) {
    driver_choose(CL_DEVICE_TYPE_CPU);
    sweep(every_later_call_fails, &shared->calls, "driver, from call");
}

static void no_failed_command_passes_as_success(void) {
    driver_choose(CL_DEVICE_TYPE_GPU);
    sweep(command_fails, &shared->commands, "command");
}

static void each_host_allocation_may_fail(void) {
    driver_choose(CL_DEVICE_TYPE_GPU);
    sweep_allocations(NULL, program_run);
    driver_choose(CL_DEVICE_TYPE_CPU);
    sweep_allocations(NULL, program_run);
}

/* With no room to keep a command's event the plugin waits for it, and that wait is short of memory too. */
static void command_meets_a_shortage(void) {
    life self = {0};
    CHECK_OK(set_up(&self));
    allocations_refuse(shared->nth, true);
    weft_status status = weft_copy(self.queue, weft_vector(self.pooled, WEFT_F32, 64),
                                   weft_vector(self.wrapped, WEFT_F32, 64));
    shared->was_refused = allocations_resume();
    CHECK(status == WEFT_OK || status == WEFT_OUT_OF_MEMORY);
    CHECK_OK(weft_queue_finish(self.queue));
}

static void a_failed_wait_is_no_failed_command(void) {
    driver_choose(CL_DEVICE_TYPE_GPU);
    shared->was_refused = true;
    for (shared->nth = 1; shared->was_refused; shared->nth++)
        check_fork(command_meets_a_shortage, false);
}

static int entry_remove(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static void case_run(const check_case *each) {
    each->run();
}

int main(void) {
    static const check_case cases[] = {
        CASE(each_driver_call_may_fail),           CASE(the_driver_may_die_at_any_call),
        CASE(no_failed_command_passes_as_success), CASE(each_host_allocation_may_fail),
        CASE(a_failed_wait_is_no_failed_command),
    };
    char folder[] = "/tmp/weft-life-XXXXXX";
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    FILE *header =
        shared != MAP_FAILED && mkdtemp(folder) && chdir(folder) == 0 ? fopen("step.h", "w") : NULL;
    if (!header || fclose(header) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    int status = check_run(cases, COUNT_OF(cases), case_run, NULL);
    return nftw(folder, entry_remove, 4, FTW_DEPTH | FTW_PHYS) == 0 ? status : EXIT_FAILURE;
}
