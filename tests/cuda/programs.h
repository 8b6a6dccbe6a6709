/* What the cases about users' programs share. */
#ifndef TESTS_CUDA_PROGRAMS_H
#define TESTS_CUDA_PROGRAMS_H

#include <string.h>

#include "cases.h"

#define PTX_START ".version 8.0\n.target sm_50\n.address_size 64\n"

#define ARGS(...) (weft_arg[]){__VA_ARGS__}, COUNT_OF(((weft_arg[]){__VA_ARGS__}))
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define VALUE(type, dtype, number) weft_value(&(type){number}, dtype)
#define ONE_GROUP(size) ((weft_range){1, {size}, {size}})

/* Tells the driver the sizes of the parameters of the kernels that are launched next. */
#define EXPECT_ARGUMENTS(...)                                                                                \
    memcpy(stand_in.argument_bytes, (size_t[STAND_IN_ARGUMENTS_MAX]){__VA_ARGS__},                           \
           sizeof stand_in.argument_bytes)

/* A driver of CUDA 13.0. The case is skipped if the device lacks the feature. */
gpu gpu_open_with(uint32_t feature);

/* Any OpenCL C then has the kernel plain(int *), and any CUDA C has instance<int>(int *) too. */
void use_stand_in_compilers(void);

/* These leave the program to the kernel, which the caller releases. */
weft_kernel *kernel_from_text(gpu self, weft_language language, const char *text, const char *name);
weft_kernel *kernel_from_file(gpu self, const char *path, const char *name);

weft_arg gpu_out(gpu self, weft_dtype dtype);
weft_arg gpu_in(gpu self, weft_dtype dtype);

/* A path in a folder that is the case's own, and empty at first. It lasts as long as the case. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);
void scratch_begin(void);
void scratch_end(void);

/* The caller frees it. */
char *file_read(const char *path);

#endif
