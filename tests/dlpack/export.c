/* Views as tensors, and back. */
#include "fixture.h"

#include <string.h>

static DLManagedTensorVersioned *export(weft_view view, DLDevice place) {
    DLManagedTensorVersioned *made = NULL;
    CHECK_OK(weft_dlpack_export(view, &made));
    const DLTensor *tensor = &made->dl_tensor;
    CHECK_EQUAL(made->version.major, 1);
    CHECK_EQUAL(tensor->device.device_type, place.device_type);
    CHECK_EQUAL(tensor->device.device_id, place.device_id);
    CHECK(memcmp(&tensor->dtype, &fixture_dtypes[view.dtype], sizeof tensor->dtype) == 0);
    CHECK_EQUAL(tensor->ndim, view.rank);
    for (int axis = 0; axis < view.rank; axis++) {
        CHECK_EQUAL(tensor->shape[axis], view.shape[axis]);
        CHECK_EQUAL(tensor->strides[axis], view.strides[axis]);
    }
    return made;
}

static weft_view import(DLManagedTensorVersioned *tensor) {
    weft_view view;
    CHECK_OK(weft_dlpack_import(fixture.device, tensor, &view));
    return view;
}

static void only_a_handle_gets_a_byte_offset(void) {
    uintptr_t native = weft_buffer_native(fixture.store.buffer);
    for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
        weft_view view = weft_slice(weft_matrix(fixture.store.buffer, dtype, 4, 5), 1, 3, 2);
        DLManagedTensorVersioned *tensor = export(view, fixture.place);
        size_t skipped = 3 * weft_dtype_size(dtype);
        bool is_handle = fixture.place.device_type == kDLOpenCL;
        CHECK_EQUAL((uintptr_t)tensor->dl_tensor.data, native + (is_handle ? 0 : skipped));
        CHECK_EQUAL(tensor->dl_tensor.byte_offset, is_handle ? skipped : 0);
        CHECK_EQUAL(tensor->flags, 0);
        tensor->deleter(tensor);
    }
}

#define CHECK_ROUND_TRIP(view, ...)                                                                          \
    do {                                                                                                     \
        check_context("%s", #view);                                                                          \
        weft_view back = import(export(view, fixture.place));                                                \
        CHECK_HOLDS(back, __VA_ARGS__);                                                                      \
        fixture_release(back);                                                                               \
    } while (0)

static void any_view_comes_back(void) {
    weft_view store = fixture.store, reversed = {store.buffer, NULL, 9, WEFT_I32, 1, {3}, {-4}};
    weft_view block = weft_slice(weft_matrix(store.buffer, WEFT_I32, 2, 10), 1, 1, 2);
    CHECK_ROUND_TRIP(weft_transpose(block), 1, 11, 2, 12);
    CHECK_ROUND_TRIP(reversed, 9, 5, 1);
    CHECK_ROUND_TRIP(weft_index(store, 0, 63), 63);
    CHECK_ROUND_TRIP(weft_broadcast(weft_index(store, 0, 7), 1, (size_t[]){3}), 7, 7, 7);
}

static void a_tensor_keeps_its_memory_from_the_pool(void) {
    weft_view view = weft_vector(NULL, WEFT_I32, 3), other = view;
    CHECK_OK(weft_buffer_create(fixture.device, 12, &view.buffer));
    CHECK_OK(weft_copy(fixture.queue, weft_slice(fixture.store, 0, 4, 3), view));
    DLManagedTensorVersioned *tensor = export(view, fixture.place);
    fixture_release(view);

    CHECK_OK(weft_buffer_create(fixture.device, 12, &other.buffer));
    CHECK_OK(weft_copy(fixture.queue, weft_slice(fixture.store, 0, 0, 3), other));
    view = import(tensor);
    CHECK_HOLDS(view, 4, 5, 6);
    fixture_release(view);
    fixture_release(other);
}

static void a_tensor_goes_on_with_its_flag_and_its_owner(void) {
    for (uint64_t flags = 0; flags <= DLPACK_FLAG_BITMASK_READ_ONLY; flags++) {
        DLManagedTensorVersioned first = fixture_tensor(8, 1, AXES(3), AXES(-3));
        first.flags = flags;
        fixture.deletions = 0;
        weft_view view = import(&first);
        DLManagedTensorVersioned *second = export(view, fixture.place);
        CHECK_EQUAL(second->flags, flags);
        fixture_release(view);

        view = import(second);
        CHECK_HOLDS(view, 8, 5, 2);
        CHECK_EQUAL(fixture.deletions, 0);
        fixture_release(view);
        CHECK_OK(weft_queue_finish(fixture.queue)); /* that release began the first tensor's */
        CHECK_EQUAL(fixture.deletions, 1);
    }
}

static void host_memory_is_cpu(void) {
    const DLDevice cpu = {kDLCPU, 0};
    int32_t plain[4] = {0};
    weft_view backwards = {NULL, &plain[3], 0, WEFT_I32, 1, {4}, {-1}};
    DLManagedTensorVersioned *tensor = export(weft_slice(backwards, 0, 1, 2), cpu);
    CHECK(tensor->dl_tensor.data == &plain[2] && tensor->dl_tensor.byte_offset == 0);
    tensor->deleter(tensor);

    void *host = NULL;
    weft_view pinned = weft_vector(NULL, WEFT_I32, 4);
    CHECK_OK(weft_buffer_create_pinned(fixture.device, sizeof plain, &host, &pinned.buffer));
    CHECK_OK(weft_copy(fixture.queue, weft_slice(fixture.store, 0, 10, 4), pinned));
    tensor = export(weft_slice(pinned, 0, 1, 3), cpu);
    fixture_release(pinned);
    CHECK(tensor->dl_tensor.data == (int32_t *)host + 1 && tensor->dl_tensor.byte_offset == 0);
    CHECK_EQUAL(*(int32_t *)tensor->dl_tensor.data, 11);
    tensor->deleter(tensor);
}

static void an_empty_view_has_null_data(void) {
    DLManagedTensorVersioned *tensor =
        export(weft_matrix(fixture.store.buffer, WEFT_F32, 0, 5), fixture.place);
    CHECK(!tensor->dl_tensor.data && tensor->dl_tensor.byte_offset == 0);
    fixture_release(import(tensor));
}

static void invalid_views_are_refused(void) {
    weft_buffer *buffer = fixture.store.buffer;
    const struct {
        weft_view view;
        const char *words;
    } views[] = {
        {weft_vector(buffer, WEFT_I32, STORE_COUNT + 1), "outside its buffer"},
        {weft_index(fixture.store, 0, STORE_COUNT), "index 64"},
        {weft_vector(buffer, 0, 1), "type 0"},
        {weft_host_vector(NULL, WEFT_I32, 1), "NULL host"},
        {weft_matrix(buffer, WEFT_I32, 0, SIZE_MAX), "2^63"},
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        DLManagedTensorVersioned stale, *tensor = &stale;
        CHECK_INVALID(weft_dlpack_export(views[i].view, &tensor), "dlpack_export: ", views[i].words);
        CHECK(!tensor);
    }
    CHECK_INVALID(weft_dlpack_export(fixture.store, NULL), "out is NULL");
}

static void a_backend_may_have_no_dlpack_type(void) {
    weft_device *device = NULL;
    weft_view view = weft_vector(NULL, WEFT_I32, 1);
    DLManagedTensorVersioned *made = NULL, tensor = fixture_tensor(0, 0, NULL, NULL);
    CHECK_OK(weft_device_open("dense", 0, &device));
    CHECK_OK(weft_buffer_create(device, 4, &view.buffer));
    CHECK_FAILS(weft_dlpack_export(view, &made), WEFT_UNSUPPORTED, "dense:0 has no DLPack");
    weft_buffer_release(view.buffer);
    CHECK_FAILS(weft_dlpack_import(device, &tensor, &view), WEFT_UNSUPPORTED, "dense:0 has no DLPack");
    CHECK_EQUAL(fixture.deletions, 0);
    weft_device_release(device);
}

const check_case export_cases[] = {
    CASE(only_a_handle_gets_a_byte_offset),
    CASE(any_view_comes_back),
    CASE(a_tensor_keeps_its_memory_from_the_pool),
    CASE(a_tensor_goes_on_with_its_flag_and_its_owner),
    CASE(host_memory_is_cpu),
    CASE(an_empty_view_has_null_data),
    CASE(invalid_views_are_refused),
    CASE(a_backend_may_have_no_dlpack_type),
    {0},
};
