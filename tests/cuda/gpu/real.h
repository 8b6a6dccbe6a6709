/* The installed driver, called as another library would call it. It is opened at run time, so that the tests
 * start, and report a skip, where there is none. */
#ifndef TESTS_CUDA_GPU_REAL_H
#define TESTS_CUDA_GPU_REAL_H

#include <cuda.h>

/* cuda.h's macros turn each name into that of its version. */
#define REAL_NAME(function) #function

/* Ends the process if the call fails. */
#define REAL(function, ...)                                                                                  \
    real_check(#function, ((__typeof__(&function))real_function(REAL_NAME(function)))(__VA_ARGS__))

void (*real_function(const char *name))(void);
void real_check(const char *function, CUresult result);

/* A mapping's address and size are multiples of this. */
size_t real_granule(void);

/* Puts new memory of the current context's GPU at reserved addresses. */
void real_map(CUdeviceptr address, size_t bytes, CUmemAccess_flags access);

#endif
