/* Runs a CUDA C kernel, cuda_matmul.cu, which takes a struct by value. For speed, use weft_matmul instead. */
#include "beside.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { M = 300, K = 200, N = 100, BLOCK = 16 };

static float a[M][K], b[K][N], c[M][N];

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static size_t whole_blocks(size_t length) {
    return (length + BLOCK - 1) / BLOCK * BLOCK;
}

/* The inputs are small integers, so that the product is exact. */
static size_t count_wrong(void) {
    size_t wrong = 0;
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            float expected = 0;
            for (int k = 0; k < K; k++)
                expected += a[i][k] * b[k][j];
            wrong += c[i][j] != expected;
        }
    }
    return wrong;
}

int main(void) {
    for (int k = 0; k < K; k++) {
        for (int i = 0; i < M; i++)
            a[i][k] = (float)((i + 2 * k) % 7 - 3);
        for (int j = 0; j < N; j++)
            b[k][j] = (float)((3 * k + j) % 11 - 5);
    }

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_CUDA_C, &device));
    check(weft_queue_create(device, &queue));
    check(weft_program_load(device, beside_program("cuda_matmul.cu"), NULL, &program));
    check(weft_kernel_get(program, "matmul", &kernel));

    /* Laid out as the kernel's Sizes is. */
    const struct { int m, n, k; } sizes = {M, N, K};
    weft_arg args[] = {
        weft_in(weft_host_matrix(a, WEFT_F32, M, K)),
        weft_in(weft_host_matrix(b, WEFT_F32, K, N)),
        weft_out(weft_host_matrix(c, WEFT_F32, M, N)),
        weft_bytes(&sizes, sizeof sizes),
    };
    /* `global` counts threads, not blocks: it is gridDim times blockDim. */
    weft_range range = {.rank = 2, .global = {whole_blocks(N), whole_blocks(M)}, .local = {BLOCK, BLOCK}};
    check(weft_launch(queue, kernel, range, args, 4));

    size_t wrong = count_wrong();
    printf("Multiplied %dx%d by %dx%d in CUDA C on %s: %zu wrong.\n", M, K, K, N,
           weft_device_describe(device)->selector, wrong);

    weft_kernel_release(kernel);
    weft_program_release(program);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
