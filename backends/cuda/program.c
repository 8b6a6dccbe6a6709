#include "backends/cuda/program.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/cuda_c.h"
#include "backends/cuda/nvrtc.h"
#include "backends/cuda/opencl_c.h"
#include "backends/cuda/symbol.h"
#include "backends/cuda/writer.h"
#include "common/slots.h"

static int architecture_of(const device_limits *limits) {
    return limits->major * 10 + limits->minor;
}

weft_status program_languages(const device_limits *limits, uint32_t *features, char **advice) {
    const char *for_opencl_c = NULL;
    nvrtc compiler;
    weft_status clang_search = opencl_c_find(&for_opencl_c);
    weft_status nvrtc_search = nvrtc_find(driver.major, architecture_of(limits), &compiler);
    nvrtc_destroy(&compiler);
    if (clang_search == WEFT_OUT_OF_MEMORY || nvrtc_search == WEFT_OUT_OF_MEMORY)
        return no_memory("finding the compilers");
    bool has_clang = clang_search == WEFT_OK, has_nvrtc = nvrtc_search == WEFT_OK;
    *features =
        WEFT_FEATURE_PTX | (has_clang ? WEFT_FEATURE_OPENCL_C : 0) | (has_nvrtc ? WEFT_FEATURE_CUDA_C : 0);
    *advice = NULL;
    if (!for_opencl_c && has_nvrtc)
        return WEFT_OK;
    return writer_format(advice, "%s%s%s", for_opencl_c ? for_opencl_c : "",
                         for_opencl_c && !has_nvrtc ? "; " : "",
                         has_nvrtc ? "" : "for CUDA C, install NVRTC (cuda-nvrtc), no newer than the driver");
}

static weft_status compile_cuda_c(const weft_backend_device *device, const weft_source *source,
                                  const char *instance, cuda_c_output *out) {
    int architecture = architecture_of(&device->limits);
    cuda_c_task task = {.source = source,
                        .instances = (const char *const[]){instance, NULL},
                        .target = {architecture, architecture == 90 ? 'a' : 0},
                        .driver_major = driver.major,
                        .driver_minor = driver.minor};
    return cuda_c_compile(&task, out);
}

/* Loads the unit and appends it. On failure it is still the caller's. */
static weft_status add_unit(weft_backend_device *device, weft_backend_program *self, unit *added,
                            const cuda_c_output *output) {
    size_t text_bytes = output->bytes ? strlen(output->text) + 1 : 0;
    TRY(unit_load(device, added, self->units, output->bytes ? output->text + text_bytes : NULL,
                  output->bytes > text_bytes ? output->bytes - text_bytes : 0));
    unit **last = &self->units;
    while (*last)
        last = &(*last)->next;
    *last = added;
    return WEFT_OK;
}

static weft_status add_text(weft_backend_device *device, weft_backend_program *self, const char *text,
                            const cuda_c_output *output, cu_module *out) {
    unit *added = NULL;
    weft_status status = unit_create(text, self->source->name, &added);
    if (status == WEFT_OK)
        status = add_unit(device, self, added, output);
    if (status == WEFT_OK)
        *out = added->module;
    else
        unit_destroy(device, added);
    return status;
}

static weft_status build(weft_backend_device *device, weft_backend_program *self, cuda_c_output *output) {
    const weft_source *source = self->source;
    if (source->language == WEFT_OPENCL_C)
        TRY(opencl_c_compile(source, architecture_of(&device->limits), &output->text));
    if (source->language == WEFT_CUDA_C)
        TRY(compile_cuda_c(device, source, NULL, output));
    const char *text = output->text ? output->text : source->text;
    TRY(add_text(device, self, text, output, &self->variants[0][0]));
    ptx *code = &self->units->code;
    if (code->language == WEFT_PTX)
        return symbol_describe(code);
    if (code->language == WEFT_OPENCL_C) {
        self->reads_rank = opencl_c_reads_rank(text);
        self->opencl_text = ptx_copy(code, text, strlen(text));
        return self->opencl_text ? WEFT_OK : WEFT_OUT_OF_MEMORY;
    }
    return WEFT_OK;
}

weft_status program_build(weft_backend_device *device, const weft_source *source,
                          weft_backend_program **out) {
    weft_backend_program *self = calloc(1, sizeof *self);
    if (!self)
        return no_memory("a program");
    self->source = source;
    pthread_mutex_init(&self->lock, NULL);
    cuda_c_output output = {0};
    weft_status status = build(device, self, &output);
    free(output.text);
    if (status == WEFT_OK)
        *out = self;
    else
        program_destroy(device, self);
    return status;
}

void program_destroy(weft_backend_device *device, weft_backend_program *program) {
    for (unit *each = program->units, *rest = NULL; each; each = rest) {
        rest = each->next;
        unit_destroy(device, each);
    }
    pthread_mutex_destroy(&program->lock);
    free(program);
}

/* Another spelling of an instance that is loaded already becomes one more name for it. */
static weft_status add_instance(weft_backend_device *device, weft_backend_program *self, const char *name,
                                const cuda_c_output *output, unit *added, const unit **holder,
                                ptx_entry **entry) {
    TRY(symbol_find(&added->code, name, entry));
    if (!*entry)
        return host->fail(WEFT_NOT_FOUND, "NVRTC made no kernel \"%.200s\"", name);
    for (unit *each = self->units; each; each = each->next) {
        ptx_entry *same = ptx_find_symbol(&each->code, (*entry)->symbol);
        if (!same)
            continue;
        const char *copy = ptx_copy(&each->code, name, strlen(name));
        TRY(copy ? ptx_add_name(&each->code, same, entry) : WEFT_OUT_OF_MEMORY);
        (*entry)->name = copy;
        *holder = each;
        return WEFT_OK;
    }
    TRY(add_unit(device, self, added, output));
    *holder = added;
    return WEFT_OK;
}

weft_status program_instantiate(weft_backend_device *device, weft_backend_program *self, const char *name,
                                const unit **holder, ptx_entry **entry) {
    cuda_c_output output = {0};
    unit *added = NULL;
    *holder = NULL;
    TRY(compile_cuda_c(device, self->source, name, &output));
    weft_status status = unit_create(output.text, self->source->name, &added);
    if (status == WEFT_OK)
        status = add_instance(device, self, name, &output, added, holder, entry);
    if (*holder != added)
        unit_destroy(device, added);
    free(output.text);
    return status;
}

weft_status program_variant(weft_backend_device *device, weft_backend_program *self, int rank, int wide,
                            cu_module *out) {
    cu_module *module = &self->variants[rank - 1][wide];
    cuda_c_output output = {0};
    weft_status status = *module ? WEFT_OK : opencl_c_specialise(self->opencl_text, rank, wide, &output.text);
    if (status == WEFT_OK && !*module)
        status = add_text(device, self, output.text, &output, module);
    free(output.text);
    *out = *module;
    return status;
}
