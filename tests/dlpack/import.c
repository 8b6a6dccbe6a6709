/* Tensors as views. */
#include "fixture.h"

#include <string.h>

static weft_view import(DLManagedTensorVersioned *tensor) {
    weft_view view;
    CHECK_OK(weft_dlpack_import(fixture.device, tensor, &view));
    CHECK(view.buffer && !view.host);
    CHECK_EQUAL(view.rank, tensor->dl_tensor.ndim);
    for (int axis = 0; axis < view.rank; axis++)
        CHECK_EQUAL(view.shape[axis], tensor->dl_tensor.shape[axis]);
    return view;
}

#define CHECK_IMPORTS(made, ...)                                                                             \
    do {                                                                                                     \
        DLManagedTensorVersioned imported = made;                                                            \
        check_context("%s", #made);                                                                          \
        fixture.deletions = 0;                                                                               \
        weft_view view = import(&imported);                                                                  \
        CHECK_HOLDS(view, __VA_ARGS__);                                                                      \
        CHECK_EQUAL(fixture.deletions, 0);                                                                   \
        fixture_release(view);                                                                               \
        CHECK_EQUAL(fixture.deletions, 1);                                                                   \
    } while (0)

static void check_refused(DLManagedTensorVersioned tensor, weft_status status, const char *words) {
    weft_view view = fixture.store;
    check_context("the refusal that says \"%s\"", words);
    CHECK_FAILS(weft_dlpack_import(fixture.device, &tensor, &view), status, "dlpack_import: ", words);
    CHECK(!view.buffer && !view.host && view.dtype == 0);
    CHECK_OK(weft_queue_finish(fixture.queue));
    CHECK_EQUAL(fixture.deletions, 0);
}

static DLManagedTensorVersioned four(void) {
    static int64_t shape[] = {4};
    return fixture_tensor(0, 1, shape, NULL);
}

#define CHECK_REFUSED_WITH(field, value, status, words)                                                      \
    do {                                                                                                     \
        DLManagedTensorVersioned changed = four();                                                           \
        changed.field = value;                                                                               \
        check_refused(changed, status, words);                                                               \
    } while (0)

static void any_strides_are_read(void) {
    CHECK_IMPORTS(fixture_tensor(0, 2, AXES(2, 3), NULL), 0, 1, 2, 3, 4, 5);
    CHECK_IMPORTS(fixture_tensor(61, 1, AXES(3), AXES(1)), 61, 62, 63);
    CHECK_IMPORTS(fixture_tensor(5, 2, AXES(3, 2), AXES(1, 10)), 5, 15, 6, 16, 7, 17);
    CHECK_IMPORTS(fixture_tensor(4, 1, AXES(3), AXES(-2)), 4, 2, 0);
    CHECK_IMPORTS(fixture_tensor(21, 2, AXES(2, 2), AXES(-10, 3)), 21, 24, 11, 14);
    CHECK_IMPORTS(fixture_tensor(7, 2, AXES(2, 2), AXES(0, 1)), 7, 8, 7, 8);
    CHECK_IMPORTS(fixture_tensor(9, 3, AXES(1, 2, 1), AXES(INT64_MAX, 1, INT64_MIN)), 9, 10);
    CHECK_IMPORTS(fixture_tensor(63, 0, NULL, NULL), 63);
    CHECK_IMPORTS(fixture_tensor(1, 8, AXES(2, 1, 1, 1, 1, 1, 1, 2), NULL), 1, 2, 3, 4);
}

static void a_scan_lands_in_the_producers_memory(void) {
    DLManagedTensorVersioned tensor = fixture_tensor(5, 1, AXES(3), AXES(-2));
    weft_view view = import(&tensor);
    CHECK_OK(weft_scan(fixture.queue, WEFT_SUM, WEFT_INCLUSIVE, view, view));
    fixture_release(view);
    CHECK_HOLDS(weft_slice(fixture.store, 0, 0, 7), 0, 9, 2, 8, 4, 5, 6);
    CHECK_EQUAL(fixture.deletions, 1);
}

static void two_tensors_may_overlap(void) {
    DLManagedTensorVersioned low = fixture_tensor(1, 1, AXES(4), NULL),
                             high = fixture_tensor(2, 1, AXES(4), NULL);
    weft_view from = import(&low), to = import(&high);
    CHECK_OK(weft_add(fixture.queue, from, from, to));
    CHECK_HOLDS(weft_slice(fixture.store, 0, 0, 7), 0, 1, 2, 4, 6, 8, 6);
    fixture_release(from);
    fixture_release(to);
    CHECK_EQUAL(fixture.deletions, 2);
}

static void the_last_reference_deletes(void) {
    DLManagedTensorVersioned tensor = four();
    weft_view view = import(&tensor);
    weft_buffer_retain(view.buffer);
    fixture_release(view);
    CHECK_EQUAL(fixture.deletions, 0);
    fixture_release(view);
    CHECK_EQUAL(fixture.deletions, 1);

    tensor.deleter = NULL;
    view = import(&tensor);
    CHECK_HOLDS(view, 0, 1, 2, 3);
    fixture_release(view);
}

static void every_type_is_known(void) {
    for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
        DLManagedTensorVersioned tensor = fixture_tensor(6, 1, AXES(3), AXES(-1));
        tensor.dl_tensor.dtype = fixture_dtypes[dtype];
        weft_view view = import(&tensor);
        CHECK_EQUAL(view.dtype, dtype);
        const int32_t store[] = {0, 1, 2, 3, 4, 5, 6, 7};
        uint64_t got[3];
        size_t size = weft_dtype_size(dtype);
        CHECK_OK(weft_copy(fixture.queue, view, weft_host_vector(got, dtype, 3)));
        for (size_t i = 0; i < 3; i++)
            CHECK(memcmp((char *)got + i * size, (const char *)&store[6] - i * size, size) == 0);
        fixture_release(view);
    }
}

static void an_empty_tensor_needs_no_memory(void) {
    DLManagedTensorVersioned tensor = fixture_tensor(1000, 3, AXES(INT64_MAX, 0, INT64_MAX), NULL);
    tensor.dl_tensor.data = NULL;
    weft_view view = import(&tensor);
    CHECK_OK(weft_add(fixture.queue, view, view, view));
    CHECK_EQUAL(fixture.deletions, 0);
    fixture_release(view);
    CHECK_EQUAL(fixture.deletions, 1);
}

static void a_read_only_tensor_is_no_output(void) {
    DLManagedTensorVersioned tensor = four();
    tensor.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    weft_view view = import(&tensor), other = weft_slice(fixture.store, 0, 8, 4);
    CHECK_INVALID(weft_scan(fixture.queue, WEFT_SUM, WEFT_INCLUSIVE, view, view), "read-only");
    CHECK_INVALID(weft_copy(fixture.queue, other, view), "read-only");
    CHECK_OK(weft_scan(fixture.queue, WEFT_SUM, WEFT_INCLUSIVE, view, other));
    CHECK_HOLDS(other, 0, 1, 3, 6);
    CHECK_HOLDS(view, 0, 1, 2, 3);
    fixture_release(view);
    CHECK_EQUAL(fixture.deletions, 1);

    tensor.flags = DLPACK_FLAG_BITMASK_IS_COPIED;
    view = import(&tensor);
    CHECK_OK(weft_copy(fixture.queue, other, view));
    fixture_release(view);
}

static void only_the_major_version_matters(void) {
    CHECK_REFUSED_WITH(version.major, 2, WEFT_UNSUPPORTED, "DLPack 2.");
    CHECK_REFUSED_WITH(version.major, 0, WEFT_UNSUPPORTED, "DLPack 0.");
    for (uint32_t minor = 0; minor <= 99; minor += 99) {
        DLManagedTensorVersioned tensor = four();
        tensor.version.minor = minor;
        CHECK_IMPORTS(tensor, 0, 1, 2, 3);
    }
}

static void other_types_are_refused(void) {
    static const DLDataType others[] = {
        {kDLFloat, 32, 4},  {kDLInt, 32, 0}, {kDLBool, 8, 1},    {kDLComplex, 64, 1},      {kDLFloat, 8, 1},
        {kDLFloat, 128, 1}, {kDLInt, 4, 1},  {kDLBfloat, 32, 1}, {kDLOpaqueHandle, 64, 1}, {200, 32, 1}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CHECK_REFUSED_WITH(dl_tensor.dtype, others[i], WEFT_UNSUPPORTED, "type has code");
}

static void other_devices_are_refused(void) {
    static const DLDeviceType types[] = {kDLCUDA, kDLOpenCL, kDLVulkan, kDLROCM, 0};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] != fixture.place.device_type)
            CHECK_REFUSED_WITH(dl_tensor.device.device_type, types[i], WEFT_UNSUPPORTED, "its own device");
    if (fixture.place.device_type != kDLCPU)
        CHECK_REFUSED_WITH(dl_tensor.device.device_id, 70, WEFT_INVALID_ARGUMENT, "id 70");
}

static void only_cuda_takes_managed_memory(void) {
    DLManagedTensorVersioned tensor = four();
    tensor.dl_tensor.device = (DLDevice){kDLCUDAManaged, 0};
    if (fixture.place.device_type == kDLCUDA)
        CHECK_IMPORTS(tensor, 0, 1, 2, 3);
    else
        check_refused(tensor, WEFT_UNSUPPORTED, "type 13");
}

static void host_tensors_go_through_cpu(void) {
    static const DLDeviceType types[] = {kDLCPU, kDLCUDAHost, kDLROCMHost};
    weft_device *cpu = NULL;
    if (weft_device_open("cpu", 0, &cpu) != WEFT_OK)
        check_skip("%s", weft_last_error());
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        int32_t data[] = {1, 2, 3, 4};
        DLManagedTensorVersioned tensor = four();
        tensor.dl_tensor.data = data;
        tensor.dl_tensor.device = (DLDevice){types[i], 0};
        fixture.deletions = 0;
        if (fixture.device != cpu)
            check_refused(tensor, WEFT_UNSUPPORTED, "import host memory on cpu");
        weft_view view;
        CHECK_OK(weft_dlpack_import(cpu, &tensor, &view));
        CHECK_OK(weft_scan(fixture.queue, WEFT_SUM, WEFT_INCLUSIVE, view, view));
        fixture_release(view);
        CHECK(data[0] == 1 && data[1] == 3 && data[2] == 6 && data[3] == 10);
        CHECK_EQUAL(fixture.deletions, 1);
    }
    weft_device_release(cpu);
}

static void impossible_axes_are_refused(void) {
    const weft_status invalid = WEFT_INVALID_ARGUMENT;
    const int64_t huge = INT64_C(1) << 32;
    check_refused(fixture_tensor(0, 9, AXES(1, 1, 1, 1, 1, 1, 1, 1, 1), NULL), WEFT_UNSUPPORTED, "rank 9");
    check_refused(fixture_tensor(0, -1, NULL, NULL), invalid, "rank -1");
    check_refused(fixture_tensor(0, 1, NULL, NULL), invalid, "shape is NULL");
    check_refused(fixture_tensor(0, 2, AXES(0, -3), NULL), invalid, "length -3");
    check_refused(fixture_tensor(0, 2, AXES(huge, huge), NULL), invalid, "overflows");
    check_refused(fixture_tensor(0, 2, AXES(huge, huge), AXES(0, 0)), invalid, "overflows");
    check_refused(fixture_tensor(0, 1, AXES(2), AXES(INT64_MAX)), invalid, "overflows");
    check_refused(fixture_tensor(0, 1, AXES(2), AXES(INT64_MIN)), invalid, "overflows");
}

static void impossible_places_are_refused(void) {
    const weft_status invalid = WEFT_INVALID_ARGUMENT;
    CHECK_REFUSED_WITH(dl_tensor.data, NULL, invalid, "data is NULL");
    CHECK_REFUSED_WITH(dl_tensor.byte_offset, 2, invalid, "not aligned");
    CHECK_REFUSED_WITH(dl_tensor.byte_offset, UINT64_MAX - 3, invalid, "outside any memory");
    check_refused(fixture_tensor(0, 1, AXES(2), AXES(-(INT64_C(1) << 57))), invalid, "outside any memory");
    if (fixture.place.device_type == kDLOpenCL)
        check_refused(fixture_tensor(1, 1, AXES(3), AXES(-1)), invalid, "outside any memory");
    else
        CHECK_REFUSED_WITH(dl_tensor.data, (char *)changed.dl_tensor.data + 1, invalid, "not aligned");
    if (fixture.place.device_type != kDLCPU) /* the driver knows where its memory ends */
        check_refused(fixture_tensor(0, 1, AXES(INT64_C(1) << 40), NULL), invalid, "4398046511104");
}

static void null_arguments_are_refused(void) {
    DLManagedTensorVersioned tensor = four();
    weft_view view;
    CHECK_INVALID(weft_dlpack_import(NULL, &tensor, &view), "device is NULL");
    CHECK_INVALID(weft_dlpack_import(fixture.device, NULL, &view), "tensor is NULL");
    CHECK_INVALID(weft_dlpack_import(fixture.device, &tensor, NULL), "out is NULL");
    CHECK_EQUAL(fixture.deletions, 0);
}

const check_case import_cases[] = {
    CASE(any_strides_are_read),
    CASE(a_scan_lands_in_the_producers_memory),
    CASE(two_tensors_may_overlap),
    CASE(the_last_reference_deletes),
    CASE(every_type_is_known),
    CASE(an_empty_tensor_needs_no_memory),
    CASE(a_read_only_tensor_is_no_output),
    CASE(only_the_major_version_matters),
    CASE(other_types_are_refused),
    CASE(other_devices_are_refused),
    CASE(only_cuda_takes_managed_memory),
    CASE(host_tensors_go_through_cpu),
    CASE(impossible_axes_are_refused),
    CASE(impossible_places_are_refused),
    CASE(null_arguments_are_refused),
    {0},
};
