#include "quirk.h"
#include "user.h"

#include <float.h>
#include <fnmatch.h>

#define RUSTICL "rusticl 22.*"
#define OCLGRIND "Oclgrind* 21.10"

static const struct {
    const char *driver, *what; /* shell patterns; `what` is a case or a check */
    const char *reason;
} bugs[] = {
    {"NVIDIA*", "cl-language/printf_of_several_vectors", "drops the text between two vectors"},
    {RUSTICL, "cl-language/structs_and_vectors_by_value",
     "crashes on a variable index into a struct parameter"},
    {RUSTICL, "printf of %%", "prints both signs"},
    {RUSTICL, "convert_*_sat*(s)", "does not convert a NaN to 0"},
    {OCLGRIND, "convert_int_sat*(s)", "does not convert a NaN to 0"},
    {OCLGRIND, "convert_char_sat_rte(s)", "does not convert a NaN to 0"},
    {OCLGRIND, "convert_*_rt[pn](x)", "rounds a negative number the other way"},
    {OCLGRIND, "what printf returns", "leaves it unset"},
    {OCLGRIND, "thread/threads_*", "aborts when two threads run kernels"},
    {OCLGRIND, "*-sharing/threads_*", "aborts when two threads run kernels"},
};

/* The cases that multiply f32 subnormals, each with the way that its precision lets a product do so. */
static const struct {
    const char *name, *way;
} subnormal_products[] = {
    {"gemm/the_identity_changes_nothing", "fma(x[0], x[1], x[2])"},
    {"split/one_special_value_gives_what_ieee_gives", "x[0] * x[1] + x[2]"},
    {"split/so_does_one_in_*", "x[0] * x[1] + x[2]"},
    {"split/products_underflow_and_overflow_as_in_ieee", "x[0] * x[1] + x[2]"},
};

static size_t excused;

static bool is_opencl(void) {
    return strcmp(suite.info->backend, "opencl") == 0;
}

static const char *bug_find(const char *what) {
    for (size_t i = 0; i < COUNT_OF(bugs) && is_opencl(); i++) {
        if (fnmatch(bugs[i].driver, suite.info->driver, 0) == 0 && fnmatch(bugs[i].what, what, 0) == 0)
            return bugs[i].reason;
    }
    return NULL;
}

/* OpenCL allows it in f32, on a device without CL_FP_DENORM. No built-in has a part in the answer. */
static bool flushes(const char *way) {
    const char *source = folder_text("kernel void scale(global float *x) { x[0] = %s; }", way);
    float x[] = {FLT_TRUE_MIN, 1, 0};
    CHECK_OK(weft_launch(suite.queue, user_kernel(user_build(WEFT_OPENCL_C, source, NULL), "scale"),
                         user_line(1, 1), ARGS(weft_inout(weft_host_vector(x, WEFT_F32, COUNT_OF(x))))));
    return x[0] == 0;
}

void quirk_begin(const char *name) {
    excused = 0;
    const char *reason = bug_find(name);
    if (reason)
        check_skip("%s %s", suite.info->driver, reason);
    for (size_t i = 0; i < COUNT_OF(subnormal_products) && is_opencl(); i++) {
        const char *way = subnormal_products[i].way;
        if (fnmatch(subnormal_products[i].name, name, 0) == 0 && flushes(way))
            check_skip("%s flushes f32 subnormals on %s, as OpenCL allows", way, suite.info->selector);
    }
}

bool quirk_excuses(const char *check) {
    const char *reason = bug_find(check);
    if (reason)
        check_say("left out: %s: %s %s\n", check, suite.info->driver, reason);
    excused += reason != NULL;
    return reason != NULL;
}

void quirk_end(void) {
    if (excused)
        check_skip("%zu of the case's checks; the others passed", excused);
}
