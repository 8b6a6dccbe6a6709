/* Multiplies two matrices in device buffers, where data stays from one call to the next. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { M = 300, K = 200, N = 100 };

static float a[M][K], b[K][N], c[M][N];

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static weft_view create_matrix(weft_device *device, size_t rows, size_t cols) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, rows * cols * sizeof(float), &buffer));
    return weft_matrix(buffer, WEFT_F32, rows, cols);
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
    check(weft_device_open(NULL, 0, &device));
    check(weft_queue_create(device, &queue));
    weft_view device_a = create_matrix(device, M, K);
    weft_view device_b = create_matrix(device, K, N);
    weft_view device_c = create_matrix(device, M, N);

    /* A queue works in order, so the last copy waits for the product. */
    check(weft_copy(queue, weft_host_matrix(a, WEFT_F32, M, K), device_a));
    check(weft_copy(queue, weft_host_matrix(b, WEFT_F32, K, N), device_b));
    check(weft_matmul(queue, device_a, device_b, device_c));
    check(weft_copy(queue, device_c, weft_host_matrix(c, WEFT_F32, M, N)));

    size_t wrong = count_wrong();
    printf("Multiplied %dx%d by %dx%d on %s: %zu wrong.\n", M, K, K, N,
           weft_device_describe(device)->selector, wrong);

    weft_buffer_release(device_a.buffer);
    weft_buffer_release(device_b.buffer);
    weft_buffer_release(device_c.buffer);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
