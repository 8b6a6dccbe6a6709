#include <string.h>

#include "backends/cuda/cuda_c.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c.h"
#include "common/slots.h"

enum { OLDEST_ARCHITECTURE = 50, OLDEST_WITH_A = 90, OLDEST_WITH_F = 100 };
enum { MISTYPED_ARCHITECTURE = 500 }; /* sm_50 with one digit too many */

static bool read_target(const char *text, ptx_target *out) {
    return ptx_read_target(text, strlen(text), out) && out->architecture < MISTYPED_ARCHITECTURE &&
           out->architecture >= (out->suffix == 'f'   ? OLDEST_WITH_F
                                 : out->suffix == 'a' ? OLDEST_WITH_A
                                                      : OLDEST_ARCHITECTURE);
}

weft_status compile_source(const weft_compile_task *task, void **out, size_t *bytes) {
    const weft_source *source = task->source;
    ptx_target target;
    if (!read_target(task->target, &target))
        return host->fail(WEFT_NOT_FOUND,
                          "\"%.64s\" is not a target of cuda; use sm_50 or newer, such as sm_80 or sm_90a",
                          task->target);
    if (source->language == WEFT_PTX)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "%s is PTX already; load it as it is, or compile its .cl or .cu source",
                          source->name);
    if (source->language == WEFT_OPENCL_C && task->instances[0])
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "%s is OpenCL C, which has no templates; leave out the instance \"%.200s\"",
                          source->name, task->instances[0]);
    cuda_c_output output = {0};
    cuda_c_task cuda_c = {.source = source, .instances = task->instances, .target = target};
    weft_status status = source->language == WEFT_OPENCL_C
                             ? opencl_c_compile(source, target.architecture, &output.text)
                             : cuda_c_compile(&cuda_c, &output);
    /* To the core, WEFT_NOT_FOUND would mean that the target is another plugin's. */
    TRY(status == WEFT_NOT_FOUND ? WEFT_COMPILE_FAILED : status);
    *out = output.text;
    *bytes = strlen(output.text);
    return WEFT_OK;
}
