/* Runs the calls with the given numbers, for a sanitizer to watch. Each operand has an allocation of just its
 * own size. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/interop.h>

#include "check.h"
#include "layout.h"
#include "real.h"
#include "tests/cuda/draw.h"

/* Each makes an ordinary value of every float type, or a NaN, which a split product must do without. */
enum { ORDINARY_BYTE = 0x3C, NAN_BYTE = 0xFF };

/* The fallback of a dearer split product is a plain kernel, which has a call of its own. */
enum { NAN_COST_MAX = 1 << 24 };

static void free_memory(void *address) {
    REAL(cuMemFree, (CUdeviceptr)address);
}

static void replay(weft_device *device, weft_queue *queue, draw call, unsigned char byte) {
    for (int i = 0; i < call.view_count; i++) {
        size_t bytes = layout_end(&call.views[i]) * weft_dtype_size(call.views[i].dtype);
        CUdeviceptr address = 0;
        REAL(cuMemAlloc, &address, bytes);
        REAL(cuMemsetD8Async, address, byte, bytes, (CUstream)weft_queue_native(queue));
        CHECK_OK(
            weft_buffer_wrap(device, address, bytes, free_memory, (void *)address, &call.views[i].buffer));
    }
    CHECK_OK(draw_submit(queue, &call));
    CHECK_OK(weft_queue_finish(queue));
    for (int i = 0; i < call.view_count; i++)
        weft_buffer_release(call.views[i].buffer);
}

int main(int argc, char **argv) {
    CHECK_THAT(argc > 1, "usage: cuda-replay NUMBER..., with numbers from cuda-reach");
    weft_device *device;
    weft_queue *queue;
    CHECK_OK(weft_device_open("cuda", 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    REAL(cuCtxSetCurrent, (CUcontext)weft_device_native(device));
    for (int i = 1; i < argc; i++) {
        draw call = draw_call(strtoull(argv[i], NULL, 10));
        printf("call %s\n", argv[i]);
        fflush(stdout);
        replay(device, queue, call, ORDINARY_BYTE);
        if (call.cost < NAN_COST_MAX && call.kind == DRAW_MATMUL && call.views[1].dtype == WEFT_F32 &&
            call.precision == WEFT_PRECISION_DEFAULT)
            replay(device, queue, call, NAN_BYTE);
    }
    weft_queue_release(queue);
    weft_device_release(device);
    return EXIT_SUCCESS;
}
