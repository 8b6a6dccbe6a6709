/* The driver's own handles: giving Weft's out, and checking those that come in. */
#include "backends/cuda/device.h"
#include "common/slots.h"

uintptr_t device_native(weft_backend_device *device) {
    return (uintptr_t)device->context.handle;
}

uintptr_t queue_native(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    queue->is_shared = true;
    return (uintptr_t)queue->stream;
}

uintptr_t memory_native(weft_backend_device *device, weft_memory memory) {
    (void)device;
    return memory;
}

/* Retaining a primary context that nobody uses would start it. */
static weft_status is_primary(cu_context context, int handle, bool *out) {
    unsigned flags = 0;
    int is_active = 0;
    cu_context primary = NULL;
    TRY(DRIVER_QUERY(cuDevicePrimaryCtxGetState, handle, &flags, &is_active));
    if (is_active) {
        TRY(DRIVER_QUERY(cuDevicePrimaryCtxRetain, &primary, handle));
        (void)driver.cuDevicePrimaryCtxRelease_v2(handle);
    }
    *out = primary == context;
    return WEFT_OK;
}

static weft_status find_ordinal(int handle, uint32_t *out) {
    int count = 0;
    TRY(DRIVER_QUERY(cuDeviceGetCount, &count));
    for (int ordinal = 0, each = 0; ordinal < count; ordinal++) {
        TRY(DRIVER_QUERY(cuDeviceGet, &each, ordinal));
        *out = (uint32_t)ordinal;
        if (each == handle)
            return WEFT_OK;
    }
    return host->fail(WEFT_NOT_FOUND, "the driver does not list CUdevice %d; check nvidia-smi", handle);
}

weft_status device_find(uintptr_t context, uintptr_t device, uint32_t *ordinal, bool *is_usual) {
    const device_context theirs = {(cu_context)context, .is_wrapped = true};
    int handle = 0;
    cu_result result = context ? CONTEXT_RESULT(&theirs, cuCtxGetDevice, &handle) : RESULT_INVALID_CONTEXT;
    if (result == RESULT_INVALID_CONTEXT || result == RESULT_CONTEXT_DESTROYED)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "%#zx is not a live CUcontext; pass the one that cuCtxGetCurrent gives", context);
    TRY(driver_status("cuCtxGetDevice", result));
    if (device != (uintptr_t)handle)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "context %#zx is on CUdevice %d, not %zu; pass what cuCtxGetDevice gives", context,
                          handle, device);
    TRY(find_ordinal(handle, ordinal));
    return is_primary(theirs.handle, handle, is_usual);
}

weft_status device_wrap(uint32_t ordinal, uintptr_t context, uintptr_t device, weft_backend_device **out) {
    (void)device;
    return device_create(ordinal, (cu_context)context, out);
}

weft_status queue_wrap(weft_backend_device *device, uintptr_t native, weft_backend_queue **out) {
    if (native == STREAM_PER_THREAD)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "the per-thread stream is another stream on each thread, and a queue serves them "
                          "all; wrap a stream from cuStreamCreate, or stream 0");
    const weft_backend_queue theirs = {.stream = (cu_stream)native, .is_wrapped = true, .is_shared = true};
    /* First, since even to ask for its context would spoil a capture. */
    TRY(queue_check(device, &theirs));
    cu_context context = NULL;
    TRY(DRIVER_CALL(device, cuStreamGetCtx, theirs.stream, &context));
    if (context != device->context.handle)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "%#zx is a stream of another context; wrap its own context with "
                          "weft_device_wrap, and use that device",
                          native);
    return queue_start(device, &theirs, out);
}

/* Memory from a stream's pool, and a mapping, belong to a GPU and to no context. */
typedef struct pointer_facts {
    cu_context context;
    unsigned memory_type, is_managed, is_mapped, access;
    int ordinal;
    cu_address start; /* of the allocation, or of the addresses that were reserved for mappings */
    size_t bytes;
} pointer_facts;

static weft_status read_pointer(weft_backend_device *device, cu_address address, pointer_facts *out) {
    unsigned names[] = {POINTER_CONTEXT, POINTER_MEMORY_TYPE, POINTER_IS_MANAGED, POINTER_IS_MAPPED,
                        POINTER_ORDINAL, POINTER_RANGE_START, POINTER_RANGE_BYTES};
    void *values[] = {&out->context, &out->memory_type, &out->is_managed, &out->is_mapped,
                      &out->ordinal, &out->start,       &out->bytes};
    *out = (pointer_facts){0};
    TRY(DRIVER_CALL(device, cuPointerGetAttributes, sizeof names / sizeof *names, names, values, address));
    if (!out->is_mapped || out->context)
        return WEFT_OK;
    return DRIVER_CALL(device, cuPointerGetAttribute, &out->access, POINTER_ACCESS, address);
}

/* NULL if the device's kernels can read it. */
static const char *fault_of(const weft_backend_device *device, const pointer_facts *facts) {
    if (!facts->is_mapped)
        return "is not allocated on a GPU: it is the host's, or was freed; pass host memory as a host view";
    if (facts->memory_type != MEMORY_DEVICE && !facts->is_managed)
        return "is pinned host memory; pass it as a host view";
    if (facts->ordinal != device->ordinal)
        return "is memory of another GPU; wrap it on that GPU's device";
    if (facts->context && facts->context != device->context.handle)
        return "is memory of another context; wrap that context with weft_device_wrap, and use that device";
    if (!facts->context && !(facts->access & ACCESS_READ))
        return "is mapped with no access for this GPU; grant that with cuMemSetAccess";
    return NULL;
}

static weft_status refuse_length(uintptr_t native, size_t bytes, size_t there) {
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "%zu bytes at %#zx run past the end of its allocation, which has %zu from there; wrap "
                      "no more than that",
                      bytes, native, there);
}

/* An allocation is one piece. A reserved range may hold many mappings, with holes between them. */
weft_status memory_wrap(weft_backend_device *device, uintptr_t native, size_t bytes, weft_wrapping *out) {
    for (cu_address at = native; at - native < bytes;) {
        pointer_facts facts;
        TRY(read_pointer(device, at, &facts));
        const char *fault = fault_of(device, &facts);
        if (fault && (at == native || facts.is_mapped))
            return host->fail(WEFT_INVALID_ARGUMENT, "%#llx %s", at, fault);
        if (fault)
            return refuse_length(native, bytes, at - native);
        cu_address start = facts.start;
        size_t piece_bytes = facts.bytes;
        if (!facts.context)
            TRY(DRIVER_CALL(device, cuMemGetAddressRange_v2, &start, &piece_bytes, at));
        if (!facts.context && facts.access != ACCESS_READ_WRITE)
            out->flags |= WEFT_WRAPPING_READ_ONLY;
        if (facts.is_managed)
            out->flags |= WEFT_WRAPPING_HOST_ADDRESS;
        at = start + piece_bytes;
        if (at - native < bytes && at >= facts.start + facts.bytes)
            return refuse_length(native, bytes, at - native);
    }
    out->memory = native;
    return WEFT_OK;
}

void memory_unwrap(weft_backend_device *device, weft_memory memory) {
    (void)device, (void)memory;
}
