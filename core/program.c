#include "program.h"

#include <stdlib.h>

#include "queue.h"

static weft_status build_native(weft_device *device, const source *from, weft_backend_program **out) {
    if (!device->slots->program_build)
        return FAIL(WEFT_UNSUPPORTED,
                    "%s compiles no kernels; open a device that has the language's feature, such as a CPU "
                    "through opencl (on Debian, install pocl-opencl-icd)",
                    device->info.selector);
    int64_t began = trace_host_begin();
    weft_status status = device->slots->program_build(device->native, &from->shown, out);
    if (status == WEFT_OUT_OF_MEMORY && (status = pool_trim(device)) == WEFT_OK)
        status = device->slots->program_build(device->native, &from->shown, out);
    trace_host_end(began, "compile", from->name);
    return device_report(device, status);
}

weft_status program_create(weft_device *device, source *from, bool holds_device, weft_program **out) {
    weft_program *program = calloc(1, sizeof *program);
    weft_status status =
        program ? build_native(device, from, &program->native) : FAIL_HOST_MEMORY(sizeof *program);
    if (status != WEFT_OK) {
        source_free(from);
        free(program);
        return status;
    }
    program->references = 1;
    program->device = holds_device ? weft_device_retain(device) : device;
    program->holds_device = holds_device;
    program->source = from;
    os_lock_reset(&program->lock);
    *out = program;
    return WEFT_OK;
}

static weft_status check(const weft_device *device, weft_program **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    return device_check(device);
}

static weft_status build(weft_device *device, weft_language language, const char *text,
                         const char *const *option_list, weft_program **out) {
    source *from = NULL;
    TRY(check(device, out));
    TRY(source_from_text(language, "source", text, option_list, &from));
    return program_create(device, from, true, out);
}

static weft_status load(weft_device *device, const char *path, const char *const *option_list,
                        weft_program **out) {
    source *from = NULL;
    TRY(check(device, out));
    TRY(source_from_file(path, option_list, &from));
    return program_create(device, from, true, out);
}

weft_status weft_program_build(weft_device *device, weft_language language, const char *text,
                               const char *const *option_list, weft_program **out) {
    return error_publish("program_build", build(device, language, text, option_list, out));
}

weft_status weft_program_load(weft_device *device, const char *path, const char *const *option_list,
                              weft_program **out) {
    return error_publish("program_load", load(device, path, option_list, out));
}

weft_program *weft_program_retain(weft_program *program) {
    if (program)
        program->references++;
    return program;
}

/* A launch records nothing about its queue, so that it costs nothing; any queue may hold one. */
static void await_launches(const weft_program *program) {
    for (weft_queue *queue = program->device->queues; queue && program->was_launched; queue = queue->next)
        if (!queue_is_done(queue, queue->submitted))
            queue_await(queue);
}

void weft_program_release(weft_program *program) {
    if (!program || program->device->plugin->orphaned || --program->references > 0)
        return;
    weft_device *device = program->device;
    await_launches(program);
    device->slots->program_destroy(device->native, program->native);
    source_free(program->source);
    if (program->holds_device)
        weft_device_release(device);
    free(program);
}
