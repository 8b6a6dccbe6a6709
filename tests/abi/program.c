/* A program as a user built it against an earlier release. It passes each kind of struct and constant that
 * the API has, so it must use nothing newer than the oldest release. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition))

static _Noreturn void fail(const char *condition) {
    fprintf(stderr, "%s is false; the last error is: %s\n", condition, weft_last_error());
    exit(EXIT_FAILURE);
}

static void use_builtins(weft_device *device, weft_queue *queue) {
    const float a[] = {1, 2, 3, 4, 5, 6};
    float c[4] = {0}, largest[2] = {0};
    weft_buffer *buffer;
    EXPECT(weft_buffer_create(device, sizeof a, &buffer) == WEFT_OK);
    weft_view x = weft_matrix(buffer, WEFT_F32, 2, 3), host = weft_host_matrix(a, WEFT_F32, 2, 3);
    EXPECT(x.buffer == buffer && x.dtype == WEFT_F32 && x.rank == 2 && x.shape[1] == 3 && x.strides[0] == 3);
    EXPECT(weft_add(queue, host, host, x) == WEFT_OK);
    EXPECT(weft_scan(queue, WEFT_SUM, WEFT_EXCLUSIVE, x, x) == WEFT_OK); /* 0 2 6, 0 8 18 */
    EXPECT(weft_reduce(queue, WEFT_MAX, x, weft_host_vector(largest, WEFT_F32, 2)) == WEFT_OK);
    EXPECT(largest[0] == 6 && largest[1] == 18);
    EXPECT(weft_gemm(queue, 0.5, x, weft_transpose(host), 0, weft_host_matrix(c, WEFT_F32, 2, 2),
                     WEFT_PRECISION_IEEE) == WEFT_OK);
    EXPECT(c[0] == 11 && c[1] == 23 && c[2] == 35 && c[3] == 74);
    EXPECT(weft_matmul(queue, x, x, x) == WEFT_INVALID_ARGUMENT);
    weft_buffer_release(buffer);
}

static void use_a_kernel(weft_device *device, weft_queue *queue) {
    const char *source = "kernel void scale(global int *x, int by) { x[get_global_id(0)] *= by; }";
    int32_t x[] = {1, 2, 3}, by = 7;
    weft_program *program;
    weft_kernel *kernel;
    EXPECT(weft_program_build(device, WEFT_OPENCL_C, source, NULL, &program) == WEFT_OK);
    EXPECT(weft_kernel_get(program, "scale", &kernel) == WEFT_OK);
    const weft_arg args[] = {weft_inout(weft_host_vector(x, WEFT_I32, 3)), weft_value(&by, WEFT_I32)};
    EXPECT(weft_launch(queue, kernel, (weft_range){.rank = 1, .global = {3}}, args, 2) == WEFT_OK);
    EXPECT(x[0] == 7 && x[1] == 14 && x[2] == 21);
    weft_kernel_release(kernel);
    weft_program_release(program);
}

int main(void) {
    weft_device *device;
    weft_queue *queue;
    weft_event *event;
    EXPECT(weft_device_open(NULL, 0, &device) == WEFT_OK);
    const weft_device_info *info = weft_device_describe(device);
    EXPECT(strncmp(info->selector, info->backend, strlen(info->backend)) == 0 && info->max_buffer_bytes > 0);
    EXPECT(weft_queue_create(device, &queue) == WEFT_OK);
    use_builtins(device, queue);
    if (info->features & WEFT_FEATURE_OPENCL_C)
        use_a_kernel(device, queue);
    EXPECT(weft_event_record(queue, &event) == WEFT_OK && weft_event_wait(event) == WEFT_OK);
    printf("The program ran on %s.\n", info->selector);
    weft_event_release(event);
    weft_queue_release(queue);
    weft_device_release(device);
    return EXIT_SUCCESS;
}
