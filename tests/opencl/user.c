/* What the plugin asks of a driver for the user's own kernels. */
#include "tests/opencl/stand_in.h"
#include "tests/opencl/unit.h"

#include <stdlib.h>

static const weft_backend *backend;
static weft_call call;
static weft_backend_program *program;
static weft_backend_kernel *kernel;
static const weft_kernel_facts *facts;

static const weft_source source = {
    WEFT_OPENCL_C, "step.cl", "the text", (const char *const[]){"/", NULL}, (const char *const[]){NULL},
    "d1"};

static void device_start(const char *platform, cl_device_type type, const char *extensions) {
    backend = stand_in_start();
    stand_in.platforms[0] =
        (stand_in_platform){platform, .devices = {{"a device", .type = type, .extensions = extensions}}};
    assert_int_equal(backend->discover(NULL), WEFT_OK);
    assert_int_equal(backend->device_open(0, &call.device), WEFT_OK);
}

static weft_status kernel_open(void) {
    weft_status status = backend->program_build(call.device, &source, &program);
    return status ? status : backend->kernel_get(call.device, program, "step", &kernel, &facts);
}

static void kernel_close(void) {
    if (kernel)
        backend->kernel_destroy(call.device, kernel);
    if (program)
        backend->program_destroy(call.device, program);
    kernel = NULL;
    program = NULL;
}

static int gpu_open(void **state) {
    (void)state;
    device_start("Good", CL_DEVICE_TYPE_GPU, NULL);
    return 0;
}

static int all_close(void **state) {
    (void)state;
    kernel_close();
    backend->device_close(call.device);
    assert_int_equal(stand_in.live_objects, 0);
    return 0;
}

static weft_argument view(uintptr_t memory, size_t offset, size_t bytes) {
    return (weft_argument){WEFT_ARGUMENT_MEMORY, bytes, NULL, 2 * memory, offset};
}

static const weft_argument null = {.kind = WEFT_ARGUMENT_MEMORY};

static weft_status launch_over(size_t across, size_t down, size_t group_size, const weft_argument views[3]) {
    static const char value[STAND_IN_STRUCT_BYTES] = {0};
    const weft_argument arguments[STAND_IN_PARAMETERS] = {
        views[0], views[1], views[2], {.kind = WEFT_ARGUMENT_LOCAL}, {.bytes = sizeof value, .value = value}};
    stand_in.part_count = 0;
    return backend->launch(
        &call, &(weft_launch_task){
                   kernel, 2, {across, down, 1}, {group_size, 1, 1}, STAND_IN_PARAMETERS, arguments});
}

#define LAUNCH(...) launch_over(1, 1, 1, (weft_argument[]){__VA_ARGS__})
#define LAUNCH_OVER(...) launch_over(__VA_ARGS__, (weft_argument[]){null, null, null})

static void assert_part(size_t argument, size_t offset, size_t bytes) {
    assert_in_range((uintptr_t)stand_in.buffers[argument], (uintptr_t)stand_in.parts,
                    (uintptr_t)&stand_in.parts[stand_in.part_count - 1]);
    assert_memory_equal(stand_in.buffers[argument], (&(cl_buffer_region){offset, bytes}),
                        sizeof(cl_buffer_region));
}

static void only_views_that_need_it_become_sub_buffers(void **state) {
    (void)state;
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(LAUNCH(view(1, 0, 40), view(1, 0, 40), null), WEFT_OK);
    assert_int_equal(stand_in.part_count, 0);
    assert_ptr_equal(stand_in.buffers[1], 2);
    assert_null(stand_in.buffers[2]);
    assert_int_equal(stand_in.unflushed, 0);

    assert_int_equal(LAUNCH(view(1, 0, 40), view(2, 128, 8), view(3, 0, 12)), WEFT_OK);
    assert_ptr_equal(stand_in.buffers[0], 2);
    assert_part(1, 128, 8);
    assert_part(2, 0, 12);

    assert_int_equal(LAUNCH(view(1, 0, 40), view(1, 256, 8), null), WEFT_OK);
    assert_part(0, 0, 40);
    assert_part(1, 256, 8);

    assert_int_equal(LAUNCH(view(1, 256, 8), view(1, 256, 8), null), WEFT_OK);
    assert_part(0, 256, 8);
    assert_ptr_equal(stand_in.buffers[0], stand_in.buffers[1]);
}

static void a_range_whose_ids_could_wrap_is_refused(void **state) {
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(LAUNCH_OVER((1 << 23) - 1, 1, 256), WEFT_OK);
    assert_int_equal(LAUNCH_OVER(1 << 23, 1, 256), WEFT_INVALID_ARGUMENT);
    assert_mentions(stand_in.message, "2147483648 work-items along axis 0");
    all_close(state);

    device_start("Good", CL_DEVICE_TYPE_CPU, NULL);
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(LAUNCH_OVER(1 << 25, 1, 256), WEFT_OK);
    assert_int_equal(LAUNCH_OVER(1 << 16, 1 << 16, 1), WEFT_INVALID_ARGUMENT);
    assert_mentions(stand_in.message, "65536x65536x1 groups");
}

static void nvidia_may_run_a_larger_group_than_it_states(void **state) {
    stand_in.kernel_group_size = 256;
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(facts->max_group_size, 256);
    all_close(state);

    device_start("Good", CL_DEVICE_TYPE_GPU, "cl_nv_device_attribute_query");
    stand_in.kernel_group_size = 256;
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(facts->max_group_size, 1024);
    stand_in.failing_call = stand_in.calls + STAND_IN_PARAMETERS + 1;
    stand_in.more_failures = 1;
    stand_in.error = CL_OUT_OF_RESOURCES;
    assert_int_equal(LAUNCH_OVER(1, 1, 512), WEFT_INVALID_ARGUMENT);
    assert_mentions(stand_in.message, "at most 256");
}

static void too_many_constants_and_other_languages_are_refused(void **state) {
    (void)state;
    weft_source other = source;
    other.language = WEFT_PTX;
    assert_int_equal(backend->program_build(call.device, &other, &program), WEFT_UNSUPPORTED);
    assert_mentions(stand_in.message, "\"cuda\"");
    stand_in.constant_parameters = 8;
    assert_int_equal(kernel_open(), WEFT_UNSUPPORTED);
    assert_mentions(stand_in.message, "9 __constant parameters");
}

static void a_kernel_without_parameters_builds_where_it_cannot_be_described(void **state) {
    (void)state;
    stand_in.kernel_is_bare = true;
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(stand_in.builds, 3);
    assert_int_equal(facts->parameter_count, 0);
}

static void facts_check(void) {
    assert_int_equal(kernel_open(), WEFT_OK);
    assert_int_equal(facts->offset_alignment, 128);
    assert_int_equal(facts->max_constant_bytes, 64 << 10);
    assert_int_equal(facts->parameter_count, STAND_IN_PARAMETERS);
    assert_string_equal(facts->parameters[1].type, "float");
    assert_int_equal(facts->parameters[1].flags, WEFT_PARAMETER_POINTS_TO_CONST);
    assert_int_equal(facts->parameters[4].bytes, STAND_IN_STRUCT_BYTES);
    kernel_close();
}

static void a_cached_binary_is_used_unless_it_is_refused(void **state) {
    (void)state;
    stand_in.has_cache = true;
    facts_check();
    assert_mentions(stand_in.identity, "Good");
    assert_mentions(stand_in.identity, "a device");
    assert_mentions(stand_in.identity, "release 7");
    facts_check();
    assert_int_equal(stand_in.binary_loads, 1);
    assert_int_equal(stand_in.launches, 1); /* of the probe, which runs on each miss */

    stand_in.failing_call = stand_in.calls + 2;
    stand_in.error = CL_BUILD_PROGRAM_FAILURE;
    facts_check();
    assert_int_equal(stand_in.launches, 2);

    for (size_t whole = stand_in.entry_bytes, bytes = 1; bytes < whole; bytes++) {
        stand_in.entry_bytes = bytes;
        facts_check();
        assert_int_equal(stand_in.launches, 2 + bytes);
        assert_int_equal(stand_in.entry_bytes, whole);
    }
}

static void pocl_is_asked_for_no_binary_while_it_keeps_its_own(void **state) {
    for (size_t is_off = 0; is_off < 2; is_off++) {
        all_close(state);
        assert_int_equal(setenv("POCL_KERNEL_CACHE", is_off ? "0" : "1", 1), 0);
        device_start("Portable Computing Language", CL_DEVICE_TYPE_CPU, NULL);
        stand_in.has_cache = true;
        facts_check();
        facts_check();
        assert_int_equal(stand_in.binary_loads, is_off);
        assert_int_equal(stand_in.launches, 1);
    }
}

static void a_new_driver_is_a_cache_miss(void **state) {
    (void)state;
    stand_in.has_cache = true;
    const char *releases[] = {"release 7", "release 7", "release 8"};
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        backend->device_close(call.device);
        stand_in.platforms[0].devices[0].release = releases[i];
        assert_int_equal(backend->device_open(0, &call.device), WEFT_OK);
        facts_check();
        assert_int_equal(stand_in.binary_loads, i > 0);
    }
}

static void the_binary_of_a_contexts_later_device_is_cached(void **state) {
    (void)state;
    stand_in.has_cache = true;
    stand_in.devices_before = 2;
    facts_check();
    facts_check();
    assert_int_equal(stand_in.binary_loads, 1);
    assert_int_equal(stand_in.launches, 1);
}

#define ON_GPU(test) cmocka_unit_test_setup_teardown(test, gpu_open, all_close)

static void the_driver_is_never_given_w(void **state) {
    (void)state;
    weft_source quiet = source;
    quiet.flags = (const char *const[]){"-w", NULL};
    assert_int_equal(kernel_open(), WEFT_OK);
    kernel_close();
    assert_int_equal(backend->program_build(call.device, &quiet, &program), WEFT_OK);
    assert_false(stand_in.was_given_w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_GPU(only_views_that_need_it_become_sub_buffers),
        ON_GPU(a_range_whose_ids_could_wrap_is_refused),
        ON_GPU(nvidia_may_run_a_larger_group_than_it_states),
        ON_GPU(too_many_constants_and_other_languages_are_refused),
        ON_GPU(a_kernel_without_parameters_builds_where_it_cannot_be_described),
        ON_GPU(a_cached_binary_is_used_unless_it_is_refused),
        ON_GPU(pocl_is_asked_for_no_binary_while_it_keeps_its_own),
        ON_GPU(the_driver_is_never_given_w),
        ON_GPU(a_new_driver_is_a_cache_miss),
        ON_GPU(the_binary_of_a_contexts_later_device_is_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
