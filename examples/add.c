/* Adds two vectors of a million floats. They are plain arrays: Weft moves them to the device and back. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 1000000 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    static float a[COUNT], b[COUNT], sum[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        a[i] = (float)i;
        b[i] = 0.5f * (float)(i % 1000) + 1;
    }

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, 0, &device));
    check(weft_queue_create(device, &queue));

    /* A call that names host memory returns when it is done with it, so there is nothing to wait for. */
    check(weft_add(queue, weft_host_vector(a, WEFT_F32, COUNT), weft_host_vector(b, WEFT_F32, COUNT),
                   weft_host_vector(sum, WEFT_F32, COUNT)));

    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++)
        wrong += sum[i] != a[i] + b[i];
    printf("Added %d floats on %s: %zu wrong.\n", COUNT, weft_device_describe(device)->selector, wrong);

    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
