/* Kernels that fault, memory that is full, and forks. */
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"

#define PTX_START ".version 8.0\n.target sm_50\n.address_size 64\n"
#define KERNEL(body)                                                                                         \
    ".visible .entry k(.param .u64 p) {\n.reg .u64 a, b;\n.reg .u32 x;\nld.param.u64 a, [p];\n" body "\n}\n"

enum { COUNT = 1000, HOARD_MAX = 4096 };

static weft_status run_ptx(const char *text, weft_buffer *buffer) {
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    weft_arg arg = weft_inout(weft_vector(buffer, WEFT_U32, COUNT));
    weft_status status = weft_program_build(device, WEFT_PTX, text, NULL, &program);
    status = status ? status : weft_kernel_get(program, "k", &kernel);
    status = status ? status : weft_launch(queue, kernel, (weft_range){1, {1}, {1}}, &arg, 1);
    status = status ? status : weft_queue_finish(queue);
    weft_kernel_release(kernel);
    weft_program_release(program);
    return status;
}

static weft_buffer *create(size_t bytes) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(device, bytes, &buffer));
    return buffer;
}

static void check_other_works(const char *selector) {
    weft_device *other;
    CHECK_OK(weft_device_open(selector, 0, &other));
    check_works(other);
    weft_device_release(other);
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

static void check_loses_gpu(const char *text) {
    weft_buffer *buffer = create(COUNT * sizeof(uint32_t)), *pinned, *wrapped, *refused;
    weft_queue *second;
    weft_event *event;
    weft_device *again;
    void *host;
    int calls = 0;
    CHECK_OK(weft_queue_create(device, &second));
    CHECK_OK(weft_buffer_create_pinned(device, COUNT * sizeof(uint32_t), &host, &pinned));
    CHECK_OK(weft_buffer_wrap(device, weft_buffer_native(buffer), COUNT * sizeof(uint32_t), count_call,
                              &calls, &wrapped));
    weft_view x = weft_vector(wrapped, WEFT_U32, COUNT);
    CHECK_OK(weft_copy(second, x, weft_vector(pinned, WEFT_U32, COUNT)));
    CHECK_OK(weft_event_record(second, &event));

    CHECK_FAILS(run_ptx(text, wrapped), WEFT_DEVICE_LOST, "CUDA error 7", "restart");
    CHECK_FAILS(weft_add(second, x, x, x), WEFT_DEVICE_LOST, "cuda:");
    CHECK_FAILS(weft_event_wait(event), WEFT_DEVICE_LOST, "cuda:");
    CHECK_FAILS(weft_buffer_create(device, 1, &refused), WEFT_DEVICE_LOST, "cuda:");
    check_other_works("cpu");

    weft_buffer_release(wrapped);
    weft_buffer_release(pinned);
    weft_buffer_release(buffer);
    weft_event_release(event);
    weft_queue_release(second);
    weft_queue_release(queue);
    weft_device_release(device);
    queue = NULL;
    device = NULL;
    CHECK_EQUAL(calls, 1);
    CHECK_FAILS(weft_device_open("cuda:0", 0, &again), WEFT_DEVICE_LOST, "cuda:0");
}

static void a_stray_store_loses_the_gpu(void) {
    check_loses_gpu(PTX_START KERNEL("and.b64 a, a, 4080;\nst.global.u32 [a], 1;"));
}

static void a_misaligned_store_loses_the_gpu(void) {
    check_loses_gpu(PTX_START KERNEL("add.u64 a, a, 1;\nst.global.u32 [a], 1;"));
}

static void the_exit_is_clean_with_live_handles_on_a_lost_gpu(void) {
    static weft_buffer *live;
    live = create(COUNT * sizeof(uint32_t));
    CHECK_FAILS(run_ptx(PTX_START KERNEL("trap;"), live), WEFT_DEVICE_LOST, "restart");
    exit(EXIT_SUCCESS);
}

static weft_view inherited;

static void live_as_a_child(void) {
    weft_device *again;
    CHECK_FAILS(weft_add(queue, inherited, inherited, inherited), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(weft_queue_finish(queue), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(weft_device_open("cuda:0", 0, &again), WEFT_DEVICE_LOST, "forked");
    check_other_works("cpu");
    weft_buffer_release(inherited.buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

static void a_child_has_the_cpu_and_the_parent_keeps_the_gpu(void) {
    enum { LONG = 1 << 26, DOUBLINGS = 20 };
    uint32_t one = 1, least = 0, most = 0;
    inherited = weft_vector(create(LONG * sizeof one), WEFT_U32, LONG);
    CHECK_OK(weft_fill(queue, weft_host_scalar(&one, WEFT_U32), inherited));
    for (int i = 0; i < DOUBLINGS; i++)
        CHECK_OK(weft_add(queue, inherited, inherited, inherited));
    check_fork(live_as_a_child, true);
    CHECK_OK(weft_reduce(queue, WEFT_MIN, inherited, weft_host_scalar(&least, WEFT_U32)));
    CHECK_OK(weft_reduce(queue, WEFT_MAX, inherited, weft_host_scalar(&most, WEFT_U32)));
    CHECK(least == 1 << DOUBLINGS && most == least);
    weft_buffer_release(inherited.buffer);
    check_works(device);
}

const check_case fault_cases[] = {
    CASE(a_stray_store_loses_the_gpu),
    CASE(a_misaligned_store_loses_the_gpu),
    CASE(the_exit_is_clean_with_live_handles_on_a_lost_gpu),
    CASE(a_child_has_the_cpu_and_the_parent_keeps_the_gpu),
    {0},
};

/* Tries `use` with the memory full, and again with the same memory idle in the pool. Gives the first status.
 */
static weft_status use_when_full(weft_status (*use)(weft_buffer *)) {
    static weft_buffer *hoard[HOARD_MAX];
    weft_buffer *kept = create((size_t)64 << 20);
    size_t count = 0;
    for (size_t bytes = (size_t)1 << 36; bytes >= 1 << 16 && count < HOARD_MAX;) {
        weft_status status = weft_buffer_create(device, bytes, &hoard[count]);
        if (status != WEFT_OK)
            CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "bytes", "cuda:");
        count += status == WEFT_OK;
        bytes /= status == WEFT_OK ? 1 : 2;
    }
    CHECK(count < HOARD_MAX);
    weft_status status = use(kept);
    if (status != WEFT_OK)
        CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "memory");
    printf("with the memory full: %s\n", status == WEFT_OK ? "there was room" : weft_last_error());
    while (count)
        weft_buffer_release(hoard[--count]);
    CHECK_OK(use(kept));
    weft_buffer_release(kept);
    check_works(device);
    return status;
}

/* Several MiB of code, which is more than the driver keeps room for. */
static weft_status load_built_ins(weft_buffer *buffer) {
    static const weft_dtype types[] = {WEFT_F16, WEFT_F32, WEFT_F64};
    weft_status status = WEFT_OK;
    for (size_t side = 1; side <= 1024; side *= 4) {
        for (size_t i = 0; i < COUNT_OF(types) && status == WEFT_OK; i++) {
            weft_view a = weft_matrix(buffer, types[i], side, 1024),
                      c = weft_matrix(buffer, types[i], side, side);
            c.offset = side * 1024;
            status = weft_matmul(queue, a, weft_transpose(a), c);
            if (status == WEFT_OK && types[i] != WEFT_F16)
                status = weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, a, a);
        }
    }
    return status ? status : weft_queue_finish(queue);
}

static weft_status load_a_large_variable(weft_buffer *buffer) {
    return run_ptx(PTX_START ".global .align 4 .b8 large[268435456];\n" KERNEL("st.global.u32 [large], 1;"),
                   buffer);
}

static weft_status launch_with_a_large_stack(weft_buffer *buffer) {
    return run_ptx(
        PTX_START KERNEL(".local .align 4 .b8 stack[8192];\nld.global.u32 x, [a];\ncvt.u64.u32 a, x;\n"
                         "and.b64 a, a, 8188;\nmov.u64 b, stack;\nadd.u64 b, b, a;\n"
                         "st.local.u32 [b], x;\nld.local.u32 x, [stack];\n"
                         "ld.param.u64 a, [p];\nst.global.u32 [a], x;"),
        buffer);
}

static void built_ins_load_once_there_is_room(void) {
    (void)use_when_full(load_built_ins);
}

static void a_program_loads_once_there_is_room(void) {
    CHECK_EQUAL(use_when_full(load_a_large_variable), WEFT_OUT_OF_MEMORY);
}

static void a_kernel_gets_its_stack_once_there_is_room(void) {
    CHECK_EQUAL(use_when_full(launch_with_a_large_stack), WEFT_OUT_OF_MEMORY);
}

const check_case full_cases[] = {
    CASE(built_ins_load_once_there_is_room),
    CASE(a_program_loads_once_there_is_room),
    CASE(a_kernel_gets_its_stack_once_there_is_room),
    {0},
};
