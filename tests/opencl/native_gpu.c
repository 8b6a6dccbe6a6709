/* What only a GPU can show: memory that runs out, and work that fails. The fault comes last, since it may end
 * every context of the process. */
#include "native.h"

#include <stdio.h>

#define PIECE ((size_t)1 << 28)

enum { MOST_PIECES = 2048 };

static const float seven = 7;
static weft_buffer *pieces[MOST_PIECES];

/* Each piece is written, so that the driver cannot put it off. */
static size_t memory_fill(void) {
    for (size_t count = 0; count < MOST_PIECES; count++) {
        weft_status status = weft_buffer_create(rig.device, PIECE, &pieces[count]);
        if (!status)
            status = weft_fill(rig.queue, weft_host_scalar(&seven, WEFT_F32),
                               weft_vector(pieces[count], WEFT_F32, PIECE / sizeof seven));
        if (status) {
            CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "release");
            printf("after %zu MiB: %s\n", count * (PIECE >> 20), weft_last_error());
            weft_buffer_release(pieces[count]);
            return count;
        }
    }
    check_fail(__FILE__, __LINE__, "the memory never ran out");
}

static void a_full_device_goes_on(void) {
    weft_view small = vector_counting(0, 100);
    CHECK_OK(weft_add(rig.queue, small, small, small));
    size_t count = memory_fill();
    CHECK(count * PIECE > weft_device_describe(rig.device)->memory_bytes / 2);
    vector_expect(rig.queue, weft_vector(pieces[0], WEFT_F32, 100), 7, 0);
    vector_expect(rig.queue, weft_vector(pieces[count - 1], WEFT_F32, 100), 7, 0);
    while (count > 0)
        weft_buffer_release(pieces[--count]);

    /* The pool now holds all the memory, and the driver has given none yet to this buffer. */
    weft_view lazy = vector_wrap(memory_create(rig.context, 0, 4 * PIECE, NULL), PIECE);
    CHECK_OK(weft_add(rig.queue, small, small, weft_vector(lazy.buffer, WEFT_F32, 100)));
    vector_expect(rig.queue, weft_vector(lazy.buffer, WEFT_F32, 100), 0, 4);
}

/* PoCL 3.1 aborts at this, so it is no usual case. NVIDIA drops the add, and completes the next marker. */
static void work_behind_a_cancelled_command_is_done_or_reported(void) {
    weft_view x = vector_counting(0, 100);
    cl_event gate = clCreateUserEvent(rig.context, NULL);
    CHECK_CL(clEnqueueBarrierWithWaitList(rig.native, 1, &gate, NULL));
    CHECK_OK(weft_add(rig.queue, x, x, x));
    CHECK_CL(clSetUserEventStatus(gate, -1));
    CHECK_CL(clReleaseEvent(gate));
    clFinish(rig.native);
    weft_status status = weft_queue_finish(rig.queue);
    if (status)
        CHECK_FAILS(status, WEFT_DEVICE_LOST, "restart");
    else
        vector_expect(rig.queue, x, 0, 2);
}

static void a_fault_loses_the_device(void) {
    weft_view x = vector_counting(0, 100);
    weft_kernel *stray = kernel_build(rig.device, "stray");
    weft_arg args[] = {weft_inout(x), weft_value(&(int64_t){INT64_C(1) << 42}, WEFT_I64)};
    weft_status status = weft_launch(rig.queue, stray, (weft_range){1, {1}, {1}}, args, 2);
    CHECK_FAILS(status ? status : weft_queue_finish(rig.queue), WEFT_DEVICE_LOST, "restart");
    puts(weft_last_error());
    CHECK_FAILS(weft_add(rig.queue, x, x, x), WEFT_DEVICE_LOST, "restart");
    weft_kernel_release(stray);
}

const check_case gpu_cases[] = {CASE(a_full_device_goes_on),
                                CASE(work_behind_a_cancelled_command_is_done_or_reported),
                                CASE(a_fault_loses_the_device),
                                {0}};
