/* Programs for the async plugin. Its compiler is cat, whose output goes into the cache, so that a wrong entry
 * shows. Whatever the source says, a fold sums its u32, and any other kernel doubles them. */
#include "slots.h"

#include <stdlib.h>
#include <string.h>

typedef enum kernel_kind { KERNEL_OWN, KERNEL_FOR, KERNEL_FOLD } kernel_kind;

struct weft_backend_program {
    atomic_size_t kernels;
};

struct weft_backend_kernel {
    kernel_kind kind;
    weft_backend_program *program;
};

static const weft_backend *backend;

static weft_status compile(const weft_source *source, const char *path, const char *const *identity) {
    weft_process_result result;
    weft_status status =
        driver_host->process_run((const char *[]){path, NULL}, source->folders[0], source->text, &result);
    if (status != WEFT_OK)
        return status;
    GUARANTEED(result.succeeded && strcmp(result.output, source->text) == 0);
    driver_host->cache_store(backend, source, identity, result.output, strlen(result.output));
    free(result.output);
    free(result.errors);
    return WEFT_OK;
}

static weft_status load_or_compile(const weft_source *source) {
    char *path = NULL, *stamp = NULL;
    weft_status status = driver_host->file_find("cat", WEFT_FILE_PROGRAM, &path, &stamp);
    if (status != WEFT_OK)
        return status;
    const char *const identity[] = {stamp, NULL};
    size_t bytes = 0;
    char *cached = driver_host->cache_load(backend, source, identity, &bytes);
    if (cached)
        GUARANTEED(bytes == strlen(source->text) && strcmp(cached, source->text) == 0);
    else
        status = compile(source, path, identity);
    free(cached);
    free(path);
    free(stamp);
    return status;
}

static weft_status program_build(weft_backend_device *device, const weft_source *source,
                                 weft_backend_program **out) {
    ENTER(device, __func__);
    weft_status status = load_or_compile(source);
    if (status != WEFT_OK)
        return status;
    *out = driver_memory(sizeof **out);
    async_count_made(device, 0);
    return WEFT_OK;
}

static void program_destroy(weft_backend_device *device, weft_backend_program *program) {
    GUARANTEED(program->kernels == 0);
    async_count_gone(device, 0);
    free(program);
}

static weft_status kernel_get(weft_backend_device *device, weft_backend_program *program, const char *name,
                              weft_backend_kernel **out, const weft_kernel_facts **facts) {
    static const weft_parameter parameter = {.kind = WEFT_PARAMETER_GLOBAL, .type = "uint"};
    static const weft_kernel_facts known = {
        .size = sizeof known, .parameter_count = 1, .parameters = &parameter};
    ENTER(device, __func__);
    kernel_kind kind = strstr(name, "weft_fold")  ? KERNEL_FOLD
                       : strstr(name, "weft_for") ? KERNEL_FOR
                                                  : KERNEL_OWN;
    *out = driver_memory(sizeof **out);
    **out = (weft_backend_kernel){kind, program};
    *facts = &known;
    program->kernels++;
    async_count_made(device, 0);
    return WEFT_OK;
}

static void kernel_destroy(weft_backend_device *device, weft_backend_kernel *kernel) {
    kernel->program->kernels--;
    async_count_gone(device, 0);
    free(kernel);
}

static size_t number_at(const weft_argument *argument) {
    uint64_t number = 0;
    GUARANTEED(argument->kind == WEFT_ARGUMENT_VALUE && argument->bytes == sizeof number);
    memcpy(&number, argument->value, sizeof number);
    return number;
}

static weft_view resolve(const weft_call *call, work *job, const weft_argument *argument, size_t first,
                         size_t count) {
    allocation *home = store_find(driver_offer(call)->ordinal, argument->memory);
    first += argument->offset_bytes / sizeof(uint32_t);
    GUARANTEED(!home->is_pinned && (first + count) * sizeof(uint32_t) <= home->bytes);
    job->uses[job->use_count++] = home;
    return (weft_view){
        .host = home->data, .dtype = WEFT_U32, .rank = 1, .offset = first, .shape = {count}, .strides = {1}};
}

/* An expression's arguments are its count, each group's share, and then each view with its offset. */
static weft_status fold(const weft_call *call, const weft_launch_task *task) {
    const weft_argument *arguments = task->arguments;
    size_t count = number_at(&arguments[0]), share = number_at(&arguments[1]);
    weft_status status = WEFT_OK;
    for (size_t group = 0, first = 0; group < task->groups[0] && status == WEFT_OK; group++, first += share) {
        work job = {.kind = WORK_REDUCE, .op = WEFT_SUM};
        job.in[0] = resolve(call, &job, &arguments[4], number_at(&arguments[5]) + first,
                            count - first < share ? count - first : share);
        job.out = resolve(call, &job, &arguments[2], number_at(&arguments[3]) + group, 1);
        status = driver_submit(call, "launch", &job);
    }
    return status;
}

static weft_status launch(const weft_call *call, const weft_launch_task *task) {
    const weft_argument *arguments = task->arguments;
    if (task->kernel->kind == KERNEL_FOLD)
        return fold(call, task);
    work job = {.kind = WORK_ADD};
    job.out = task->kernel->kind == KERNEL_FOR
                  ? resolve(call, &job, &arguments[2], number_at(&arguments[3]), number_at(&arguments[0]))
                  : resolve(call, &job, &arguments[0], 0, task->groups[0] * task->local[0]);
    job.in[0] = job.in[1] = job.out;
    return driver_submit(call, "launch", &job);
}

void programs_install(weft_backend *table) {
    backend = table;
    table->program_build = program_build;
    table->program_destroy = program_destroy;
    table->kernel_get = kernel_get;
    table->kernel_destroy = kernel_destroy;
    table->launch = launch;
}
