#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

recorder_state recorder = {.compiler = "compiler 1", .facts = {.size = sizeof(weft_kernel_facts)}};

static void join(char *out, size_t size, const char *const *list) {
    out[0] = '\0';
    for (; *list; list++)
        snprintf(out + strlen(out), size - strlen(out), "%s|", *list);
}

/* What it "compiles" to is the text itself, so a damaged entry that got through would show. */
static weft_status program_build(weft_backend_device *device, const weft_source *source,
                                 weft_backend_program **out) {
    (void)device;
    const weft_host *host = recorder.plugin->host;
    const char *const identity[] = {recorder.compiler, NULL};
    size_t bytes = 0;
    char *cached = host->cache_load(&recorder.plugin->table, source, identity, &bytes);
    if (cached) {
        CHECK(bytes == strlen(source->text) && strcmp(cached, source->text) == 0);
    } else {
        recorder.compilations++;
        if (recorder.while_compiling)
            recorder.while_compiling();
        host->cache_store(&recorder.plugin->table, source, identity, source->text, strlen(source->text));
    }
    free(cached);
    free(recorder.text);
    recorder.text = strdup(source->text);
    if (!recorder.text)
        return WEFT_OUT_OF_MEMORY;
    join(recorder.folders, sizeof recorder.folders, source->folders);
    join(recorder.flags, sizeof recorder.flags, source->flags);
    snprintf(recorder.digest, sizeof recorder.digest, "%s", source->digest);
    recorder.programs_alive++;
    *out = NULL;
    return WEFT_OK;
}

static void program_destroy(weft_backend_device *device, weft_backend_program *program) {
    (void)device;
    (void)program;
    recorder.programs_alive--;
}

static weft_status kernel_get(weft_backend_device *device, weft_backend_program *program, const char *name,
                              weft_backend_kernel **out, const weft_kernel_facts **facts) {
    (void)device;
    (void)program;
    (void)name;
    *out = NULL;
    *facts = &recorder.facts;
    return WEFT_OK;
}

static void kernel_destroy(weft_backend_device *device, weft_backend_kernel *kernel) {
    (void)device;
    (void)kernel;
}

static weft_status launch(const weft_call *call, const weft_launch_task *task) {
    (void)call;
    recorder.launches++;
    recorder.task = *task;
    memcpy(recorder.arguments, task->arguments, task->argument_count * sizeof *task->arguments);
    if (recorder.on_launch)
        recorder.on_launch(task);
    return WEFT_OK;
}

void recorder_prepare(void) {
    recorder.plugin = scenario_plugin("recorder", WEFT_RANK_HOST);
    weft_backend *table = &recorder.plugin->table;
    table->program_build = program_build;
    table->program_destroy = program_destroy;
    table->kernel_get = kernel_get;
    table->kernel_destroy = kernel_destroy;
    table->launch = launch;
    weft_offer *offer = &recorder.plugin->offers[0];
    offer->features = WEFT_FEATURE_OPENCL_C;
    offer->compute_units = 4;
    offer->max_group_size = 1024;
    offer->local_memory_bytes = 4096;
    offer->memory_bytes = offer->max_buffer_bytes = 1 << 30;
    setenv("WEFT_CACHE_DIR", "cache", 1);
}

void recorder_open(void) {
    if (!recorder.plugin)
        recorder_prepare();
    CHECK_OK(weft_device_open("recorder", WEFT_FEATURE_EXPRESSIONS, &recorder.device));
    CHECK_OK(weft_queue_create(recorder.device, &recorder.queue));
}

bool recorder_build(const char *text, const char *const *options) {
    int before = recorder.compilations;
    weft_program *program;
    CHECK_OK(weft_program_build(recorder.device, WEFT_OPENCL_C, text, options, &program));
    weft_program_release(program);
    return recorder.compilations > before;
}

bool recorder_load(const char *path, const char *const *options) {
    int before = recorder.compilations;
    weft_program *program;
    CHECK_OK(weft_program_load(recorder.device, path, options, &program));
    weft_program_release(program);
    return recorder.compilations > before;
}

void recorder_write(const char *path, const char *text) {
    char folder[256];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    CHECK_THAT(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}
