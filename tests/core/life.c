#include "life.h"

#include "layout.h"
#include "recorder.h"
#include "rig.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIDE ((size_t)8)

void life_trace(void) {
    setenv("WEFT_TRACE", "trace.json", 1);
}

void life_require_cpu(void) {
    if (access(SHIPPED_FOLDER "/cpu.so", F_OK) != 0)
        check_skip("this build has no cpu backend");
}

void life_prepare(size_t chunk_bytes) {
    rig_driver()->memory_bytes = 64 * chunk_bytes;
    rig_driver()->has_programs = true;
    CHECK(mkdir("shipped", S_IRWXU) == 0 && symlink(SHIPPED_FOLDER "/cpu.so", "shipped/cpu.so") == 0);
    recorder_write("shipped/broken.so", "no library");
    recorder_write("kernels/twice.cl", "#include \"factor.h\"\n#include <type.h>\n");
    recorder_write("kernels/factor.h", "#define FACTOR 2\n");
    recorder_write("headers/type.h", "typedef uint type;\n");
    setenv("WEFT_BACKEND_PATH", PLUGIN_FOLDER ":absent:shipped", 1);
    setenv("WEFT_CACHE_DIR", "cache", 1);
    setenv("WEFT_CPU_THREADS", "3", 1);
}

void life_load_native(void) {
    CHECK_OK(weft_backend_load(NATIVE_PLUGIN));
}

static weft_view vector_of(const life *self, weft_buffer *buffer) {
    return weft_vector(buffer, WEFT_U32, self->plan.count);
}

static weft_status fill(weft_queue *queue, uint32_t value, weft_view vector) {
    return weft_fill(queue, weft_host_scalar(&value, WEFT_U32), vector);
}

static weft_status expect_sum(weft_queue *queue, weft_view vector, uint32_t want) {
    uint32_t sum = ~want;
    STEP(weft_reduce(queue, WEFT_SUM, vector, weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, want);
    return WEFT_OK;
}

/* In place, and in a type that the core may have to widen. */
static weft_status multiply(life *self) {
    const float two = 2;
    float got[SIDE * SIDE] = {0};
    weft_view twos = weft_broadcast(weft_host_scalar(&two, WEFT_F32), 2, (size_t[]){SIDE, SIDE});
    const char *backend = weft_device_describe(self->device)->backend;
    bool widens = strcmp(backend, "async") == 0 || strcmp(backend, "cpu") == 0;
    weft_view square = weft_matrix(self->near, widens ? WEFT_BF16 : WEFT_F32, SIDE, SIDE);
    STEP(weft_convert(self->queue, twos, square));
    STEP(weft_matmul(self->queue, square, square, square));
    STEP(weft_convert(self->queue, square, weft_host_matrix(got, WEFT_F32, SIDE, SIDE)));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        CHECK(got[i] == 4 * SIDE);
    return WEFT_OK;
}

static weft_status record(weft_queue *queue, weft_event **event) {
    weft_event_release(*event);
    return weft_event_record(queue, event);
}

weft_status life_built_ins(life *self) {
    weft_view near = vector_of(self, self->near), far = vector_of(self, self->far);
    weft_view pinned = vector_of(self, self->pinned);
    uint32_t count = (uint32_t)self->plan.count;
    bool done;
    double seconds;
    STEP(record(self->queue, &self->start));
    STEP(multiply(self));
    STEP(fill(self->queue, 1, near));
    STEP(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, near, far));
    STEP(weft_copy(self->queue, layout_reverse(far, 0), pinned));
    STEP(record(self->queue, &self->end));
    STEP(weft_queue_wait(self->second, self->end));
    STEP(weft_add(self->second, far, pinned, near));
    STEP(expect_sum(self->second, near, count * (count + 1)));
    STEP(weft_event_poll(self->end, &done));
    STEP(weft_event_elapsed(self->start, self->end, &seconds));
    STEP(weft_device_trim(self->device));
    return weft_queue_finish(self->queue);
}

weft_status life_host_arrays(life *self) {
    uint32_t count = (uint32_t)self->plan.count, *values = self->host;
    weft_view host = weft_host_vector(values, WEFT_U32, count), near = vector_of(self, self->near);
    for (uint32_t i = 0; i < count; i++)
        values[i] = i;
    STEP(weft_copy(self->queue, host, near));
    STEP(weft_add(self->queue, near, layout_reverse(host, 0), host));
    STEP(expect_sum(self->queue, host, count * (count - 1)));
    STEP(weft_scan(self->queue, WEFT_SUM, WEFT_EXCLUSIVE, host, host));
    for (uint32_t i = 0; i < count; i++)
        CHECK_EQUAL(values[i], i * (count - 1));
    return WEFT_OK;
}

weft_status life_programs(life *self) {
    static const char *const options[] = {"-DN=4", "-I", "headers", "-cl-mad-enable", NULL};
    size_t count = self->plan.count;
    weft_view near = vector_of(self, self->near), host = weft_host_vector(self->host, WEFT_U32, count);
    weft_range range = {.rank = 1, .global = {count}};
    uint32_t sum = 0;
    if (!self->program)
        STEP(weft_program_load(self->device, "kernels/twice.cl", options, &self->program));
    if (!self->kernel)
        STEP(weft_kernel_get(self->program, "twice", &self->kernel));
    STEP(fill(self->queue, 3, near));
    STEP(weft_launch(self->queue, self->kernel, range, (weft_arg[]){weft_inout(near)}, 1));
    STEP(weft_copy(self->queue, near, host));
    STEP(weft_launch(self->queue, self->kernel, range, (weft_arg[]){weft_inout(layout_reverse(host, 0))}, 1));
    STEP(weft_for(self->queue, count, "x", "x[i] *= 2;", (weft_arg[]){weft_inout(host)}, 1));
    STEP(weft_aggregate(self->queue, count, "x", "x[i]", "a + b", "0", (weft_arg[]){weft_in(host)}, 1,
                        weft_host_scalar(&sum, WEFT_U32)));
    CHECK_EQUAL(sum, 24 * count);
    return WEFT_OK;
}

static void give_back(void *buffer) {
    weft_buffer_release(buffer);
}

/* The alias owns a reference, so a `done` that is lost or repeated shows as a leak or a crash. */
static weft_status wrap_near(life *self, weft_buffer **out) {
    uintptr_t native = weft_buffer_native(self->near);
    if (!native)
        return strstr(weft_last_error(), "memory;") ? WEFT_OUT_OF_MEMORY : rig_driver()->fail_status;
    weft_status status = weft_buffer_wrap(self->device, native, weft_buffer_size(self->near), give_back,
                                          weft_buffer_retain(self->near), out);
    if (status != WEFT_OK)
        weft_buffer_release(self->near);
    return status;
}

static weft_status double_through_an_alias(life *self, weft_queue *queue) {
    weft_buffer *alias = NULL;
    STEP(fill(queue, 5, vector_of(self, self->near)));
    STEP(wrap_near(self, &alias));
    weft_view x = vector_of(self, alias);
    weft_status status = weft_add(queue, x, x, x);
    weft_buffer_release(alias);
    STEP(status);
    return expect_sum(queue, vector_of(self, self->near), 10 * (uint32_t)self->plan.count);
}

weft_status life_interop(life *self) {
    const weft_device_info *info = weft_device_describe(self->device);
    if (strcmp(info->backend, "cpu") == 0)
        return double_through_an_alias(self, self->queue);
    weft_device *same = NULL;
    weft_queue *wrapped = NULL;
    STEP(weft_device_wrap(info->backend, weft_device_native(self->device), 0, &same));
    weft_device_release(same);
    CHECK(same == self->device);
    STEP(weft_queue_wrap(self->device, weft_queue_native(self->second), &wrapped));
    weft_status status = double_through_an_alias(self, wrapped);
    weft_queue_release(wrapped);
    STEP(status);
    return double_through_an_alias(self, self->queue);
}

/* Makes what is not there yet, and works. */
static weft_status go_on(life *self) {
    size_t bytes = self->plan.count * sizeof(uint32_t);
    void *host;
    STEP(self->device ? WEFT_OK : weft_device_open(self->plan.near, 0, &self->device));
    STEP(self->other ? WEFT_OK : weft_device_open(self->plan.far, 0, &self->other));
    STEP(self->queue ? weft_queue_finish(self->queue) : weft_queue_create(self->device, &self->queue));
    STEP(self->second ? weft_queue_finish(self->second) : weft_queue_create(self->device, &self->second));
    STEP(self->near ? WEFT_OK : weft_buffer_create(self->device, bytes, &self->near));
    STEP(self->far ? WEFT_OK : weft_buffer_create(self->other, bytes, &self->far));
    STEP(self->pinned ? WEFT_OK : weft_buffer_create_pinned(self->device, bytes, &host, &self->pinned));
    return self->plan.work(self);
}

static bool has_passed(weft_status failure) {
    void *volatile block = malloc(1);
    bool has_memory = block;
    free(block);
    int descriptors[4], count = 0;
    while (count < (int)COUNT_OF(descriptors) && (descriptors[count] = dup(STDERR_FILENO)) >= 0)
        count++;
    for (int i = 0; i < count; i++)
        close(descriptors[i]);
    return failure != WEFT_DEVICE_LOST && has_memory && count == COUNT_OF(descriptors);
}

weft_status life_run(life_plan plan) {
    life self = {plan, .host = memalign(sizeof(uint32_t), plan.count * sizeof(uint32_t))};
    weft_status status = go_on(&self);
    if (status != WEFT_OK && has_passed(status))
        CHECK_OK(go_on(&self));
    /* In no tidy order, and with whatever work a failure has left in flight. */
    free(self.host);
    weft_device_release(self.device);
    weft_program_release(self.program);
    weft_buffer_release(self.far);
    weft_queue_release(self.queue);
    weft_event_release(self.end);
    weft_buffer_release(self.pinned);
    weft_kernel_release(self.kernel);
    weft_queue_release(self.second);
    weft_device_release(self.other);
    weft_event_release(self.start);
    weft_buffer_release(self.near);
    return status;
}
