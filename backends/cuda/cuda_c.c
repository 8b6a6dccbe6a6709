#include "backends/cuda/cuda_c.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/cuda_c_run.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/ptx_header.h"
#include "backends/cuda/symbol.h"
#include "backends/cuda/writer.h"

typedef struct build {
    const cuda_c_task *task;
    nvrtc compiler;
    char *identity;
    nvrtc_program program;
    char *code;
    ptx parsed;
} build;

/* The headers that Weft supplies are part of the plugin's file, which every key covers. */
static weft_status identify(build *self) {
    const cuda_c_task *task = self->task;
    const nvrtc *compiler = &self->compiler;
    text_writer stream;
    TRY(writer_open(&stream));
    fprintf(stream.file, "%s\n%s\nsm_%d%.1s\nCUDA %d.%d\n", compiler->stamp,
            compiler->headers ? compiler->headers_stamp : "", task->target.architecture, &task->target.suffix,
            task->driver_major, task->driver_minor);
    for (const char *const *name = task->instances; *name; name++)
        fprintf(stream.file, "%s\n", *name);
    return writer_close(&stream, &self->identity);
}

static weft_status name_instance(build *self, const char *name) {
    const char *symbol = NULL;
    ptx_entry *entry = NULL;
    if (self->compiler.nvrtcGetLoweredName(self->program, name, &symbol) == COMPILER_OK && symbol)
        entry = ptx_find_symbol(&self->parsed, symbol);
    if (!entry)
        return host->fail(WEFT_NOT_FOUND, "\"%.200s\" in %s is not a kernel; name a __global__ function",
                          name, self->task->source->name);
    if (symbol_same_name(name, entry->name))
        return WEFT_OK;
    TRY(ptx_add_name(&self->parsed, entry, &entry));
    entry->name = name;
    return WEFT_OK;
}

static weft_status take_text(build *self, cuda_c_output *out) {
    size_t bytes = 0;
    if (self->compiler.nvrtcGetPTXSize(self->program, &bytes) != COMPILER_OK || bytes <= 1)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "NVRTC wrote no PTX for %s; leave out the options that ask for other output",
                          self->task->source->name);
    self->code = calloc(1, bytes + 1);
    if (!self->code)
        return no_memory("PTX");
    (void)self->compiler.nvrtcGetPTX(self->program, self->code);
    TRY(ptx_parse(self->code, self->task->source->name, &self->parsed));
    TRY(symbol_describe(&self->parsed));
    for (const char *const *name = self->task->instances; *name; name++)
        TRY(name_instance(self, *name));
    TRY(ptx_header_write(&self->parsed, self->code, &out->text));
    out->bytes = strlen(out->text) + 1;
    return WEFT_OK;
}

static weft_status take_cubin(const build *self, cuda_c_output *out) {
    size_t bytes = 0;
    if (!self->task->driver_major || self->parsed.target.architecture != self->task->target.architecture ||
        self->compiler.nvrtcGetCUBINSize(self->program, &bytes) != COMPILER_OK || bytes == 0)
        return WEFT_OK;
    char *both = realloc(out->text, out->bytes + bytes);
    if (!both)
        return no_memory("a cubin");
    out->text = both;
    if (self->compiler.nvrtcGetCUBIN(self->program, both + out->bytes) == COMPILER_OK)
        out->bytes += bytes;
    return WEFT_OK;
}

static weft_status build_steps(build *self, cuda_c_output *out) {
    const cuda_c_task *task = self->task;
    for (const char *const *name = task->instances; *name; name++)
        if (strpbrk(*name, "\r\n") || !(*name)[strspn(*name, " \t")])
            return host->fail(WEFT_INVALID_ARGUMENT,
                              "\"%.200s\" is no kernel's name; write one such as scan<int>, on one line",
                              *name);
    TRY(nvrtc_find(task->driver_major, task->target.architecture, &self->compiler));
    TRY(identify(self));
    const char *identity[] = {"nvrtc", self->identity, NULL};
    out->text = host->cache_load(&cuda_backend, task->source, identity, &out->bytes);
    if (out->text)
        return WEFT_OK;
    TRY(nvrtc_load(&self->compiler));
    TRY(cuda_c_run(&self->compiler, task, &self->program));
    TRY(take_text(self, out));
    TRY(take_cubin(self, out));
    host->cache_store(&cuda_backend, task->source, identity, out->text, out->bytes);
    return WEFT_OK;
}

weft_status cuda_c_compile(const cuda_c_task *task, cuda_c_output *out) {
    *out = (cuda_c_output){0};
    build self = {.task = task};
    weft_status status = build_steps(&self, out);
    if (status != WEFT_OK) {
        free(out->text);
        *out = (cuda_c_output){0};
    }
    if (self.program)
        (void)self.compiler.nvrtcDestroyProgram(&self.program);
    ptx_destroy(&self.parsed);
    free(self.code);
    free(self.identity);
    nvrtc_destroy(&self.compiler);
    return status;
}
