#include "user.h"

#define MAX_HELD 32

static weft_program *programs[MAX_HELD];
static weft_kernel *kernels[MAX_HELD];
static size_t program_count, kernel_count;

const char *user_feature_name(uint32_t feature) {
    switch (feature) {
    case WEFT_FEATURE_F64: return "f64";
    case WEFT_FEATURE_OPENCL_C: return "opencl-c";
    case WEFT_FEATURE_CUDA_C: return "cuda-c";
    case WEFT_FEATURE_PTX: return "ptx";
    case WEFT_FEATURE_EXPRESSIONS: return "expressions";
    default: return NULL;
    }
}

void user_need(uint32_t features) {
    uint32_t missing = features & ~suite.info->features;
    if (missing)
        check_skip("%s lacks %s", suite.info->selector, user_feature_name(missing & -missing));
}

weft_program *user_build(weft_language language, const char *source, const char *const *options) {
    CHECK(program_count < MAX_HELD);
    CHECK_OK(weft_program_build(suite.device, language, source, options, &programs[program_count]));
    return programs[program_count++];
}

weft_program *user_load(const char *path, const char *const *options) {
    CHECK(program_count < MAX_HELD);
    CHECK_OK(weft_program_load(suite.device, path, options, &programs[program_count]));
    return programs[program_count++];
}

weft_kernel *user_kernel(weft_program *program, const char *name) {
    CHECK(kernel_count < MAX_HELD);
    CHECK_OK(weft_kernel_get(program, name, &kernels[kernel_count]));
    return kernels[kernel_count++];
}

weft_kernel *user_kernel_in(const char *source, const char *name) {
    return user_kernel(user_build(suite.language, source, NULL), name);
}

const char *user_basic_source(void) {
    return suite.language == WEFT_CUDA_C ? embedded_basic_cu : embedded_basic_cl;
}

weft_kernel *user_basic(const char *name) {
    return user_kernel_in(user_basic_source(), name);
}

weft_view user_output(weft_dtype dtype, size_t count) {
    return scene_add(ON_DEVICE, layout_vector(dtype, count, 0));
}

weft_view user_bits(weft_dtype dtype, size_t count) {
    weft_view view = user_output(dtype, count);
    input_bits(view);
    return view;
}

weft_view user_reals(weft_dtype dtype, size_t count, double low, double high) {
    weft_view view = user_output(dtype, count);
    input_uniform(view, low, high);
    return view;
}

weft_arg user_u32(size_t value) {
    return weft_value(&(uint32_t){(uint32_t)value}, WEFT_U32);
}

weft_arg user_f32(float value) {
    return weft_value(&value, WEFT_F32);
}

size_t user_group(size_t wanted) {
    size_t length = 1;
    while (2 * length <= wanted && 2 * length <= suite.info->max_group_size)
        length *= 2;
    return length;
}

size_t user_side(size_t wanted) {
    size_t side = user_group(wanted);
    while (side * side > suite.info->max_group_size)
        side /= 2;
    return side;
}

weft_range user_line(size_t global, size_t local) {
    return (weft_range){1, {global}, {local}};
}

weft_range user_cover(size_t width, size_t height, size_t side) {
    return (weft_range){
        2, {(width + side - 1) / side * side, (height + side - 1) / side * side}, {side, side}};
}

void user_launch(weft_kernel *kernel, weft_range range, const weft_arg *args, size_t arg_count) {
    scene_upload("weft_launch", NULL, 0);
    check_context("a launch of rank %d, %zu x %zu x %zu in groups of %zu x %zu x %zu", range.rank,
                  range.global[0], range.global[1], range.global[2], range.local[0], range.local[1],
                  range.local[2]);
    CHECK_OK(weft_launch(suite.queue, kernel, range, args, arg_count));
}

void user_for(size_t count, const char *names, const char *body, const weft_arg *args, size_t arg_count) {
    scene_upload("weft_for", NULL, 0);
    check_context("weft_for of %zu with %s: %.400s", count, names, body);
    CHECK_OK(weft_for(suite.queue, count, names, body, args, arg_count));
}

void *user_result(weft_view out) {
    scene_accept(&out);
    return scene_after(&out);
}

void user_check_near(const char *what, size_t index, double got, double want, double tolerance) {
    CHECK_THAT(fabs(got - want) <= tolerance, "%s[%zu] is %.17g, not within %.3g of %.17g", what, index, got,
               tolerance, want);
}

void user_clear(void) {
    while (kernel_count)
        weft_kernel_release(kernels[--kernel_count]);
    while (program_count)
        weft_program_release(programs[--program_count]);
}
