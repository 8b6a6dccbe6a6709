#include "life.h"

#include "recorder.h"
#include "rig.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    rig_driver()->dlpack_type = 4; /* OpenCL's, whose memory is a handle too */
    CHECK_OK(weft_backend_load(NATIVE_PLUGIN));
}

/* Makes what is not there yet, and works. */
static weft_status go_on(life *self) {
    size_t bytes = self->plan.count * sizeof(uint32_t);
    void *host;
    TRY(self->device ? WEFT_OK : weft_device_open(self->plan.near, 0, &self->device));
    TRY(self->other ? WEFT_OK : weft_device_open(self->plan.far, 0, &self->other));
    TRY(self->queue ? weft_queue_finish(self->queue) : weft_queue_create(self->device, &self->queue));
    TRY(self->second ? weft_queue_finish(self->second) : weft_queue_create(self->device, &self->second));
    TRY(self->near ? WEFT_OK : weft_buffer_create(self->device, bytes, &self->near));
    TRY(self->far ? WEFT_OK : weft_buffer_create(self->other, bytes, &self->far));
    TRY(self->pinned ? WEFT_OK : weft_buffer_create_pinned(self->device, bytes, &host, &self->pinned));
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
