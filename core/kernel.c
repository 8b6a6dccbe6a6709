#include "kernel.h"

#include <stdlib.h>

#include "queue.h"

enum { NAME_BYTES_MAX = 4096 };

static void fill_in_limits(weft_kernel_facts *facts, const weft_device_info *device) {
    if (facts->max_group_size == 0)
        facts->max_group_size = device->max_group_size ? device->max_group_size : SIZE_MAX;
    for (int axis = 0; axis < 3; axis++) {
        facts->max_local[axis] = facts->max_local[axis] ? facts->max_local[axis] : SIZE_MAX;
        facts->max_groups[axis] = facts->max_groups[axis] ? facts->max_groups[axis] : UINT64_MAX;
    }
    facts->max_constant_bytes = facts->max_constant_bytes ? facts->max_constant_bytes : UINT64_MAX;
    facts->local_alignment += facts->local_alignment == 0;
    facts->offset_alignment += facts->offset_alignment == 0;
}

static weft_status describe(weft_kernel *kernel, const char *name, const weft_kernel_facts *facts) {
    plugin_read_growing(&kernel->facts, sizeof kernel->facts, facts, facts->size);
    fill_in_limits(&kernel->facts, &kernel->program->device->info);
    size_t count = kernel->facts.parameter_count;
    kernel->rules = calloc(count + 1, sizeof *kernel->rules);
    if (!kernel->rules)
        return FAIL_HOST_MEMORY(count * sizeof *kernel->rules);
    kernel->uses_local_memory = kernel->facts.local_bytes > 0;
    for (size_t i = 0; i < count; i++) {
        kernel->rules[i] = parameter_rule_for(&kernel->facts.parameters[i], kernel->facts.offset_alignment);
        kernel->uses_local_memory |= kernel->facts.parameters[i].kind == WEFT_PARAMETER_LOCAL;
    }
    return text_format(&kernel->name, "%s", name);
}

static weft_status get_native(weft_program *program, const char *name, weft_kernel *kernel,
                              const weft_kernel_facts **facts) {
    const weft_device *device = program->device;
    os_lock_take(&program->lock);
    weft_status status =
        device->slots->kernel_get(device->native, program->native, name, &kernel->native, facts);
    os_lock_drop(&program->lock);
    return status;
}

weft_status kernel_create(weft_program *program, const char *name, weft_kernel **out) {
    weft_device *device = program->device;
    weft_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return FAIL_HOST_MEMORY(sizeof *kernel);
    const weft_kernel_facts *facts = NULL;
    int64_t began = trace_host_begin();
    weft_status status = get_native(program, name, kernel, &facts);
    if (status == WEFT_OUT_OF_MEMORY && (status = pool_trim(device)) == WEFT_OK)
        status = get_native(program, name, kernel, &facts);
    trace_host_end(began, "kernel_get", name);
    if (status != WEFT_OK) {
        free(kernel);
        return device_report(device, status);
    }
    kernel->references = 1;
    kernel->program = weft_program_retain(program);
    status = describe(kernel, name, facts);
    if (status == WEFT_OK)
        *out = kernel;
    else
        weft_kernel_release(kernel);
    return status;
}

weft_status kernel_submit(weft_queue *queue, weft_kernel *kernel, weft_launch_task *task) {
    /* Read first, so that threads do not fight over the line. */
    if (!atomic_load_explicit(&kernel->program->was_launched, memory_order_relaxed))
        kernel->program->was_launched = true;
    task->kernel = kernel->native;
    return device_report(queue->device, queue->device->slots->launch(&queue->call, task));
}

static weft_status get(weft_program *program, const char *name, weft_kernel **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    if (!program || !name)
        return FAIL_NULL(program ? "name" : "program");
    if (strnlen(name, NAME_BYTES_MAX + 1) > NAME_BYTES_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT, "the name is over the limit of %d bytes; use a shorter one",
                    NAME_BYTES_MAX);
    TRY(device_check(program->device));
    return kernel_create(program, name, out);
}

weft_status weft_kernel_get(weft_program *program, const char *name, weft_kernel **out) {
    return error_publish("kernel_get", get(program, name, out));
}

weft_kernel *weft_kernel_retain(weft_kernel *kernel) {
    if (kernel)
        kernel->references++;
    return kernel;
}

void weft_kernel_release(weft_kernel *kernel) {
    if (!kernel || kernel->program->device->plugin->orphaned || --kernel->references > 0)
        return;
    weft_device *device = kernel->program->device;
    device->slots->kernel_destroy(device->native, kernel->native);
    weft_program_release(kernel->program);
    free(kernel->rules);
    free(kernel->name);
    free(kernel);
}
