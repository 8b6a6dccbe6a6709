/* The scan of lookback.cl on a real driver, with its groups run one at a time in a chosen order. No group can
 * then count on an earlier one having run, or ever running while it waits.
 *
 * Usage: opencl-order [TILES], which takes only rows of that many. */
#include "backends/opencl/discover.h"
#include "common/slots.h"
#include "kernels/opencl/layout.h"
#include "tests/opencl/stand_in.h"
#include "tests/opencl/unit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_SKIPPED 77
#define assert_ok(call) assert_string_equal((call) == WEFT_OK ? "" : stand_in.message, "")

enum { FAN = 1 << LOOKBACK_FAN_BITS, LEAP = 104729 /* a prime, above any count of groups */ };

typedef enum order { FORWARD, BACKWARD, SCATTERED, TOGETHER } order;

static size_t rows = 2, tiles = 2 * FAN + 3;
static order current;
static weft_call call;
static weft_memory board;
static __typeof__(cl.EnqueueNDRangeKernel) driver_enqueue;

/* A built-in's first argument is the number of its first group. */
static cl_int groups_enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                             const size_t *items, const size_t *group_size, cl_uint wait_count,
                             const cl_event *waits, cl_event *event) {
    if (current == TOGETHER)
        return driver_enqueue(queue, kernel, rank, offset, items, group_size, wait_count, waits, event);
    cl_int code = CL_SUCCESS;
    for (size_t i = 0, groups = *items / *group_size; i < groups && code == CL_SUCCESS; i++) {
        size_t group = current == FORWARD    ? i
                       : current == BACKWARD ? groups - 1 - i
                                             : (i + 1) * LEAP % groups;
        code = cl.SetKernelArg(kernel, 0, sizeof(kernel_long), &(kernel_long){(kernel_long)group});
        if (code == CL_SUCCESS)
            code = driver_enqueue(queue, kernel, rank, offset, group_size, group_size, 0, NULL,
                                  i + 1 == groups ? event : NULL);
    }
    return code;
}

/* A scan in separate passes would ask too, but for too little to hold a board. */
static weft_status board_allocate(const weft_call *asking, size_t bytes, weft_memory *out) {
    assert_int_equal(board, 0);
    assert_true(bytes >= rows * LOOKBACK_NODES(tiles) * LOOKBACK_WORDS(4) * sizeof(uint32_t));
    weft_status status = memory_alloc(asking->device, bytes, &board);
    *out = board;
    return status;
}

static weft_status offer_ignore(weft_discovery *discovery, const weft_offer *offer) {
    (void)discovery;
    (void)offer;
    return WEFT_OK;
}

static weft_status loader_open(const char *name, void **out) {
    *out = dlopen(name, RTLD_NOW);
    return *out ? WEFT_OK : WEFT_NOT_FOUND;
}

static void (*loader_function(void *library, const char *name))(void) {
    void (*function)(void) = NULL;
    void *address = dlsym(library, name);
    memcpy(&function, &address, sizeof function);
    return function;
}

/* Scans the rows into `out`, which is sent to the device first, as poison. */
static void rows_scan(weft_dtype dtype, weft_scan_kind kind, size_t length, void *in, void *out) {
    size_t bytes = rows * length * weft_dtype_size(dtype);
    weft_scan_task task = {dtype, WEFT_SUM, kind, length, .axes = {1, rows, {rows}}};
    task.in = task.out = (weft_operand){.strides = {(ptrdiff_t)length}, .col_stride = 1};
    assert_ok(memory_alloc(call.device, bytes, &task.in.memory));
    assert_ok(memory_alloc(call.device, bytes, &task.out.memory));
    weft_transfer_task inputs = {in, task.in.memory, 0, 1, bytes, bytes, bytes}, outputs = inputs;
    outputs.host = memset(out, 0xa5, bytes);
    outputs.memory = task.out.memory;
    assert_ok(memory_upload(&call, &inputs));
    assert_ok(memory_upload(&call, &outputs));
    assert_ok(scan_submit(&call, &task));
    assert_ok(memory_download(&call, &outputs));
    assert_ok(queue_finish(call.device, call.queue));
    assert_int_not_equal(board, 0);
    const weft_memory used[] = {task.in.memory, task.out.memory, board};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        memory_free(call.device, used[i], 0);
    board = 0;
}

static uint64_t bits_draw(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 32;
}

static size_t length_of(size_t element_bytes) {
    return tiles * LOOKBACK_STEPS * LOOKBACK_GROUP_SIZE * FOLD_ITEM_ELEMENTS(element_bytes) - 77;
}

static void integers_check(order first, order last) {
    size_t length = length_of(sizeof(uint64_t)), count = rows * length;
    uint64_t *in = test_malloc(2 * count * sizeof *in), *out = in + count;
    for (size_t i = 0; i < count; i++)
        in[i] = bits_draw();
    for (current = first; current <= last; current++) {
        rows_scan(WEFT_U64, WEFT_EXCLUSIVE, length, in, out);
        for (size_t i = 0; i < count; i++) {
            if (out[i] != (i == 0 || i == length ? 0 : out[i - 1] + in[i - 1]))
                fail_msg("in order %d, element %zu is wrong", (int)current, i);
        }
    }
    test_free(in);
}

static void integers_are_exact_in_every_order(void **state) {
    (void)state;
    integers_check(FORWARD, TOGETHER);
}

static void one_group_can_post_three_levels(void **state) {
    (void)state;
    rows = 1;
    tiles = FAN * FAN + FAN + 2;
    integers_check(BACKWARD, BACKWARD);
}

static void floats_have_the_same_bits_in_every_order(void **state) {
    (void)state;
    size_t length = length_of(sizeof(float)), count = rows * length;
    float *in = test_malloc(3 * count * sizeof *in), *first = in + count, *again = first + count;
    for (size_t i = 0; i < count; i++)
        in[i] = (float)(bits_draw() >> 40) * 0x1p-24F;
    current = FORWARD;
    rows_scan(WEFT_F32, WEFT_INCLUSIVE, length, in, first);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (i % length ? sum : 0) + in[i];
        if (!(first[i] >= sum * (1 - 0x1p-21) && first[i] <= sum * (1 + 0x1p-21)))
            fail_msg("element %zu is %.9g, not %.9g", i, first[i], sum);
    }
    for (current++; current <= TOGETHER; current++) {
        rows_scan(WEFT_F32, WEFT_INCLUSIVE, length, in, again);
        assert_int_equal(memcmp(again, first, count * sizeof *first), 0);
    }
    test_free(in);
}

int main(int argc, char **argv) {
    if (argc > 1)
        tiles = strtoul(argv[1], NULL, 10);
    stand_in_start();
    setenv("WEFT_OPENCL_KERNELS", "gpu", 1);
    static weft_host core;
    core = *host;
    core.offer = offer_ignore;
    core.scratch = board_allocate;
    core.library_open = loader_open;
    core.library_function = loader_function;
    weft_backend_entry(&core);

    weft_status status = device_discover(NULL);
    const device_limits *limits = &found_device_at(0)->limits;
    if (!status && (limits->loop_turns || limits->group_size < LOOKBACK_GROUP_SIZE)) {
        puts("skipped: the first device does not use lookback.cl");
        return EXIT_SKIPPED;
    }
    if (!status)
        status = device_open(0, &call.device);
    if (!status)
        status = queue_create(call.device, &call.queue);
    if (status) {
        puts(stand_in.message);
        return status == WEFT_NOT_FOUND ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    driver_enqueue = cl.EnqueueNDRangeKernel;
    cl.EnqueueNDRangeKernel = groups_enqueue;

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_exact_in_every_order),
        cmocka_unit_test(floats_have_the_same_bits_in_every_order),
        cmocka_unit_test(one_group_can_post_three_levels),
    };
    if (argc > 1)
        cmocka_set_test_filter("*_in_every_order");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    queue_destroy(call.device, call.queue);
    device_close(call.device);
    return failures;
}
