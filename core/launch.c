#include <inttypes.h>

#include "binding.h"
#include "buffer.h"
#include "direct.h"
#include "range.h"
#include "view.h"

static weft_status check_count(const weft_kernel *kernel, const arg *args, size_t count) {
    const weft_kernel_facts *facts = &kernel->facts;
    if (count == facts->parameter_count ||
        (count == facts->parameter_count + 1 && (facts->flags & WEFT_KERNEL_EXTRA_LOCAL) &&
         args[count - 1].kind == ARG_LOCAL))
        return WEFT_OK;
    error_set("it was given %zu arguments but takes %zu (", count, facts->parameter_count);
    for (size_t i = 0; i < facts->parameter_count; i++) {
        error_append("%s", i ? ", " : "");
        parameter_append(&facts->parameters[i]);
    }
    error_append("); pass one for each parameter");
    return WEFT_INVALID_ARGUMENT;
}

static weft_status check_argument(const weft_kernel *kernel, size_t index, const arg *given) {
    const weft_parameter *parameter = &kernel->facts.parameters[index];
    TRY(arg_check(given));
    TRY(parameter_check(parameter, &kernel->rules[index], given));
    if (parameter->kind != WEFT_PARAMETER_CONSTANT)
        return WEFT_OK;
    size_t bytes = view_count(&given->view) * weft_dtype_size(given->dtype);
    if (bytes > kernel->facts.max_constant_bytes)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "its %zu bytes are over the limit of %" PRIu64 " for constant memory; make it __global",
                    bytes, kernel->facts.max_constant_bytes);
    return WEFT_OK;
}

static weft_status fail_argument(const weft_kernel *kernel, size_t index, weft_status status) {
    char cause[512];
    snprintf(cause, sizeof cause, "%s", error_pending());
    error_set("args[%zu] (", index);
    parameter_append(&kernel->facts.parameters[index]);
    error_append("): %s", cause);
    return status;
}

static weft_status check_local_memory(const weft_kernel *kernel, const arg *args, size_t count) {
    uint64_t limit = kernel->program->device->info.local_memory_bytes, step = kernel->facts.local_alignment;
    uint64_t asked = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind != ARG_LOCAL)
            continue;
        if (args[i].bytes > UINT32_MAX)
            asked = args[i].bytes;
        else if (asked <= UINT32_MAX)
            asked = (asked + step - 1) / step * step + args[i].bytes;
    }
    if (limit == 0 || (!__builtin_add_overflow(asked, kernel->facts.local_bytes, &total) && total <= limit))
        return WEFT_OK;
    return FAIL(WEFT_INVALID_ARGUMENT,
                "%" PRIu64 " bytes of local memory for its arguments, and %" PRIu64
                " of its own, are over the device's limit of %" PRIu64 "; ask for less",
                asked, kernel->facts.local_bytes, limit);
}

static weft_status check(const weft_kernel *kernel, const arg *args, size_t count, binding *bindings) {
    TRY(check_count(kernel, args, count));
    for (size_t i = 0; i < kernel->facts.parameter_count; i++) {
        weft_status status = check_argument(kernel, i, &args[i]);
        if (status != WEFT_OK)
            return fail_argument(kernel, i, status);
        bindings[i].alignment = kernel->rules[i].alignment;
    }
    return check_local_memory(kernel, args, count);
}

static bool is_empty(const weft_launch_task *task) {
    return task->groups[0] == 0 || task->groups[1] == 0 || task->groups[2] == 0;
}

static weft_status run_bound(weft_queue *queue, weft_kernel *kernel, const binding_list *list,
                             weft_launch_task *task, weft_argument *arguments) {
    TRY(binding_begin(list, queue, arguments));
    TRY(kernel_submit(queue, kernel, task));
    return binding_end(list, queue);
}

/* Out of line, to keep the direct launch's code together. */
__attribute__((noinline)) static weft_status launch_general(weft_queue *queue, weft_kernel *kernel,
                                                            const weft_range *range, const arg *args,
                                                            size_t count, weft_argument *arguments) {
    binding bindings[WEFT_MAX_ARGS];
    binding_list list = {.args = args, .bindings = bindings, .count = count};
    weft_launch_task task = {.arguments = arguments, .argument_count = count};
    TRY(check(kernel, args, count, bindings));
    TRY(range_plan(range, &kernel->facts, &task));
    weft_status status = binding_plan(&list, queue->device);
    if (status != WEFT_OK)
        return fail_argument(kernel, list.refused, status);
    if (is_empty(&task))
        return WEFT_OK;
    queue_begin(queue);
    TRACE(queue, kernel->name, "launch",
          {.key = "global", .numbers = range->global, .count = (size_t)range->rank},
          {.key = "args", .args = args, .count = count});
    return queue_end(queue, run_bound(queue, kernel, &list, &task, arguments));
}

static weft_status run_direct(weft_queue *queue, weft_kernel *kernel, const arg *args,
                              weft_launch_task *task) {
    for (size_t i = 0; i < task->argument_count; i++)
        if (arg_is_view(&args[i]))
            TRY(buffer_use(args[i].view.buffer, queue));
    return kernel_submit(queue, kernel, task);
}

static weft_status launch_checked(weft_queue *queue, weft_kernel *kernel, const weft_range *range,
                                  const arg *args, size_t count) {
    weft_argument arguments[WEFT_MAX_ARGS];
    if (count != kernel->facts.parameter_count || queue->track.is_on || !direct_bind(kernel, args, arguments))
        return launch_general(queue, kernel, range, args, count, arguments);
    weft_launch_task task;
    task.arguments = arguments;
    task.argument_count = count;
    if (kernel->uses_local_memory)
        TRY(check_local_memory(kernel, args, count));
    TRY(range_plan(range, &kernel->facts, &task));
    if (is_empty(&task))
        return WEFT_OK;
    queue_begin(queue);
    return queue_end(queue, run_direct(queue, kernel, args, &task));
}

static weft_status launch(weft_queue *queue, weft_kernel *kernel, const weft_range *range,
                          const weft_arg *args, size_t count) {
    TRY(queue_check(queue));
    if (!kernel)
        return FAIL_NULL("kernel");
    TRY(arg_check_list(args, count));
    if (kernel->program->device != queue->device)
        return FAIL(
            WEFT_INVALID_ARGUMENT, "%s was built for %s, but the queue is on %s%s; build it there too",
            kernel->name, kernel->program->device->info.selector, queue->device->info.selector,
            kernel->program->device->is_wrapped || queue->device->is_wrapped ? ", in another context" : "");
    weft_status status = launch_checked(queue, kernel, range, (const arg *)args, count);
    return status == WEFT_OK ? WEFT_OK : FAIL(status, "%s: %s", kernel->name, error_pending());
}

weft_status weft_launch(weft_queue *queue, weft_kernel *kernel, weft_range range, const weft_arg *args,
                        size_t arg_count) {
    return error_publish("launch", launch(queue, kernel, &range, args, arg_count));
}
