/* usage: program SCENE [ARGUMENT], on $WEFT_DEVICE. It knows nothing of tracing. */
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 64, COUNT = SIDE * SIDE };

static weft_device *device;
static weft_queue *queue;
static weft_view numbers;
static float values[COUNT];
static const char *scene, *argument;

static void add(void) {
    CHECK_OK(weft_add(queue, numbers, numbers, numbers));
}

static void expect(float want) {
    CHECK_OK(weft_copy(queue, numbers, weft_host_vector(values, WEFT_F32, COUNT)));
    CHECK(values[0] == want && values[COUNT - 1] == want);
}

static void built_ins(void) {
    weft_view square = weft_matrix(numbers.buffer, WEFT_F32, SIDE, SIDE);
    float total = 0;
    add();
    CHECK_OK(weft_matmul(queue, square, weft_transpose(square), square));
    CHECK_OK(weft_reduce(queue, WEFT_MAX, numbers, weft_host_scalar(&total, WEFT_F32)));
    CHECK(total == 4 * SIDE);
    CHECK_OK(weft_scan(queue, WEFT_MIN, WEFT_INCLUSIVE, numbers, numbers));
    CHECK_INVALID(weft_add(queue, numbers, square, numbers), "shapes");

    weft_queue *second;
    weft_event *event;
    CHECK_OK(weft_queue_create(device, &second));
    CHECK_OK(weft_event_record(queue, &event));
    CHECK_OK(weft_queue_wait(second, event));
    CHECK_OK(weft_add(second, numbers, numbers, numbers));
    weft_event_release(event);
    weft_queue_release(second);
    expect(8 * SIDE);
}

/* The argument is a file with the kernel `twice`. */
static void kernels(void) {
    weft_program *program;
    weft_kernel *kernel;
    weft_arg args[] = {weft_inout(numbers)};
    CHECK_OK(weft_program_load(device, argument, NULL, &program));
    CHECK_OK(weft_kernel_get(program, "twice", &kernel));
    CHECK_OK(weft_launch(queue, kernel, (weft_range){.rank = 1, .global = {COUNT}}, args, 1));
    CHECK_OK(weft_for(queue, COUNT, "x", "x[i] += 1; // \"\\\t\x01\xff\xc3\xa9 %n\n", args, 1));
    add();
    expect(6);
    weft_kernel_release(kernel);
    weft_program_release(program);
}

static void many(void) {
    for (int round = 0; round < 100; round++)
        CHECK_OK(weft_scan(queue, WEFT_MAX, WEFT_INCLUSIVE, numbers, numbers));
    expect(1);
}

static void strided(void) {
    weft_view alternate = weft_index(weft_host_matrix(values, WEFT_F32, COUNT / 2, 2), 1, 0);
    CHECK_OK(weft_copy(queue, alternate, weft_slice(numbers, 0, 0, COUNT / 2)));
}

static void leave(void) {
    add();
    expect(2);
    exit(0);
}

static void die(void) {
    add();
    CHECK_OK(weft_queue_finish(queue));
    _exit(0);
}

static void with_child(void) {
    check_fork(add, false);
    many();
}

/* Keeps its trace open until its input ends. */
static void linger(void) {
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    add();
}

static void need_ptx(void) {
    weft_device *none;
    CHECK_FAILS(weft_device_open(NULL, WEFT_FEATURE_PTX, &none), WEFT_NOT_FOUND, "no device");
}

static void run(void) {
    static const check_case scenes[] = {CASE(built_ins),  CASE(kernels), CASE(many),
                                        CASE(strided),    CASE(leave),   CASE(die),
                                        CASE(with_child), CASE(linger),  CASE(need_ptx)};
    const float one = 1;
    weft_buffer *buffer;
    CHECK_OK(weft_device_open(NULL, 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_buffer_create(device, sizeof values, &buffer));
    numbers = weft_vector(buffer, WEFT_F32, COUNT);
    CHECK_OK(weft_fill(queue, weft_host_scalar(&one, WEFT_F32), numbers));
    const check_case *chosen = scenes;
    while (strcmp(chosen->name, scene) != 0)
        CHECK(++chosen < scenes + COUNT_OF(scenes));
    chosen->run();
    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    scene = argv[1];
    argument = argv[2];
    run();
    return 0;
}
