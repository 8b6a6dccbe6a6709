/* Runs the frozen output of `weft compile` on an NVIDIA GPU, with both compilers hidden. */
#include "check.h"

#include <stdlib.h>
#include <unistd.h>

static weft_device *device;
static weft_queue *queue;

static void launch(const char *path, const char *name, weft_range range, const weft_arg *args, size_t count) {
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    CHECK_OK(weft_program_load(device, path, NULL, &program));
    CHECK_OK(weft_kernel_get(program, name, &kernel));
    CHECK_OK(weft_launch(queue, kernel, range, args, count));
    weft_kernel_release(kernel);
    weft_program_release(program);
}

static void opencl_c_keeps_its_local_and_constant_arguments(void) {
    enum { GROUP = 5, ITEMS = 3 * GROUP, COUNT = ITEMS - 2 };
    struct {
        float near, far;
        int32_t count;
    } by = {2, 100, COUNT};
    float in[COUNT], out[COUNT] = {0}, bias = 0.5F;
    for (int i = 0; i < COUNT; i++)
        in[i] = (float)(i + 1);
    weft_arg args[] = {weft_in(weft_host_vector(in, WEFT_F32, COUNT)),
                       weft_out(weft_host_vector(out, WEFT_F32, COUNT)),
                       weft_local(GROUP),
                       weft_local(GROUP * sizeof(float)),
                       weft_in(weft_host_scalar(&bias, WEFT_F32)),
                       weft_bytes(&by, sizeof by)};
    launch("blend.ptx", "blend", (weft_range){1, {ITEMS}, {GROUP}}, args, COUNT_OF(args));
    for (int i = 0; i < COUNT; i++) {
        int mirror = i / GROUP * GROUP + GROUP - 1 - i % GROUP;
        CHECK(out[i] == 2 * in[i] + 100 * (mirror < COUNT ? in[mirror] : 0) + bias);
    }
}

static void opencl_c_knows_a_range_that_cuda_cannot_hold(void) {
    enum { ROWS = 70001 };
    static uint32_t out[ROWS][2];
    weft_arg arg = weft_out(weft_host_matrix(out, WEFT_U32, ROWS, 2));
    launch("blend.ptx", "where", (weft_range){2, {2, ROWS}, {0}}, &arg, 1);
    for (uint32_t row = 0; row < ROWS; row++)
        CHECK(out[row][0] == row * 4 + 2 && out[row][1] == row * 4 + 2);
}

static void cuda_c_keeps_its_instances(void) {
    enum { COUNT = 4 };
    int32_t shape[] = {COUNT, 2}, in[2 * COUNT] = {1, 0, 2, 0, 3, 0, 4, 0}, out[COUNT] = {0};
    weft_arg args[] = {weft_in(weft_host_vector(in, WEFT_I32, COUNT_OF(in))),
                       weft_out(weft_host_vector(out, WEFT_I32, COUNT)), weft_bytes(shape, sizeof shape),
                       weft_local(sizeof out)};
    launch("reverse.ptx", "reverse<int>", (weft_range){1, {COUNT}, {COUNT}}, args, COUNT_OF(args));
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(out[i], COUNT - i);
}

static void run(const check_case *each) {
    if (weft_device_open("cuda", WEFT_FEATURE_PTX, &device) != WEFT_OK)
        check_skip("%s", weft_last_error());
    CHECK(!(weft_device_describe(device)->features & (WEFT_FEATURE_OPENCL_C | WEFT_FEATURE_CUDA_C)));
    CHECK_OK(weft_queue_create(device, &queue));
    each->run();
    weft_queue_release(queue);
    weft_device_release(device);
}

int main(int argc, char **argv) {
    CHECK_THAT(argc == 2 && chdir(argv[1]) == 0, "usage: cuda-stored-programs FOLDER, that of format 1");
    setenv("WEFT_CLANG", "/nonexistent", 1);
    setenv("WEFT_NVRTC", "/nonexistent", 1);
    const check_case cases[] = {CASE(opencl_c_keeps_its_local_and_constant_arguments),
                                CASE(opencl_c_knows_a_range_that_cuda_cannot_hold),
                                CASE(cuda_c_keeps_its_instances)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
