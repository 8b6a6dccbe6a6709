#include <stdlib.h>
#include <string.h>

#include "cases.h"

weft_device *device;
weft_queue *queue;

void check_scan(weft_queue *on, weft_buffer *buffer, size_t count) {
    uint32_t *values = check_calloc(count, sizeof *values), sum = 0;
    for (uint32_t i = 0; i < count; i++)
        values[i] = i * i;
    weft_view x = weft_vector(buffer, WEFT_U32, count), host = weft_host_vector(values, WEFT_U32, count);
    CHECK_OK(weft_copy(on, host, x));
    CHECK_OK(weft_scan(on, WEFT_SUM, WEFT_INCLUSIVE, x, x));
    CHECK_OK(weft_copy(on, x, host));
    for (uint32_t i = 0; i < count; i++)
        CHECK_EQUAL(values[i], sum += i * i);
    free(values);
}

void check_works(weft_device *which) {
    enum { COUNT = 100001 };
    weft_queue *own;
    weft_buffer *buffer;
    CHECK_OK(weft_queue_create(which, &own));
    CHECK_OK(weft_buffer_create(which, COUNT * sizeof(uint32_t), &buffer));
    check_scan(own, buffer, COUNT);
    weft_buffer_release(buffer);
    weft_queue_release(own);
}

static const check_case *running;

static void run_on_gpu(void) {
    weft_status status = weft_device_open("cuda", 0, &device);
    if (status == WEFT_NOT_FOUND)
        check_skip("%s", weft_last_error());
    CHECK_OK(status);
    CHECK_OK(weft_queue_create(device, &queue));
    REAL(cuCtxSetCurrent, (CUcontext)weft_device_native(device));
    running->run();
    weft_queue_release(queue);
    weft_device_release(device);
}

static void run_in_child(const check_case *each) {
    running = each;
    check_fork(run_on_gpu, true);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        const check_case *cases;
    } subjects[] = {{"interop", interop_cases},
                    {"neighbours", neighbour_cases},
                    {"faults", fault_cases},
                    {"full", full_cases},
                    {"soak", soak_cases}};
    const check_case *cases = NULL;
    for (size_t i = 0; argc == 2 && i < COUNT_OF(subjects); i++)
        cases = strcmp(argv[1], subjects[i].name) == 0 ? subjects[i].cases : cases;
    CHECK_THAT(cases,
               "usage: cuda-on-gpu interop|neighbours|faults|full|soak; the last two need the GPU alone");
    size_t count = 0;
    while (cases[count].name)
        count++;
    return check_run(cases, count, run_in_child, NULL);
}
