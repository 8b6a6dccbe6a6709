/* Runs a kernel of your own: transpose.cl, which is plain OpenCL C, on a CUDA or an OpenCL device. */
#include "beside.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { ROWS = 300, COLS = 500, TILE = 16 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static size_t whole_tiles(size_t length) {
    return (length + TILE - 1) / TILE * TILE;
}

int main(void) {
    static float in[ROWS][COLS], out[COLS][ROWS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            in[i][j] = (float)(i * COLS + j + 1);

    /* Ask for the best device that can compile the language. */
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_OPENCL_C, &device));
    check(weft_queue_create(device, &queue));

    /* The first run compiles the file, and later ones find it in the cache. */
    char define[32];
    snprintf(define, sizeof define, "-DTILE=%d", TILE);
    const char *options[] = {define, NULL};
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    check(weft_program_load(device, beside_program("transpose.cl"), options, &program));
    check(weft_kernel_get(program, "transpose", &kernel));

    /* weft_in and weft_out say which way each array has to travel. */
    const uint32_t rows = ROWS, cols = COLS;
    weft_arg args[] = {
        weft_in(weft_host_matrix(in, WEFT_F32, ROWS, COLS)),
        weft_out(weft_host_matrix(out, WEFT_F32, COLS, ROWS)),
        weft_value(&rows, WEFT_U32),
        weft_value(&cols, WEFT_U32),
    };
    weft_range range = {.rank = 2, .global = {whole_tiles(COLS), whole_tiles(ROWS)}, .local = {TILE, TILE}};
    check(weft_launch(queue, kernel, range, args, 4));

    size_t wrong = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            wrong += out[j][i] != in[i][j];
    printf("Transposed %dx%d on %s: %zu wrong.\n", ROWS, COLS, weft_device_describe(device)->selector, wrong);

    weft_kernel_release(kernel);
    weft_program_release(program);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
