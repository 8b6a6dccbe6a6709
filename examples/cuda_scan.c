/* Runs two instances of a CUDA C template, cuda_scan.cu, which uses extern __shared__ memory. */
#include "beside.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 1000 }; /* one block holds at most 1024 threads */

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

/* As name<<<1, COUNT, shared_bytes>>>(in, out). The instance is compiled when it is first asked for. */
static void scan(weft_queue *queue, weft_program *program, const char *name, weft_dtype dtype, const void *in,
                 void *out) {
    weft_kernel *kernel = NULL;
    check(weft_kernel_get(program, name, &kernel));
    weft_arg args[] = {
        weft_in(weft_host_vector(in, dtype, COUNT)),
        weft_out(weft_host_vector(out, dtype, COUNT)),
        weft_local(COUNT * weft_dtype_size(dtype)),
    };
    check(weft_launch(queue, kernel, (weft_range){.rank = 1, .global = {COUNT}, .local = {COUNT}}, args, 3));
    weft_kernel_release(kernel);
}

int main(void) {
    /* Quarters add up exactly, so the check needs no tolerance. */
    static int32_t ints[COUNT], int_sums[COUNT];
    static double doubles[COUNT], double_sums[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ints[i] = i % 13 + 1;
        doubles[i] = 0.25 * (i % 7 + 1);
    }

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_program *program = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_CUDA_C, &device));
    check(weft_queue_create(device, &queue));
    check(weft_program_load(device, beside_program("cuda_scan.cu"), NULL, &program));
    scan(queue, program, "scan<int>", WEFT_I32, ints, int_sums);
    scan(queue, program, "scan<double>", WEFT_F64, doubles, double_sums);

    size_t wrong = 0;
    int32_t int_sum = 0;
    double double_sum = 0;
    for (int i = 0; i < COUNT; i++) {
        int_sum += ints[i];
        double_sum += doubles[i];
        wrong += (int_sums[i] != int_sum) + (double_sums[i] != double_sum);
    }
    printf("Scanned %d ints and %d doubles in one block on %s: %zu wrong.\n", COUNT, COUNT,
           weft_device_describe(device)->selector, wrong);

    weft_program_release(program);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
