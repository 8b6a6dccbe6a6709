/* Every kind of context, stream and memory that another library may hand over. */
#include <stdlib.h>
#include <string.h>

#include "cases.h"

enum { COUNT = 300001, BYTES = COUNT * sizeof(uint32_t) };

/* The one form that every toolkit's driver has. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags,
                        CUdevice gpu); /* NOLINT(readability-redundant-declaration) */

static CUdevice current_gpu(void) {
    CUdevice gpu;
    REAL(cuCtxGetDevice, &gpu);
    return gpu;
}

/* It becomes the current one. */
static CUcontext create_context(void) {
    CUcontext context;
    REAL(cuCtxCreate_v2, &context, 0, current_gpu());
    return context;
}

static weft_status try_wrap(CUdeviceptr address, size_t bytes) {
    weft_buffer *buffer = NULL;
    weft_status status = weft_buffer_wrap(device, address, bytes, NULL, NULL, &buffer);
    weft_buffer_release(buffer);
    return status;
}

/* From its second element to its very end. */
static void check_usable(weft_device *owner, weft_queue *on, CUdeviceptr address, size_t bytes) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_wrap(owner, address + 4, bytes - 4, NULL, NULL, &buffer));
    CHECK(weft_buffer_native(buffer) == address + 4);
    check_scan(on, buffer, bytes / 4 - 1);

    /* The last row has less than a pitch of memory after its start. */
    uint32_t sent[2][3] = {{1, 2, 3}, {4, 5, 6}}, back[2][3] = {{0}};
    weft_view rows = weft_matrix(buffer, WEFT_U32, 2, 3);
    rows.strides[0] = (ptrdiff_t)(bytes / 4 - 4);
    CHECK_OK(weft_copy(on, weft_host_matrix(sent, WEFT_U32, 2, 3), rows));
    CHECK_OK(weft_copy(on, rows, weft_host_matrix(back, WEFT_U32, 2, 3)));
    CHECK(memcmp(sent, back, sizeof sent) == 0);
    weft_buffer_release(buffer);
}

static void the_primary_context_is_the_usual_device(void) {
    CUcontext primary;
    weft_device *wrapped;
    REAL(cuDevicePrimaryCtxRetain, &primary, current_gpu());
    CHECK_OK(weft_device_wrap("cuda", (uintptr_t)primary, (uintptr_t)current_gpu(), &wrapped));
    CHECK(wrapped == device);
    weft_device_release(wrapped);
    CHECK_INVALID(weft_device_wrap("cuda", (uintptr_t)primary, 99, &wrapped), "not 99");
    REAL(cuDevicePrimaryCtxRelease, current_gpu());
}

static void an_own_context_is_another_device(void) {
    CUdevice gpu = current_gpu();
    CUcontext context = create_context(), current;
    CUstream stream;
    CUdeviceptr address;
    REAL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    REAL(cuMemAlloc, &address, BYTES);
    REAL(cuCtxPopCurrent, &current);
    REAL(cuCtxPopCurrent, &current);

    weft_device *own;
    weft_queue *wrapped;
    CHECK_OK(weft_device_wrap("cuda", (uintptr_t)context, (uintptr_t)gpu, &own));
    CHECK(own != device && weft_device_native(own) == (uintptr_t)context);
    CHECK_OK(weft_queue_wrap(own, (uintptr_t)stream, &wrapped));
    check_usable(own, wrapped, address, BYTES);
    REAL(cuCtxGetCurrent, &current);
    CHECK(!current);
    check_works(device);
    check_works(own);
    weft_queue *refused;
    CHECK_INVALID(weft_queue_wrap(device, (uintptr_t)stream, &refused), "another context");
    CHECK_INVALID(weft_queue_wrap(own, weft_queue_native(queue), &refused), "another context");
    CHECK_INVALID(try_wrap(address, BYTES), "another context");
    weft_queue_release(wrapped);
    weft_device_release(own);

    REAL(cuCtxPushCurrent, context);
    REAL(cuStreamSynchronize, stream);
    REAL(cuMemFree, address);
    REAL(cuCtxDestroy, context);
    check_works(device);
}

static void the_default_streams(void) {
    CUdeviceptr address;
    REAL(cuMemAlloc, &address, 8 * (size_t)BYTES); /* enough for a cooperative launch */
    const CUstream streams[] = {NULL, CU_STREAM_LEGACY};
    weft_queue *wrapped;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        CHECK_OK(weft_queue_wrap(device, (uintptr_t)streams[i], &wrapped));
        CHECK(weft_queue_native(wrapped) == (uintptr_t)streams[i]);
        check_usable(device, wrapped, address, BYTES);
        check_usable(device, wrapped, address, 8 * (size_t)BYTES);
        weft_queue_release(wrapped);
    }
    CHECK_INVALID(weft_queue_wrap(device, (uintptr_t)CU_STREAM_PER_THREAD, &wrapped), "per-thread");
}

static void check_refused_in_capture(weft_status status, CUstream stream) {
    CUstreamCaptureStatus capture;
    CHECK_FAILS(status, WEFT_UNSUPPORTED, "CUDA graph");
    REAL(cuStreamIsCapturing, stream, &capture);
    CHECK_THAT(capture == CU_STREAM_CAPTURE_STATUS_ACTIVE, "this spoilt the capture: %s", weft_last_error());
}

static void a_capture_is_refused_and_left_whole(void) {
    CUstream stream;
    CUdeviceptr address;
    CUgraph graph;
    weft_queue *wrapped, *refused;
    weft_buffer *buffer;
    REAL(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
    REAL(cuMemAlloc, &address, BYTES);
    CHECK_OK(weft_queue_wrap(device, (uintptr_t)stream, &wrapped));
    CHECK_OK(weft_buffer_wrap(device, address, BYTES, NULL, NULL, &buffer));
    weft_view x = weft_vector(buffer, WEFT_U32, COUNT);

    REAL(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    REAL(cuMemsetD8Async, address, 0, BYTES, stream);
    check_refused_in_capture(weft_queue_wrap(device, (uintptr_t)stream, &refused), stream);
    check_refused_in_capture(weft_queue_wrap(device, 0, &refused), stream);
    check_refused_in_capture(weft_scan(wrapped, WEFT_SUM, WEFT_INCLUSIVE, x, x), stream);
    check_refused_in_capture(weft_queue_finish(wrapped), stream);
    /* These allocate, load kernels, wait and free. */
    uint32_t values[1000] = {0};
    weft_view on_host = weft_host_vector(values, WEFT_U32, COUNT_OF(values));
    check_works(device);
    CHECK_OK(weft_device_trim(device));
    check_refused_in_capture(weft_add(wrapped, on_host, on_host, on_host), stream);
    REAL(cuStreamEndCapture, stream, &graph);
    size_t nodes = 0;
    REAL(cuGraphGetNodes, graph, NULL, &nodes);
    CHECK_EQUAL(nodes, 1);

    check_scan(wrapped, buffer, COUNT);
    weft_buffer_release(buffer);
    weft_queue_release(wrapped);
}

static void check_allocation(CUdeviceptr address) {
    check_usable(device, queue, address, BYTES);
    CHECK_INVALID(try_wrap(address + 4, BYTES), "past the end");
}

static void plain_memory(void) {
    CUdeviceptr address;
    REAL(cuMemAlloc, &address, BYTES);
    check_allocation(address);
    REAL(cuMemFree, address);
    CHECK_INVALID(try_wrap(address, BYTES), "freed");
}

static void managed_memory(void) {
    CUdeviceptr address;
    REAL(cuMemAllocManaged, &address, BYTES, CU_MEM_ATTACH_GLOBAL);
    check_allocation(address);

    uint32_t *values = (uint32_t *)address;
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = i;
    weft_buffer *shifted;
    CHECK_OK(weft_buffer_wrap(device, address + 4, BYTES - 4, NULL, NULL, &shifted));
    CHECK_OK(weft_copy(queue, weft_host_vector(values, WEFT_U32, COUNT - 1),
                       weft_vector(shifted, WEFT_U32, COUNT - 1)));
    CHECK_OK(weft_queue_finish(queue));
    weft_buffer_release(shifted);
    for (uint32_t i = 1; i < COUNT; i++)
        CHECK_EQUAL(values[i], i - 1);
    REAL(cuMemFree, address);
    CHECK_INVALID(try_wrap(address, BYTES), "freed");
}

static void memory_from_a_streams_pool(void) {
    CUstream stream = (CUstream)weft_queue_native(queue);
    CUdeviceptr address, next;
    REAL(cuMemAllocAsync, &address, BYTES, stream);
    REAL(cuMemAllocAsync, &next, BYTES, stream);
    check_allocation(address);
    REAL(cuMemFreeAsync, address, stream);
    REAL(cuMemFreeAsync, next, stream);
    CHECK_OK(weft_queue_finish(queue));
    CHECK_INVALID(try_wrap(address, BYTES), "freed");
}

static void mapped_memory(void) {
    size_t granule = real_granule();
    CUdeviceptr start;
    REAL(cuMemAddressReserve, &start, 8 * granule, 0, 0, 0);
    real_map(start, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    real_map(start + granule, 2 * granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    real_map(start + 4 * granule, granule, CU_MEM_ACCESS_FLAGS_PROT_READ);
    real_map(start + 5 * granule, granule, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    check_usable(device, queue, start, 3 * granule);
    CHECK_INVALID(try_wrap(start, 3 * granule + 1), "past the end");
    CHECK_INVALID(try_wrap(start, 5 * granule), "past the end");
    CHECK_INVALID(try_wrap(start + 3 * granule, 1), "not allocated");
    CHECK_INVALID(try_wrap(start + 5 * granule, 1), "cuMemSetAccess");

    weft_buffer *buffer;
    uint32_t total;
    CHECK_OK(weft_buffer_wrap(device, start + 4 * granule, granule, NULL, NULL, &buffer));
    weft_view x = weft_vector(buffer, WEFT_U32, granule / sizeof total);
    CHECK_OK(weft_reduce(queue, WEFT_SUM, x, weft_host_scalar(&total, WEFT_U32)));
    CHECK_INVALID(weft_add(queue, x, x, x), "read");
    weft_buffer_release(buffer);
}

static void host_memory_is_refused(void) {
    void *plain = check_calloc(1, BYTES), *pinned;
    REAL(cuMemAllocHost, &pinned, BYTES);
    CHECK_INVALID(try_wrap((uintptr_t)plain, BYTES), "host view");
    CHECK_INVALID(try_wrap((uintptr_t)pinned, BYTES), "host view");
    REAL(cuMemHostRegister, plain, BYTES, 0);
    CHECK_INVALID(try_wrap((uintptr_t)plain, BYTES), "host view");
    REAL(cuMemHostUnregister, plain);
    free(plain);
    check_works(device);
}

const check_case interop_cases[] = {
    CASE(the_primary_context_is_the_usual_device),
    CASE(an_own_context_is_another_device),
    CASE(the_default_streams),
    CASE(a_capture_is_refused_and_left_whole),
    CASE(plain_memory),
    CASE(managed_memory),
    CASE(memory_from_a_streams_pool),
    CASE(mapped_memory),
    CASE(host_memory_is_refused),
    {0},
};
