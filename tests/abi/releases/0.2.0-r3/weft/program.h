/* The user's own kernels: building a program, and finding a kernel in it.
 *
 * Builds are cached in memory, and in $WEFT_CACHE_DIR, else the XDG cache folder. A failed build gives
 * WEFT_COMPILE_FAILED, with the compiler's log in weft_last_error(). */
#ifndef WEFT_PROGRAM_H
#define WEFT_PROGRAM_H

#include <weft/device.h>

WEFT_BEGIN_DECLS

/* A language has its feature's value, so either names a need. */
typedef enum weft_language {
    WEFT_OPENCL_C = WEFT_FEATURE_OPENCL_C,
    WEFT_CUDA_C = WEFT_FEATURE_CUDA_C,
    WEFT_PTX = WEFT_FEATURE_PTX
} weft_language;

/* options: NULL, or a NULL-terminated list such as {"-DN=4", "-Imy kernels", NULL}, one option to a string
 * and with no quoting. Besides -D, -U and -I, OpenCL C takes -cl-*, -w and -Werror, CUDA C takes NVRTC's
 * options, and PTX takes none. #include looks in the working directory, then in the -I folders. A source
 * holds at most 16 MiB. Each program has its own __device__ variables. */
WEFT_API weft_status weft_program_build(weft_device *device, weft_language language, const char *source,
                                        const char *const *options, weft_program **out);

/* The same from a file, whose name ends in .cl, .cu or .ptx in any letter case. #include looks in the file's
 * own folder, instead of the working directory. */
WEFT_API weft_status weft_program_load(weft_device *device, const char *path, const char *const *options,
                                       weft_program **out);

/* Compiles a .cl or .cu file for a target such as "sm_80", with no device and no driver, into a file that
 * weft_program_load runs with no compiler. `instances` is NULL, or a NULL-terminated list of the template
 * kernels to include, such as "scan<int>". With a NULL `output` the source is only checked. A failure
 * leaves `output` as it was, and an `output` that is the source or a file it includes is refused. */
WEFT_API weft_status weft_compile(const char *path, const char *const *options, const char *const *instances,
                                  const char *target, const char *output);

/* The name as the source spells it; in CUDA C that may be "scan<int>", and needs no extern "C". A template's
 * instance is compiled now. */
WEFT_API weft_status weft_kernel_get(weft_program *program, const char *name, weft_kernel **out);

/* The last release of a program, or of its last kernel, waits for the work on the device's queues. */
WEFT_API weft_program *weft_program_retain(weft_program *program);
WEFT_API void weft_program_release(weft_program *program);
WEFT_API weft_kernel *weft_kernel_retain(weft_kernel *kernel);
WEFT_API void weft_kernel_release(weft_kernel *kernel);

WEFT_END_DECLS

#endif
