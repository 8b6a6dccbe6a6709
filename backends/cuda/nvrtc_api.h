/* The part of NVRTC that this plugin uses, so that it builds with no toolkit. A test compares every line with
 * nvrtc.h. All of it is in NVRTC 11.2. */
#ifndef BACKENDS_CUDA_NVRTC_API_H
#define BACKENDS_CUDA_NVRTC_API_H

#include <stddef.h>

typedef unsigned nvrtc_result;
typedef struct _nvrtcProgram *nvrtc_program;

/* X(our name, its name in nvrtc.h, value) */
#define NVRTC_CONSTANTS(X)                                                                                   \
    X(COMPILER_OK, NVRTC_SUCCESS, 0)                                                                         \
    X(COMPILER_OUT_OF_MEMORY, NVRTC_ERROR_OUT_OF_MEMORY, 1)                                                  \
    X(COMPILER_INVALID_OPTION, NVRTC_ERROR_INVALID_OPTION, 5)

#define NVRTC_ENUMERATOR(name, official, value) name = (value),
enum { NVRTC_CONSTANTS(NVRTC_ENUMERATOR) };

/* X(symbol, parameters); all return an nvrtc_result */
#define NVRTC_FUNCTIONS(X)                                                                                   \
    X(nvrtcVersion, int *, int *)                                                                            \
    X(nvrtcGetNumSupportedArchs, int *)                                                                      \
    X(nvrtcGetSupportedArchs, int *)                                                                         \
    X(nvrtcCreateProgram, nvrtc_program *, const char *, const char *, int, const char *const *,             \
      const char *const *)                                                                                   \
    X(nvrtcDestroyProgram, nvrtc_program *)                                                                  \
    X(nvrtcAddNameExpression, nvrtc_program, const char *)                                                   \
    X(nvrtcCompileProgram, nvrtc_program, int, const char *const *)                                          \
    X(nvrtcGetLoweredName, nvrtc_program, const char *, const char **)                                       \
    X(nvrtcGetProgramLogSize, nvrtc_program, size_t *)                                                       \
    X(nvrtcGetProgramLog, nvrtc_program, char *)                                                             \
    X(nvrtcGetPTXSize, nvrtc_program, size_t *)                                                              \
    X(nvrtcGetPTX, nvrtc_program, char *)                                                                    \
    X(nvrtcGetCUBINSize, nvrtc_program, size_t *)                                                            \
    X(nvrtcGetCUBIN, nvrtc_program, char *)

#endif
