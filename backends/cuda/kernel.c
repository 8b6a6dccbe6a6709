#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/program.h"
#include "backends/cuda/symbol.h"
#include "backends/cuda/writer.h"
#include "common/slots.h"

enum { BLOCK_Z_MAX = 64 };

static bool is_listed_before(const weft_backend_program *program, const unit *holder,
                             const ptx_entry *entry) {
    const unit *each = program->units;
    while (!ptx_find_symbol(&each->code, entry->symbol))
        each = each->next;
    return each != holder;
}

static weft_status refuse_name(const weft_backend_program *program, const char *name) {
    text_writer list;
    TRY(writer_open(&list));
    const char *separator = "its kernels are ";
    /* A launch may be adding a variant, which has no kernel of its own. */
    for (const unit *each = program->units; each; each = program->opencl_text ? NULL : each->next) {
        for (const ptx_entry *entry = each->code.entries; entry; entry = entry->next) {
            if (!is_listed_before(program, each, entry)) {
                fprintf(list.file, "%s%s", separator, entry->name);
                separator = ", ";
            }
        }
    }
    if (*separator != ',')
        fputs("it has none", list.file);
    if (program->source->language == WEFT_CUDA_C)
        fputs("; a template is named with its arguments, as in scan<int>", list.file);
    else if (strchr(name, '<'))
        fputs("; PTX holds only the instances that it was compiled with", list.file);
    char *text = NULL;
    TRY(writer_close(&list, &text));
    weft_status status =
        host->fail(WEFT_NOT_FOUND, "%s has no kernel \"%.200s\"; %s", program->source->name, name, text);
    free(text);
    return status;
}

/* Without a demangler, NVRTC is who knows the plain names too. */
static bool has_unread_symbols(const unit *first) {
    const ptx_entry *entry = first ? first->code.entries : NULL;
    while (entry && strncmp(entry->name, "_Z", 2) != 0)
        entry = entry->next;
    return entry;
}

/* Leaves *entry NULL if the program has no such kernel. */
static weft_status find_entry(weft_backend_device *device, weft_backend_program *program, const char *name,
                              const unit **holder, ptx_entry **entry) {
    for (unit *each = program->units; each; each = program->opencl_text ? NULL : each->next) {
        *holder = each;
        TRY(symbol_find(&each->code, name, entry));
        if (*entry)
            return WEFT_OK;
    }
    weft_status status = WEFT_NOT_FOUND;
    if (program->source->language == WEFT_CUDA_C && (has_unread_symbols(program->units) || strchr(name, '<')))
        status = program_instantiate(device, program, name, holder, entry);
    if (status == WEFT_NOT_FOUND)
        *entry = NULL;
    return status == WEFT_NOT_FOUND ? WEFT_OK : status;
}

/* The opt-in only lifts a limit: each launch still gets just the shared memory that it asks for. The static
 * size that the driver gives includes the padding before the dynamic part. */
static weft_status load_function(weft_backend_device *device, cu_module module, const char *symbol,
                                 cu_function *out, int *static_bytes) {
    TRY(module_function(device, module, symbol, out));
    TRY(DRIVER_CALL(device, cuFuncGetAttribute, static_bytes, FUNCTION_STATIC_BYTES, *out));
    if (device->limits.shared_bytes <= MODULE_PLAIN_SHARED_BYTES)
        return WEFT_OK;
    return DRIVER_CALL(device, cuFuncSetAttribute, *out, FUNCTION_SHARED_BYTES,
                       device->limits.shared_bytes - *static_bytes);
}

weft_status kernel_variant(weft_backend_device *device, weft_backend_kernel *self, int rank, int wide,
                           cu_function *out) {
    cu_module module = NULL;
    int static_bytes = 0;
    int64_t began = host->trace_begin();
    pthread_mutex_lock(&self->program->lock);
    weft_status status = program_variant(device, self->program, rank, wide, &module);
    if (status == WEFT_OK)
        status = load_function(device, module, self->entry->symbol, out, &static_bytes);
    pthread_mutex_unlock(&self->program->lock);
    host->trace_end(began, "compile", self->entry->name);
    if (status == WEFT_OK)
        self->functions[rank - 1][wide] = *out;
    return status;
}

static weft_kernel_facts facts_of(const weft_backend_device *device, const ptx_entry *entry, bool is_opencl,
                                  size_t threads, int static_bytes) {
    size_t widest = (size_t)device->limits.block_threads;
    uint64_t yz = is_opencl ? INT32_MAX : PROGRAM_GRID_YZ_MAX;
    return (weft_kernel_facts){
        .size = sizeof(weft_kernel_facts),
        .flags = is_opencl ? 0 : WEFT_KERNEL_EXTRA_LOCAL,
        .parameter_count = entry->parameter_count,
        .parameters = entry->parameters,
        .max_group_size = entry->max_threads && entry->max_threads < threads ? entry->max_threads : threads,
        .max_local = {widest, widest, BLOCK_Z_MAX},
        .required_local = {entry->required[0], entry->required[1], entry->required[2]},
        .max_groups = {INT32_MAX, yz, yz},
        .local_bytes = (uint64_t)static_bytes,
        .local_alignment = PROGRAM_LOCAL_ALIGNMENT,
        .offset_alignment = 1,
    };
}

weft_status kernel_get(weft_backend_device *device, weft_backend_program *program, const char *name,
                       weft_backend_kernel **out, const weft_kernel_facts **facts) {
    const unit *holder = NULL;
    ptx_entry *entry = NULL;
    TRY(find_entry(device, program, name, &holder, &entry));
    if (!entry)
        return refuse_name(program, name);
    if (entry->needs_opencl)
        return host->fail(WEFT_UNSUPPORTED,
                          "%s in %s has an image, or a pointer to local or constant memory, in a form that "
                          "only OpenCL can pass; build its source, or compile that with `weft compile`",
                          entry->name, program->source->name);
    cu_function function = NULL;
    int static_bytes = 0, threads = 0;
    TRY(load_function(device, holder->module, entry->symbol, &function, &static_bytes));
    TRY(DRIVER_CALL(device, cuFuncGetAttribute, &threads, FUNCTION_THREADS, function));
    weft_backend_kernel *self = calloc(1, sizeof *self);
    if (!self)
        return no_memory("a kernel");
    self->program = program;
    self->entry = entry;
    self->facts = facts_of(device, entry, program->opencl_text, (size_t)threads, static_bytes);
    atomic_init(&self->functions[0][0], function);
    *out = self;
    *facts = &self->facts;
    return WEFT_OK;
}

void kernel_destroy(weft_backend_device *device, weft_backend_kernel *kernel) {
    (void)device;
    free(kernel);
}
