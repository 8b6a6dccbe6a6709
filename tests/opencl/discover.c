/* Which devices the plugin offers, and the reason that it gives when there are none. */
#include "backends/opencl/discover.h"
#include "tests/opencl/stand_in.h"
#include "tests/opencl/unit.h"

#include <stdlib.h>

static const weft_backend *backend;

static const stand_in_device gpu = {"a GPU", .type = CL_DEVICE_TYPE_GPU,
                                    .extensions = "cl_a cl_khr_device_uuid"};
static const stand_in_device cpu = {"a CPU", .type = CL_DEVICE_TYPE_CPU, .has_f64 = true,
                                    .divides_exactly = true};
static const stand_in_device old = {"an old card", .type = CL_DEVICE_TYPE_GPU, .version = "OpenCL 1.1 Mesa"};
static const stand_in_device bare = {"a bare card", .type = CL_DEVICE_TYPE_GPU, .lacks_compiler = true};
static const stand_in_device cramped = {"a cramped card", .type = CL_DEVICE_TYPE_GPU, .is_cramped = true};

static int start(void **state) {
    (void)state;
    backend = stand_in_start();
    return 0;
}

static void discovery_fails(weft_status status, const char *cause, const char *remedy) {
    assert_int_equal(backend->discover(NULL), status);
    assert_mentions(stand_in.message, cause);
    assert_mentions(stand_in.message, remedy);
    assert_int_equal(stand_in.offer_count, 0);
}

static void a_missing_loader_is_named(void **state) {
    (void)state;
    stand_in.lacks_loader = true;
    discovery_fails(WEFT_NOT_FOUND, "libOpenCL.so.1", "ocl-icd-libopencl1");
}

static void an_old_loader_is_refused(void **state) {
    (void)state;
    stand_in.missing_function = "clEnqueueMarkerWithWaitList";
    discovery_fails(WEFT_UNSUPPORTED, "clEnqueueMarkerWithWaitList", "OpenCL 1.2");
}

static void a_core_without_the_newest_functions_is_refused(void **state) {
    (void)state;
    static weft_host older;
    older = *host;
    older.revision = 2;
    backend = weft_backend_entry(&older);
    discovery_fails(WEFT_UNSUPPORTED, "newer than libweft", "one release");
}

static void no_platform_is_an_absence(void **state) {
    (void)state;
    discovery_fails(WEFT_NOT_FOUND, "no OpenCL platform", "pocl-opencl-icd");
}

static void bad_platforms_add(void) {
    stand_in.platforms[0] = (stand_in_platform){.name = "Empty"};
    stand_in.platforms[1] = (stand_in_platform){"Broken", CL_OUT_OF_HOST_MEMORY, {gpu}};
    stand_in.platforms[2] = (stand_in_platform){"Unfit", .devices = {old, bare, cramped}};
}

static void each_unusable_platform_and_device_has_its_reason(void **state) {
    (void)state;
    bad_platforms_add();
    discovery_fails(WEFT_NOT_FOUND, "Empty has no devices", "pocl-opencl-icd");
    assert_mentions(stand_in.message, "Broken failed clGetDeviceIDs with CL_OUT_OF_HOST_MEMORY (-6)");
    assert_mentions(stand_in.message, "an old card is older than OpenCL 1.2");
    assert_mentions(stand_in.message, "a bare card has no compiler");
    assert_mentions(stand_in.message, "a cramped card has too little room");
}

static void ordinals_count_usable_devices_across_platforms(void **state) {
    (void)state;
    bad_platforms_add();
    stand_in.platforms[2].devices[3] = cpu;
    stand_in.platforms[3] = (stand_in_platform){"Good", .devices = {gpu}};
    assert_int_equal(backend->discover(NULL), WEFT_OK);
    assert_int_equal(stand_in.offer_count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(stand_in.offers[i].ordinal, i);
        assert_string_equal(stand_in.offers[i].name, i == 0 ? cpu.name : gpu.name);
        assert_ptr_equal(found_device_at((uint32_t)i)->platform, &stand_in.platforms[2 + i]);
    }
}

static void offers_follow_the_device(void **state) {
    (void)state;
    stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {gpu, cpu}};
    assert_int_equal(backend->discover(NULL), WEFT_OK);

    const weft_offer *offer = &stand_in.offers[0];
    assert_int_equal(offer->rank, WEFT_RANK_PORTABLE_GPU);
    assert_true(offer->flags & WEFT_OFFER_GPU);
    assert_false(offer->flags & WEFT_OFFER_EXACT_DIVIDE);
    assert_int_equal(offer->max_group_size, 512);
    assert_memory_equal(offer->uuid, "fifteen letters", sizeof offer->uuid);
    assert_int_equal(offer->features, WEFT_FEATURE_OPENCL_C);
    assert_int_equal(offer->matmul_dtypes, WEFT_DTYPE_BIT(WEFT_F32));
    assert_int_equal(offer->convert_dtypes,
                     WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16) | WEFT_DTYPE_BIT(WEFT_F32));
    assert_false((offer->add_dtypes | offer->scan_dtypes | offer->reduce_dtypes) & WEFT_DTYPE_BIT(WEFT_F64));

    offer = &stand_in.offers[1];
    assert_int_equal(offer->rank, WEFT_RANK_CPU_DRIVER);
    assert_false(offer->flags & WEFT_OFFER_GPU);
    assert_true(offer->flags & WEFT_OFFER_EXACT_DIVIDE);
    assert_memory_equal(offer->uuid, (uint8_t[16]){0}, sizeof offer->uuid);
    assert_int_equal(offer->features, WEFT_FEATURE_OPENCL_C | WEFT_FEATURE_F64);
    assert_true(offer->add_dtypes & offer->scan_dtypes & offer->reduce_dtypes & offer->matmul_dtypes &
                WEFT_DTYPE_BIT(WEFT_F64));
}

static void the_kernels_shape_can_be_forced(void **state) {
    static const struct {
        const char *setting;
        bool cpu_kernels[2];
    } cases[] = {
        {"", {false, true}}, {"  ", {false, true}}, {"gpu", {false, false}}, {" CpU\t", {true, true}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(state);
        stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {gpu, cpu}};
        setenv("WEFT_OPENCL_KERNELS", cases[i].setting, 1);
        assert_int_equal(backend->discover(NULL), WEFT_OK);
        for (uint32_t ordinal = 0; ordinal < 2; ordinal++)
            assert_int_equal(found_device_at(ordinal)->limits.cpu_kernels, cases[i].cpu_kernels[ordinal]);
    }
}

static void a_cpu_with_no_vectors_gets_the_gpu_kernels(void **state) {
    (void)state;
    stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {cpu}};
    stand_in.platforms[0].devices[0].lacks_vectors = true;
    assert_int_equal(backend->discover(NULL), WEFT_OK);
    assert_false(found_device_at(0)->limits.cpu_kernels);
}

static void an_unknown_shape_is_refused(void **state) {
    (void)state;
    stand_in.platforms[0] = (stand_in_platform){"Good", .devices = {gpu}};
    setenv("WEFT_OPENCL_KERNELS", "gpus", 1);
    discovery_fails(WEFT_INVALID_ARGUMENT, "WEFT_OPENCL_KERNELS is \"gpus\"", "gpu or cpu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_missing_loader_is_named, start),
        cmocka_unit_test_setup(an_old_loader_is_refused, start),
        cmocka_unit_test_setup(a_core_without_the_newest_functions_is_refused, start),
        cmocka_unit_test_setup(no_platform_is_an_absence, start),
        cmocka_unit_test_setup(each_unusable_platform_and_device_has_its_reason, start),
        cmocka_unit_test_setup(ordinals_count_usable_devices_across_platforms, start),
        cmocka_unit_test_setup(offers_follow_the_device, start),
        cmocka_unit_test_setup(the_kernels_shape_can_be_forced, start),
        cmocka_unit_test_setup(a_cpu_with_no_vectors_gets_the_gpu_kernels, start),
        cmocka_unit_test_setup(an_unknown_shape_is_refused, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
