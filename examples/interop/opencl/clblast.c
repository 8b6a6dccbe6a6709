/* CLBlast works on Weft's buffers, in Weft's queue, between two of Weft's own calls. Nothing is copied, and
 * only the last call waits. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 4096, EXIT_SKIPPED = 77 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s\n", weft_last_error());
        exit(status == WEFT_NOT_FOUND ? EXIT_SKIPPED : EXIT_FAILURE);
    }
}

int main(void) {
    weft_device *device;
    weft_queue *queue;
    weft_buffer *x_buffer, *y_buffer;
    check(weft_device_open("opencl", 0, &device));
    check(weft_queue_create(device, &queue));
    check(weft_buffer_create(device, COUNT * sizeof(float), &x_buffer));
    check(weft_buffer_create(device, COUNT * sizeof(float), &y_buffer));
    weft_view x = weft_vector(x_buffer, WEFT_F32, COUNT), y = weft_vector(y_buffer, WEFT_F32, COUNT);

    check(weft_for(queue, COUNT, "x, y", "x[i] = i; y[i] = 1;", (weft_arg[]){weft_out(x), weft_out(y)}, 2));

    /* y += 2 x, which gives the odd numbers. */
    cl_command_queue native = (cl_command_queue)weft_queue_native(queue);
    CLBlastStatusCode code = CLBlastSaxpy(COUNT, 2, (cl_mem)weft_buffer_native(x_buffer), 0, 1,
                                          (cl_mem)weft_buffer_native(y_buffer), 0, 1, &native, NULL);
    if (code != CLBlastSuccess) {
        fprintf(stderr, "CLBlast error %d\n", (int)code);
        return EXIT_FAILURE;
    }

    float sum = 0;
    check(weft_reduce(queue, WEFT_SUM, y, weft_host_scalar(&sum, WEFT_F32)));
    printf("%s: the first %d odd numbers sum to %.0f\n", weft_device_describe(device)->name, COUNT, sum);

    CLBlastClearCache();
    weft_buffer_release(x_buffer);
    weft_buffer_release(y_buffer);
    weft_queue_release(queue);
    weft_device_release(device);
    return sum == COUNT * COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
