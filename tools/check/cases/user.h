/* What the cases for the user's own kernels share. Programs and kernels from here last until the case ends.
 */
#ifndef WEFT_SUITE_USER_H
#define WEFT_SUITE_USER_H

#include "embedded.h"
#include "expect.h"
#include "folder.h"
#include "input.h"

/* The two parameters `args` and `arg_count`. */
#define ARGS(...) (const weft_arg[]){__VA_ARGS__}, sizeof((const weft_arg[]){__VA_ARGS__}) / sizeof(weft_arg)

/* A list that ends with NULL. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Skips the case unless the device has all these features. */
void user_need(uint32_t features);

/* Such as "opencl-c", for one bit; NULL for a bit that is no feature. */
const char *user_feature_name(uint32_t feature);

weft_program *user_build(weft_language language, const char *source, const char *const *options);
weft_program *user_load(const char *path, const char *const *options);
weft_kernel *user_kernel(weft_program *program, const char *name);

/* A kernel of a source in the subject's language. */
weft_kernel *user_kernel_in(const char *source, const char *name);

/* basic.cl or basic.cu, by the subject's language, and a kernel of it. */
const char *user_basic_source(void);
weft_kernel *user_basic(const char *name);

/* A dense vector of the scene, on the device: poison, or any bits, or floats from low to high. */
weft_view user_output(weft_dtype dtype, size_t count);
weft_view user_bits(weft_dtype dtype, size_t count);
weft_view user_reals(weft_dtype dtype, size_t count, double low, double high);

weft_arg user_u32(size_t value);
weft_arg user_f32(float value);

/* The largest power of two, up to `wanted`, that a group's length or a square group's side may be. */
size_t user_group(size_t wanted);
size_t user_side(size_t wanted);

weft_range user_line(size_t global, size_t local);

/* Square groups that cover at least that much. */
weft_range user_cover(size_t width, size_t height, size_t side);

/* Each uploads the scene and then makes its call on the suite's queue. */
void user_launch(weft_kernel *kernel, weft_range range, const weft_arg *args, size_t arg_count);
void user_for(size_t count, const char *names, const char *body, const weft_arg *args, size_t arg_count);

/* What the output's allocation holds now, for the case to judge: scene_verify will accept it. */
void *user_result(weft_view out);

/* Ends the case unless element `index` of `what` is that close. A NaN is not. */
void user_check_near(const char *what, size_t index, double got, double want, double tolerance);

void user_clear(void);

#endif
