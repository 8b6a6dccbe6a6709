#include <stdlib.h>

#include "os.h"
#include "registry.h"
#include "source.h"
#include "trace.h"

/* The registry's lock is not held through a compilation. Plugins live until exit. */
static weft_status next_compiler(const plugin **each) {
    TRY(registry_enter());
    do
        *each = *each ? (*each)->next : registry_plugins();
    while (*each && !(*each)->table.compile);
    registry_leave();
    return WEFT_OK;
}

static weft_status compile_source(const weft_compile_task *task, const char *output) {
    const plugin *each = NULL;
    TRY(next_compiler(&each));
    if (!each)
        return FAIL(WEFT_NOT_FOUND,
                    "no backend compiles for \"%.64s\"; install its plugin, or see in `weft devices` why "
                    "that does not load",
                    task->target);
    weft_status status = WEFT_NOT_FOUND;
    void *data = NULL;
    size_t bytes = 0;
    while (each && (status = each->table.compile(task, &data, &bytes)) == WEFT_NOT_FOUND)
        TRY(next_compiler(&each));
    TRY(status);
    if (output)
        status = os_file_write(output, false, data, bytes);
    free(data);
    return status;
}

static weft_status check_output(const source *from, const char *output) {
    if (!output[0])
        return FAIL(WEFT_INVALID_ARGUMENT, "the output's name is empty; name a file such as kernel.ptx");
    if (os_file_is_same(from->name, output))
        return FAIL(WEFT_INVALID_ARGUMENT, "the output %s is the source itself; name another file", output);
    for (size_t i = 0; i < from->included.count; i++)
        if (os_file_is_same(from->included.items[i], output))
            return FAIL(WEFT_INVALID_ARGUMENT, "the output %s is included by %s; name another file", output,
                        from->name);
    return WEFT_OK;
}

static weft_status compile(const char *path, const char *const *option_list, const char *const *instances,
                           const char *target, const char *output) {
    static const char *const none[] = {NULL};
    if (!path || !target)
        return FAIL_NULL(path ? "target" : "path");
    source *from = NULL;
    TRY(source_from_file(path, option_list, &from));
    weft_status status = output ? check_output(from, output) : WEFT_OK;
    if (status == WEFT_OK) {
        int64_t began = trace_host_begin();
        status =
            compile_source(&(weft_compile_task){&from->shown, target, instances ? instances : none}, output);
        trace_host_end(began, "compile", from->name);
    }
    source_free(from);
    return status;
}

weft_status weft_compile(const char *path, const char *const *option_list, const char *const *instances,
                         const char *target, const char *output) {
    return error_publish("compile", compile(path, option_list, instances, target, output));
}
