/* Runs the checks of edges.cl, which needs an NVIDIA GPU, clang and libclc. */
#include "check.h"

static const char *path;

static void built_ins_are_right_at_their_edges(void) {
    weft_device *device = NULL;
    if (weft_device_open("cuda", WEFT_FEATURE_OPENCL_C, &device) != WEFT_OK)
        check_skip("%s", weft_last_error());
    weft_queue *queue = NULL;
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_program_load(device, path, NULL, &program));
    CHECK_OK(weft_kernel_get(program, "edges", &kernel));
    int32_t failed = 0, zero = 0;
    weft_arg args[] = {weft_inout(weft_host_scalar(&failed, WEFT_I32)), weft_value(&zero, WEFT_I32)};
    CHECK_OK(weft_launch(queue, kernel, (weft_range){1, {1}, {1}}, args, COUNT_OF(args)));
    CHECK_OK(weft_queue_finish(queue));
    CHECK_THAT(failed == 0, "the check at %s:%d failed", path, failed);
    weft_kernel_release(kernel);
    weft_program_release(program);
    weft_queue_release(queue);
    weft_device_release(device);
}

static void run(const check_case *each) {
    each->run();
}

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    path = arguments[1];
    const check_case cases[] = {CASE(built_ins_are_right_at_their_edges)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
