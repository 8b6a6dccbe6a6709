/* Reads one element of a large buffer back. Only its four bytes leave the device. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 1 << 24, WANTED = 12345678 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, 0, &device));
    check(weft_queue_create(device, &queue));
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, COUNT * sizeof(int32_t), &buffer));
    weft_view numbers = weft_vector(buffer, WEFT_I32, COUNT);

    /* Make 0, 3, 6, ... on the device, by scanning threes in place. */
    const int32_t step = 3;
    check(weft_fill(queue, weft_host_scalar(&step, WEFT_I32), numbers));
    check(weft_scan(queue, WEFT_SUM, WEFT_EXCLUSIVE, numbers, numbers));

    /* weft_index narrows the view to one element, and moves nothing. */
    int32_t value = 0;
    check(weft_copy(queue, weft_index(numbers, 0, WANTED), weft_host_scalar(&value, WEFT_I32)));

    bool right = value == step * WANTED;
    printf("Element %d of %d on %s is %d: %s.\n", WANTED, COUNT, weft_device_describe(device)->selector,
           value, right ? "right" : "wrong");

    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
