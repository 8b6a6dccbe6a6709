/* Contexts, devices and queues that come from the user or go to them. */
#include "native.h"

#include <sched.h>

#define COUNT ((size_t)100)
#define WRAP(context, id, out) weft_device_wrap("opencl", (uintptr_t)(context), (uintptr_t)(id), out)

static void device_use(cl_context context, cl_device_id id) {
    cl_command_queue native = queue_create(context, id, 0);
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_buffer *buffer = NULL;
    CHECK_OK(WRAP(context, id, &device));
    CHECK_OK(weft_queue_wrap(device, (uintptr_t)native, &queue));
    CHECK_CL(clReleaseCommandQueue(native));
    CHECK_OK(weft_buffer_create(device, COUNT * sizeof(float), &buffer));
    weft_view out = weft_vector(buffer, WEFT_F32, COUNT);
    float in[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        in[i] = (float)i;
    /* The second build comes from the cache. */
    for (int build = 0; build < 2; build++) {
        weft_kernel *twice = kernel_build(device, "twice");
        weft_arg args[] = {weft_in(build ? out : weft_host_vector(in, WEFT_F32, COUNT)), weft_out(out)};
        CHECK_OK(weft_launch(queue, twice, (weft_range){1, {COUNT}, {4}}, args, 2));
        weft_kernel_release(twice);
    }
    vector_expect(queue, out, 0, 4);
    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

static void wefts_own_handles_come_back_as_they_were(void) {
    weft_device *own = NULL, *again = NULL;
    CHECK_OK(weft_device_open("opencl", 0, &own));
    CHECK(own != rig.device);
    CHECK_OK(WRAP(weft_device_native(own), rig.id, &again));
    CHECK(again == own);
    weft_device_release(again);
    weft_device_release(own);
    CHECK_EQUAL(weft_device_native(rig.device), rig.context);
    CHECK_EQUAL(weft_queue_native(rig.queue), rig.native);
}

static void bad_queues_and_contexts_are_refused(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    CHECK_INVALID(WRAP(rig.context, 0, &device), "device is 0");
    CHECK_INVALID(weft_queue_wrap(rig.device, 0, &queue), "queue is 0");
    cl_context other = context_create(1, &rig.id);
    cl_command_queue foreign = queue_create(other, rig.id, 0);
    CHECK_INVALID(weft_queue_wrap(rig.device, (uintptr_t)foreign, &queue), "another context");
    CHECK_CL(clReleaseCommandQueue(foreign));
    CHECK_CL(clReleaseContext(other));
}

static void an_out_of_order_queue_is_refused(void) {
    cl_command_queue_properties offered = 0;
    CHECK_CL(clGetDeviceInfo(rig.id, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL));
    if (!(offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        check_skip("the device has no such queues");
    cl_command_queue loose = queue_create(rig.context, rig.id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    weft_queue *queue = NULL;
    CHECK_INVALID(weft_queue_wrap(rig.device, (uintptr_t)loose, &queue), "out of order");
    CHECK_CL(clReleaseCommandQueue(loose));
}

static void a_queue_without_profiling_has_events_but_no_times(void) {
    weft_event *event = NULL;
    double seconds = 0;
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK_OK(weft_event_wait(event));
    CHECK_FAILS(weft_event_elapsed(event, event, &seconds), WEFT_UNSUPPORTED, "CL_QUEUE_PROFILING_ENABLE");
    weft_event_release(event);
}

/* The gate stays shut until every call has returned, so a wait on the host would never end. */
static void the_users_commands_take_their_turn(void) {
    weft_view x = vector_counting(0, COUNT);
    weft_queue *second = NULL;
    weft_event *event = NULL;
    CHECK_OK(weft_queue_create(rig.device, &second));
    cl_mem memory = (cl_mem)weft_buffer_native(x.buffer);
    cl_event gate = rig.gate = clCreateUserEvent(rig.context, NULL);
    const float seven = 7;
    float last = 0;
    CHECK_CL(clEnqueueFillBuffer(rig.native, memory, &seven, sizeof seven, 0, COUNT * sizeof seven, 1, &gate,
                                 NULL));
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK_OK(weft_queue_wait(second, event));
    weft_event_release(event);
    CHECK_OK(weft_add(second, x, x, x));
    CHECK_CL(clEnqueueReadBuffer((cl_command_queue)weft_queue_native(second), memory, CL_FALSE,
                                 (COUNT - 1) * sizeof last, sizeof last, &last, 0, NULL, NULL));
    CHECK_OK(weft_event_record(second, &event));
    bool done = true;
    CHECK_OK(weft_event_poll(event, &done));
    CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(!done);
    for (; !done; sched_yield())
        CHECK_OK(weft_event_poll(event, &done));
    CHECK(last == 14);
    weft_event_release(event);
    weft_queue_release(second);
}

static void strangers_refuse(cl_context context, const cl_device_id ids[2]) {
    weft_device *first = NULL, *second = NULL;
    weft_queue *queue = NULL;
    CHECK_OK(WRAP(context, ids[0], &first));
    CHECK_OK(WRAP(context, ids[1], &second));
    CHECK(first != second);
    cl_command_queue native = queue_create(context, ids[0], 0);
    CHECK_INVALID(weft_queue_wrap(second, (uintptr_t)native, &queue), "another device");
    CHECK_CL(clReleaseCommandQueue(native));
    weft_device_release(first);
    weft_device_release(second);
}

static void a_context_may_hold_several_devices(void) {
    cl_platform_id platform = NULL;
    cl_device_id ids[2];
    cl_uint count = 0;
    CHECK_CL(clGetDeviceInfo(rig.id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    CHECK_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, ids, &count));
    if (count < 2)
        check_skip("the platform has one device");
    weft_device *device = NULL;
    CHECK_INVALID(WRAP(rig.context, ids[ids[0] == rig.id], &device), "is not in cl_context");
    cl_context both = context_create(2, ids);
    strangers_refuse(both, ids);
    device_use(both, ids[1]);
    device_use(both, ids[0]);
    CHECK_CL(clReleaseContext(both));
}

static void sub_devices_are_devices(void) {
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id ids[2];
    cl_uint most = 0;
    CHECK_CL(clGetDeviceInfo(rig.id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most, NULL));
    if (most < 2)
        check_skip("the device cannot be cut in two");
    CHECK_CL(clCreateSubDevices(rig.id, halves, 2, ids, NULL));
    cl_context both = context_create(2, ids);
    strangers_refuse(both, ids);
    device_use(both, ids[1]);
    CHECK_CL(clReleaseContext(both));
    CHECK_CL(clReleaseDevice(ids[0]));
    CHECK_CL(clReleaseDevice(ids[1]));
}

static weft_view inherited;

static void child_live(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    CHECK_FAILS(weft_add(rig.queue, inherited, inherited, inherited), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(weft_queue_finish(rig.queue), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(weft_device_open("opencl", 0, &device), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(WRAP(rig.context, rig.id, &device), WEFT_DEVICE_LOST, "forked");
    weft_buffer_release(inherited.buffer);
    weft_queue_release(rig.queue);
    weft_device_release(rig.device);

    float values[] = {1, 2, 3};
    weft_view x = weft_host_vector(values, WEFT_F32, 3);
    CHECK_OK(weft_device_open("cpu", 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_add(queue, x, x, x));
    vector_expect(queue, x, 2, 2);
    weft_queue_release(queue);
    weft_device_release(device);
}

/* The parent's work cannot end before the child has. */
static void a_forked_child_loses_the_driver_and_the_parent_does_not(void) {
    inherited = vector_counting(0, COUNT);
    cl_event gate = rig.gate = clCreateUserEvent(rig.context, NULL);
    CHECK_CL(clEnqueueBarrierWithWaitList(rig.native, 1, &gate, NULL));
    CHECK_OK(weft_add(rig.queue, inherited, inherited, inherited));
#ifdef __SANITIZE_ADDRESS__
    check_fork(child_live, false); /* a child calls no slot, so the plugin's records would count as leaks */
#else
    check_fork(child_live, true);
#endif
    CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_OK(weft_add(rig.queue, inherited, inherited, inherited));
    vector_expect(rig.queue, inherited, 0, 4);
}

const check_case handle_cases[] = {
    CASE(wefts_own_handles_come_back_as_they_were),
    CASE(bad_queues_and_contexts_are_refused),
    CASE(an_out_of_order_queue_is_refused),
    CASE(a_queue_without_profiling_has_events_but_no_times),
    CASE(the_users_commands_take_their_turn),
    CASE(a_context_may_hold_several_devices),
    CASE(sub_devices_are_devices),
    CASE(a_forked_child_loses_the_driver_and_the_parent_does_not),
    {0},
};
