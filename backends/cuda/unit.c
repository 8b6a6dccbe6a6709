#include "backends/cuda/unit.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/unit_bind.h"

enum { LOG_BYTES = 16 << 10 };

weft_status unit_create(const char *text, const char *origin, unit **out) {
    *out = calloc(1, sizeof **out);
    return *out ? ptx_parse(text, origin, &(*out)->code) : no_memory("a program");
}

void unit_destroy(weft_backend_device *device, unit *self) {
    if (!self)
        return;
    if (self->module)
        (void)DRIVER_RESULT(device, cuModuleUnload, self->module);
    ptx_destroy(&self->code);
    free(self);
}

static weft_status check_target(const device_limits *limits, const ptx *code) {
    int architecture = limits->major * 10 + limits->minor;
    ptx_target target = code->target;
    if (target.architecture <= architecture &&
        (target.suffix != 'a' || target.architecture == architecture) &&
        (target.suffix != 'f' || target.architecture / 10 == limits->major))
        return WEFT_OK;
    return host->fail(WEFT_UNSUPPORTED,
                      "%s is PTX for sm_%d%.1s, which this GPU, an sm_%d, does not run; compile it for sm_%d "
                      "or an older target",
                      code->origin, target.architecture, &target.suffix, architecture, architecture);
}

static weft_status refuse_version(const ptx *code) {
    static const struct {
        const char *version, *driver;
    } firsts[] = {{"8.1", "530"}, {"8.2", "535"}, {"8.3", "545"}, {"8.4", "550"},
                  {"8.5", "555"}, {"8.7", "570"}, {"8.8", "575"}, {"9.0", "580"}};
    const char *needed = NULL;
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++)
        needed = ptx_token_is(code->version, firsts[i].version) ? firsts[i].driver : needed;
    return host->fail(WEFT_UNSUPPORTED,
                      "%s is PTX %.*s, too new for this driver of CUDA %d.%d; install %s%s%s, or compile it "
                      "with the tools of CUDA %d.%d or older",
                      code->origin, code->version.length < 16 ? (int)code->version.length : 16,
                      code->version.start, driver.major, driver.minor,
                      needed ? "NVIDIA driver " : "a newer NVIDIA driver", needed ? needed : "",
                      needed ? " or newer" : "", driver.major, driver.minor);
}

/* The assembler knows no file name, and starts its lines with "ptxas application ptx input, line 12; ". */
static weft_status refuse_code(const ptx *code, const char *log, cu_result result) {
    const char *place = strstr(log, ", line ");
    unsigned long line = place ? strtoul(place + strlen(", line "), NULL, 10) : 0;
    if (line && code->language == WEFT_PTX)
        return host->fail(WEFT_COMPILE_FAILED, "%s:%lu: the driver cannot assemble this PTX:\n%s",
                          code->origin, line, log);
    return host->fail(WEFT_COMPILE_FAILED, "the driver cannot assemble the PTX of %s (CUDA error %u):\n%s",
                      code->origin, result, log);
}

static weft_status load_image(weft_backend_device *device, unit *self, const void *image) {
    char *log = calloc(1, LOG_BYTES);
    if (!log)
        return no_memory("the driver's log");
    unsigned options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES};
    void *values[] = {log, (void *)(uintptr_t)(LOG_BYTES - 1)};
    cu_module module = NULL;
    cu_result result = DRIVER_RESULT(device, cuModuleLoadDataEx, &module, image, 2, options, values);
    weft_status status = context_status(&device->context, "cuModuleLoadDataEx", result);
    if (status == WEFT_OK)
        self->module = module;
    else if (result == RESULT_PTX_TOO_NEW || strstr(log, "Unsupported .version"))
        status = refuse_version(&self->code);
    else if (status == WEFT_DRIVER_ERROR && (*log || result == RESULT_INVALID_PTX))
        status = refuse_code(&self->code, log, result);
    free(log);
    return status;
}

weft_status unit_load(weft_backend_device *device, unit *self, unit *earlier, const void *cubin,
                      size_t cubin_bytes) {
    TRY(check_target(&device->limits, &self->code));
    char *image = NULL;
    if (earlier)
        TRY(unit_bind(device, self, earlier, &image));
    /* The driver reads a cubin's fields in place, so it must be aligned. */
    if (!image && cubin_bytes) {
        image = malloc(cubin_bytes);
        if (!image)
            return no_memory("a cubin");
        memcpy(image, cubin, cubin_bytes);
    }
    weft_status status = load_image(device, self, image ? image : self->code.text);
    free(image);
    return status;
}
