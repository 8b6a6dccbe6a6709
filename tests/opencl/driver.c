/* What the plugin asks of a driver, and what it does when the driver refuses. */
#include "kernels/opencl/layout.h"
#include "tests/opencl/stand_in.h"
#include "tests/opencl/unit.h"

#include <stdlib.h>

static const weft_backend *backend;
static weft_call call;

static void stand_in_open(cl_device_type type) {
    backend = stand_in_start();
    stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {{"a device", .type = type}}};
    assert_int_equal(backend->discover(NULL), WEFT_OK);
    call = (weft_call){0};
}

static weft_status call_open(void) {
    weft_status status = backend->device_open(0, &call.device);
    return status ? status : backend->queue_create(call.device, &call.queue);
}

static void call_close(void) {
    if (call.queue)
        backend->queue_destroy(call.device, call.queue);
    if (call.device)
        backend->device_close(call.device);
    assert_int_equal(stand_in.live_objects, 0);
}

static int gpu_open(void **state) {
    (void)state;
    stand_in_open(CL_DEVICE_TYPE_GPU);
    return call_open();
}

static int gpu_close(void **state) {
    (void)state;
    call_close();
    return 0;
}

static void call_fail(size_t calls_on, cl_int error) {
    stand_in.failing_call = stand_in.calls + calls_on;
    stand_in.error = error;
}

static const weft_axes once = {.rank = 1, .count = 1, .shape = {1}};
static const weft_operand dense = {.memory = 2, .strides = {1}, .row_stride = 4096, .col_stride = 1};

static weft_status add(weft_dtype dtype, size_t count) {
    return backend->add(&call, &(weft_add_task){dtype, {1, count, {count}}, dense, dense, dense});
}

static weft_status scan(weft_dtype dtype, weft_op op) {
    return backend->scan(&call, &(weft_scan_task){dtype, op, WEFT_INCLUSIVE, 1 << 20, once, dense, dense});
}

static weft_status scan_elsewhere(void) {
    weft_scan_task task = {WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, 1 << 20, once, dense, dense};
    task.out.memory *= 2;
    return backend->scan(&call, &task);
}

static weft_status matmul(size_t side, size_t k) {
    weft_matmul_task task = {WEFT_F32, WEFT_F32, .alpha = 1, .m = side, .n = side, .k = k, .axes = once};
    task.a = task.b = task.c = dense;
    return backend->matmul(&call, &task);
}

static weft_status event_use(void) {
    weft_backend_event *event = NULL;
    weft_status status = backend->event_record(call.device, call.queue, 0, &event);
    if (status)
        return status;
    assert_int_equal(stand_in.unflushed, 0);
    status = backend->queue_wait(&call, event);
    if (!status)
        status = backend->event_wait(call.device, event);
    backend->event_destroy(call.device, event);
    return status;
}

static void a_lazy_allocation_fails_at_once(void **state) {
    (void)state;
    const cl_int errors[] = {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        weft_memory memory = 0;
        call_fail(2, errors[i]);
        assert_int_equal(backend->memory_alloc(call.device, 12345, &memory), WEFT_OUT_OF_MEMORY);
        assert_mentions(stand_in.message, "12345 bytes");

        void *address = NULL;
        call_fail(2, errors[i]);
        assert_int_equal(backend->pinned_alloc(call.device, 678, &address, &memory), WEFT_OUT_OF_MEMORY);
        assert_mentions(stand_in.message, "678 bytes");
    }
}

static void a_lazy_allocation_that_fails_after_its_write_was_taken_is_a_shortage(void **state) {
    (void)state;
    weft_memory memory = 0;
    stand_in.failing_command = stand_in.commands + 1;
    stand_in.error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    assert_int_equal(backend->memory_alloc(call.device, 64, &memory), WEFT_OUT_OF_MEMORY);
    assert_int_equal(backend->queue_finish(call.device, call.queue), WEFT_OK);
}

static weft_status copy(void) {
    return backend->copy(&call, &(weft_copy_task){4, {1, 9, {9}}, dense, dense});
}

static void a_shortage_at_first_use_trims_the_pool_once(void **state) {
    (void)state;
    call_fail(1, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_int_equal(copy(), WEFT_OK);
    assert_int_equal(stand_in.trims, 1);
    call_fail(1, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    stand_in.more_failures = 1;
    assert_int_equal(copy(), WEFT_OUT_OF_MEMORY);
    assert_int_equal(stand_in.trims, 2);
    assert_int_equal(stand_in.commands, 1);
}

static void a_failed_command_is_found_among_many_by_a_poll(void **state) {
    (void)state;
    stand_in.event_state = CL_QUEUED;
    stand_in.failing_command = 700;
    stand_in.error = CL_OUT_OF_RESOURCES;
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(copy(), WEFT_OK);
    assert_in_range(stand_in.calls, 2000, 2200);
    weft_backend_event *event = NULL;
    bool done = false;
    assert_int_equal(backend->event_record(call.device, call.queue, 0, &event), WEFT_OK);
    assert_int_equal(backend->event_poll(call.device, event, &done), WEFT_OK);
    stand_in.event_state = CL_COMPLETE;
    assert_int_equal(backend->event_poll(call.device, event, &done), WEFT_DEVICE_LOST);
    assert_mentions(stand_in.message, "a command ended with CL_OUT_OF_RESOURCES");
    backend->event_destroy(call.device, event);
}

static void ended_commands_do_not_pile_up(void **state) {
    (void)state;
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(copy(), WEFT_OK);
    assert_in_range(stand_in.live_objects, 1, 100);
    assert_int_equal(stand_in.waits, 0);
}

static void nvidia_is_asked_for_events_only_once_a_queue_is_shared(void **state) {
    (void)state;
    for (size_t wraps = 0; wraps < 2; wraps++) {
        stand_in_open(CL_DEVICE_TYPE_GPU);
        stand_in.platforms[0].devices[0].extensions = "cl_nv_device_attribute_query";
        assert_int_equal(backend->discover(NULL), WEFT_OK);
        assert_int_equal(call_open(), WEFT_OK);
        int objects = stand_in.live_objects;
        assert_int_equal(copy(), WEFT_OK);
        assert_int_equal(stand_in.live_objects, objects);
        if (wraps) {
            backend->queue_destroy(call.device, call.queue);
            assert_int_equal(backend->queue_wrap(call.device, (uintptr_t)&stand_in, &call.queue), WEFT_OK);
        } else {
            backend->queue_native(call.device, call.queue);
        }
        assert_int_equal(copy(), WEFT_OK);
        assert_int_equal(stand_in.live_objects, objects + 1);
        call_close();
    }
}

/* A query alone does not make the work's results visible. */
static void a_poll_that_finds_the_work_done_waits_for_it(void **state) {
    (void)state;
    weft_backend_event *event = NULL;
    assert_int_equal(backend->event_record(call.device, call.queue, 0, &event), WEFT_OK);
    for (size_t is_done = 0; is_done < 2; is_done++) {
        bool done = !is_done;
        stand_in.event_state = is_done ? CL_COMPLETE : CL_RUNNING;
        assert_int_equal(backend->event_poll(call.device, event, &done), WEFT_OK);
        assert_int_equal(done, is_done);
        assert_int_equal(stand_in.waits, is_done);
    }
    backend->event_destroy(call.device, event);
}

static weft_operand operand_wrap(const stand_in_memory *memory) {
    weft_wrapping wrapping = {0};
    assert_int_equal(backend->memory_wrap(call.device, (uintptr_t)memory, 1, &wrapping), WEFT_OK);
    weft_operand operand = dense;
    operand.memory = wrapping.memory;
    return operand;
}

static void a_buffer_and_its_part_never_meet_in_a_command(void **state) {
    (void)state;
    const stand_in_memory whole = {.bytes = 1 << 24}, part = {1 << 23, 0, &whole, 0},
                          rest = {1 << 23, 1 << 23, &whole, 0};
    const weft_operand operands[] = {operand_wrap(&whole), operand_wrap(&part), operand_wrap(&rest)};
    weft_scan_task task = {WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, 1 << 20, once, operands[1], operands[2]};
    assert_int_equal(backend->scan(&call, &task), WEFT_OK);
    assert_string_equal(stand_in.last_kernel, "scan_tiles");
    assert_ptr_equal(stand_in.buffers[3], &part);
    task.out = operands[0];
    assert_int_equal(backend->scan(&call, &task), WEFT_OK);
    assert_string_equal(stand_in.last_kernel, "scan_segments"); /* since it is in place */
    assert_ptr_equal(stand_in.buffers[3], &whole);
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        backend->memory_unwrap(call.device, operands[i].memory);

    const stand_in_memory crooked = {64, 64, &whole, 0};
    assert_int_equal(backend->memory_wrap(call.device, (uintptr_t)&crooked, 1, &(weft_wrapping){0}),
                     WEFT_INVALID_ARGUMENT);
    assert_mentions(stand_in.message, "multiple of 128");
}

/* The context lists its root, but only PoCL takes that for the sub-device. */
static void a_sub_device_outside_the_context_is_refused(void **state) {
    (void)state;
    weft_backend_device *wrapped = NULL;
    stand_in.refuses_queues = true;
    assert_int_equal(
        backend->device_wrap(0, (uintptr_t)STAND_IN_CONTEXT, (uintptr_t)STAND_IN_DEVICE, &wrapped),
        WEFT_INVALID_ARGUMENT);
    assert_mentions(stand_in.message, "that very device");
}

static void tiles_read_no_misaligned_host_memory(void **state) {
    (void)state;
    for (size_t copies = 0; copies < 2; copies++) {
        const stand_in_memory memory = {.bytes = 1 << 24, .address = 4096 + 4 * copies};
        weft_matmul_task task = {WEFT_F32, WEFT_F32, .alpha = 1, .m = 64, .n = 64, .k = 64, .axes = once};
        task.a = (weft_operand){2, .row_stride = 1, .col_stride = 64};
        task.b = operand_wrap(&memory);
        task.c = dense;
        stand_in.launches = 0;
        assert_int_equal(backend->matmul(&call, &task), WEFT_OK);
        assert_int_equal(stand_in.launches, 1 + copies);
        backend->memory_unwrap(call.device, task.b.memory);
    }
}

static void a_failed_build_gives_its_log(void **state) {
    (void)state;
    call_fail(2, CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(add(WEFT_F32, 1), WEFT_COMPILE_FAILED);
    assert_mentions(stand_in.message, "add kernels for f32");
    assert_mentions(stand_in.message, "the compiler's log");
}

static void only_a_fault_loses_the_device(void **state) {
    (void)state;
    call_fail(1, -1234);
    assert_int_equal(backend->queue_finish(call.device, call.queue), WEFT_DRIVER_ERROR);
    assert_mentions(stand_in.message, "clEnqueueMarkerWithWaitList failed with an unknown error (-1234)");
    call_fail(1, CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(backend->queue_finish(call.device, call.queue), WEFT_DEVICE_LOST);
    stand_in.event_state = -9999;
    assert_int_equal(event_use(), WEFT_DEVICE_LOST);
}

static void signedness_and_min_or_max_share_a_build(void **state) {
    (void)state;
    assert_int_equal(scan(WEFT_I32, WEFT_MIN), WEFT_OK);
    assert_int_equal(scan(WEFT_U32, WEFT_MAX), WEFT_OK);
    assert_int_equal(stand_in.builds, 1);
    assert_string_equal(stand_in.traced, "compile the scan and reduce kernels for u32");
}

static void a_long_scan_looks_back_unless_it_is_in_place(void **state) {
    (void)state;
    assert_int_equal(scan(WEFT_F32, WEFT_SUM), WEFT_OK);
    assert_string_equal(stand_in.last_kernel, "scan_segments");
    assert_int_equal(scan_elsewhere(), WEFT_OK);
    assert_string_equal(stand_in.last_kernel, "scan_tiles");
}

static void a_kernels_own_group_limit_is_kept(void **state) {
    (void)state;
    stand_in.kernel_group_size = 48;
    assert_int_equal(add(WEFT_F32, 1 << 20), WEFT_OK);
    assert_int_equal(scan(WEFT_F32, WEFT_SUM), WEFT_OK);
    assert_int_equal(scan_elsewhere(), WEFT_OK);
    assert_int_equal(matmul(1024, 1024), WEFT_OK);
    assert_int_equal(stand_in.widest_group, 32);
}

static void a_huge_grid_takes_several_launches(void **state) {
    (void)state;
    assert_int_equal(add(WEFT_F32, (size_t)1 << 36), WEFT_OK);
    assert_int_equal(stand_in.launched_items * TILING_ITEM_ELEMENTS, (size_t)1 << 36);
    assert_in_range(stand_in.widest_launch, 1, INT32_MAX);
}

static void matmul_goes_on_without_scratch(void **state) {
    (void)state;
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        stand_in_open(types[i]);
        assert_int_equal(call_open(), WEFT_OK);
        stand_in.lacks_scratch = true;
        assert_int_equal(matmul(16, 4096), WEFT_OK);
        assert_int_equal(stand_in.launches, 1);
        assert_string_equal(stand_in.last_kernel, "matmul_direct");
        call_close();
    }
}

static void llvmpipe_start(void) {
    stand_in.platforms[0] = (stand_in_platform){
        "rusticl", .devices = {{"llvmpipe (LLVM 15)", .type = CL_DEVICE_TYPE_CPU, .lacks_vectors = true}}};
    assert_int_equal(backend->discover(NULL), WEFT_OK);
    call = (weft_call){0};
}

static void llvmpipe_refuses_what_its_loops_would_cut_short(void **state) {
    (void)state;
    backend = stand_in_start();
    llvmpipe_start();
    assert_int_equal(call_open(), WEFT_OK);
    assert_int_equal(matmul(1, (size_t)1 << 31), WEFT_UNSUPPORTED);
    assert_mentions(stand_in.message, "k is 2147483648");
    stand_in.lacks_scratch = true;
    assert_int_equal(matmul(1, 1 << 16), WEFT_OUT_OF_MEMORY);
    assert_int_equal(stand_in.launches, 0);
    call_close();

    backend = stand_in_start();
    setenv("WEFT_OPENCL_KERNELS", "cpu", 1);
    llvmpipe_start();
    assert_int_equal(call_open(), WEFT_UNSUPPORTED);
    assert_mentions(stand_in.message, "set WEFT_OPENCL_KERNELS to gpu");
}

#define ON_GPU(test) cmocka_unit_test_setup_teardown(test, gpu_open, gpu_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_GPU(a_lazy_allocation_fails_at_once),
        ON_GPU(a_lazy_allocation_that_fails_after_its_write_was_taken_is_a_shortage),
        ON_GPU(a_shortage_at_first_use_trims_the_pool_once),
        ON_GPU(a_failed_command_is_found_among_many_by_a_poll),
        ON_GPU(ended_commands_do_not_pile_up),
        ON_GPU(a_poll_that_finds_the_work_done_waits_for_it),
        ON_GPU(a_buffer_and_its_part_never_meet_in_a_command),
        ON_GPU(a_sub_device_outside_the_context_is_refused),
        ON_GPU(tiles_read_no_misaligned_host_memory),
        ON_GPU(a_failed_build_gives_its_log),
        ON_GPU(only_a_fault_loses_the_device),
        ON_GPU(signedness_and_min_or_max_share_a_build),
        ON_GPU(a_long_scan_looks_back_unless_it_is_in_place),
        ON_GPU(a_kernels_own_group_limit_is_kept),
        ON_GPU(a_huge_grid_takes_several_launches),
        cmocka_unit_test(nvidia_is_asked_for_events_only_once_a_queue_is_shared),
        cmocka_unit_test(matmul_goes_on_without_scratch),
        cmocka_unit_test(llvmpipe_refuses_what_its_loops_would_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
