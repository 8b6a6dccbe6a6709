/* The least that a program does to get a sum from Weft. */
#include "tools/peers/first_result.h"

#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/weft.h>

static void check(weft_status status) {
    if (status != WEFT_OK)
        errx(EXIT_FAILURE, "%s", weft_last_error());
}

int main(int argc, char **argv) {
    static float inputs[2][FIRST_COUNT], sum[FIRST_COUNT];
    if (argc != 2 || recv(STDIN_FILENO, inputs, sizeof inputs, MSG_WAITALL) != sizeof inputs)
        errx(EXIT_FAILURE, "this program is for weft-peers --set calls");

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(argv[1], 0, &device));
    check(weft_queue_create(device, &queue));
    check(weft_add(queue, weft_host_vector(inputs[0], WEFT_F32, FIRST_COUNT),
                   weft_host_vector(inputs[1], WEFT_F32, FIRST_COUNT),
                   weft_host_vector(sum, WEFT_F32, FIRST_COUNT)));
    bool sent = write(STDIN_FILENO, sum, sizeof sum) == sizeof sum;
    weft_queue_release(queue);
    weft_device_release(device);
    return sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
