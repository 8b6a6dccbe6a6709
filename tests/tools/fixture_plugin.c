/* A backend for the command's tests: a small host device that has a copy and an f32 add, and no other
 * built-in. The environment bends it:
 *   FIXTURE_NAME    the device's name
 *   FIXTURE_ADVICE  what to install for more features
 *   FIXTURE_REASON  offer no device, for this reason
 *   FIXTURE_ADD     "wrong" spoils the last element, "error" fails, "once" only works the first time,
 *                   and "greedy" takes as much workspace as one operand */
#include <stdlib.h>
#include <string.h>
#include <weft/backend.h>

enum { MEMORY_BYTES = 4 << 20, MAX_BUFFER_BYTES = 1 << 20 };

static const weft_host *host;

static weft_status discover(weft_discovery *discovery) {
    const char *name = getenv("FIXTURE_NAME"), *reason = getenv("FIXTURE_REASON");
    if (reason)
        return host->fail(WEFT_NOT_FOUND, "%s", reason);
    weft_offer offer = {
        .size = sizeof offer,
        .flags = WEFT_OFFER_HOST_MEMORY,
        .name = name ? name : "Fixture",
        .architecture = "none",
        .driver = "fixture 1.0",
        .features = WEFT_FEATURE_F64,
        .compute_units = 3,
        .memory_bytes = MEMORY_BYTES,
        .max_buffer_bytes = MAX_BUFFER_BYTES,
        .uuid = {0xab, [15] = 0x01},
        .add_dtypes = WEFT_DTYPE_BIT(WEFT_F32),
        .advice = getenv("FIXTURE_ADVICE"),
    };
    return host->offer(discovery, &offer);
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    (void)device;
    *out = (weft_memory)malloc(bytes);
    return *out ? WEFT_OK : host->fail(WEFT_OUT_OF_MEMORY, "no room for %zu bytes", bytes);
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    free((void *)memory);
}

static char *element(const weft_operand *operand, const weft_axes *axes, size_t index, size_t bytes) {
    return (char *)operand->memory + weft_operand_at(operand, axes, index) * (ptrdiff_t)bytes;
}

static weft_status copy(const weft_call *call, const weft_copy_task *task) {
    (void)call;
    size_t bytes = task->element_bytes;
    for (size_t i = 0; i < task->axes.count; i++)
        memcpy(element(&task->to, &task->axes, i, bytes), element(&task->from, &task->axes, i, bytes), bytes);
    return WEFT_OK;
}

static bool add_is(const char *fault) {
    const char *asked = getenv("FIXTURE_ADD");
    return asked && strcmp(asked, fault) == 0;
}

static weft_status add(const weft_call *call, const weft_add_task *task) {
    static size_t calls;
    if (add_is("error"))
        return host->fail(WEFT_DRIVER_ERROR, "the adder is jammed");
    if (add_is("once") && calls++ > 0)
        return WEFT_OK;

    const float *a = (const float *)task->a.memory + task->a.offset;
    const float *b = (const float *)task->b.memory + task->b.offset;
    float *out = (float *)task->out.memory + task->out.offset;
    for (size_t i = 0; i < task->axes.count; i++)
        out[i] = a[i] + b[i];
    if (add_is("wrong"))
        out[task->axes.count - 1] += 1;
    weft_memory workspace = 0;
    return add_is("greedy") ? host->scratch(call, task->axes.count * sizeof *out, &workspace) : WEFT_OK;
}

const weft_backend *weft_backend_entry(const weft_host *core) {
    static const weft_backend backend = {
        .abi = WEFT_BACKEND_ABI,
        .size = sizeof backend,
        .name = "fixture",
        .discover = discover,
        .memory_alloc = memory_alloc,
        .memory_free = memory_free,
        .copy = copy,
        .add = add,
    };
    host = core;
    return &backend;
}
