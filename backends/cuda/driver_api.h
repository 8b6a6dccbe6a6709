/* The part of the CUDA Driver API that this plugin uses, so that it builds with no toolkit. A test compares
 * every line with cuda.h. Each function is named by its versioned symbol, and all are in driver 525. */
#ifndef BACKENDS_CUDA_DRIVER_API_H
#define BACKENDS_CUDA_DRIVER_API_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned cu_result;
typedef unsigned long long cu_address;
typedef struct CUctx_st *cu_context;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;

typedef struct cu_uuid {
    char bytes[16];
} cu_uuid;

typedef struct cu_copy_side {
    size_t x_bytes, y;
    unsigned memory_type;
    void *host;
    cu_address device;
    void *array;
    size_t pitch;
} cu_copy_side;

typedef struct cu_copy_2d {
    cu_copy_side from, to;
    size_t row_bytes, rows;
} cu_copy_2d;

typedef struct cu_launch_attribute {
    unsigned id;
    _Alignas(8) unsigned values[16];
} cu_launch_attribute;

typedef struct cu_launch {
    unsigned grid[3], block[3], shared_bytes;
    cu_stream stream;
    cu_launch_attribute *attributes;
    unsigned attribute_count;
} cu_launch;

typedef struct tensor_map cu_tensor_map;

/* X(our name, its name in cuda.h, value) */
#define DRIVER_CONSTANTS(X)                                                                                  \
    X(RESULT_OK, CUDA_SUCCESS, 0)                                                                            \
    X(RESULT_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                     \
    X(RESULT_NOT_STARTED, CUDA_ERROR_NOT_INITIALIZED, 3)                                                     \
    X(RESULT_SHUT_DOWN, CUDA_ERROR_DEINITIALIZED, 4)                                                         \
    X(RESULT_STUB, CUDA_ERROR_STUB_LIBRARY, 34)                                                              \
    X(RESULT_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                                                           \
    X(RESULT_INVALID_CONTEXT, CUDA_ERROR_INVALID_CONTEXT, 201)                                               \
    X(RESULT_ECC, CUDA_ERROR_ECC_UNCORRECTABLE, 214)                                                         \
    X(RESULT_INVALID_PTX, CUDA_ERROR_INVALID_PTX, 218)                                                       \
    X(RESULT_NVLINK, CUDA_ERROR_NVLINK_UNCORRECTABLE, 220)                                                   \
    X(RESULT_PTX_TOO_NEW, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                           \
    X(RESULT_NOT_READY, CUDA_ERROR_NOT_READY, 600)                                                           \
    X(RESULT_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                               \
    X(RESULT_TIMEOUT, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                        \
    X(RESULT_CONTEXT_DESTROYED, CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                        \
    X(RESULT_ASSERT, CUDA_ERROR_ASSERT, 710)                                                                 \
    X(RESULT_FIRST_EXCEPTION, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                          \
    X(RESULT_LAST_EXCEPTION, CUDA_ERROR_LAUNCH_FAILED, 719)                                                  \
    X(RESULT_NOT_RESIDENT, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720)                                     \
    X(RESULT_MPS_TERMINATED, CUDA_ERROR_MPS_CLIENT_TERMINATED, 810)                                          \
    X(RESULT_FIRST_CAPTURE, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900)                                      \
    X(RESULT_LAST_CAPTURE, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, 908)                                      \
    X(RESULT_EXTERNAL_DEVICE, CUDA_ERROR_EXTERNAL_DEVICE, 911)                                               \
    X(RESULT_UNKNOWN, CUDA_ERROR_UNKNOWN, 999)                                                               \
    X(ATTRIBUTE_BLOCK_THREADS, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                 \
    X(ATTRIBUTE_PITCH, CU_DEVICE_ATTRIBUTE_MAX_PITCH, 11)                                                    \
    X(ATTRIBUTE_UNITS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                         \
    X(ATTRIBUTE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                     \
    X(ATTRIBUTE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                     \
    X(ATTRIBUTE_COOPERATIVE, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                                     \
    X(ATTRIBUTE_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                     \
    X(JIT_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER, 5)                                                             \
    X(JIT_ERROR_LOG_BYTES, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                            \
    X(FUNCTION_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                          \
    X(FUNCTION_STATIC_BYTES, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                         \
    X(FUNCTION_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                             \
    X(LAUNCH_EARLY, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)                                \
    X(MAP_16_BITS, CU_TENSOR_MAP_DATA_TYPE_UINT16, 1)                                                        \
    X(MAP_F32, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 7)                                                           \
    X(MAP_TF32, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 11)                                                        \
    X(MAP_NO_INTERLEAVE, CU_TENSOR_MAP_INTERLEAVE_NONE, 0)                                                   \
    X(MAP_SWIZZLE_64, CU_TENSOR_MAP_SWIZZLE_64B, 2)                                                          \
    X(MAP_SWIZZLE_128, CU_TENSOR_MAP_SWIZZLE_128B, 3)                                                        \
    X(MAP_FETCH_128, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, 2)                                                  \
    X(MAP_ZERO_FILL, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, 0)                                                   \
    X(MEMORY_HOST, CU_MEMORYTYPE_HOST, 1)                                                                    \
    X(MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE, 2)                                                                \
    X(POINTER_CONTEXT, CU_POINTER_ATTRIBUTE_CONTEXT, 1)                                                      \
    X(POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                              \
    X(POINTER_IS_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                                                \
    X(POINTER_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                               \
    X(POINTER_RANGE_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                                        \
    X(POINTER_RANGE_BYTES, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                                              \
    X(POINTER_IS_MAPPED, CU_POINTER_ATTRIBUTE_MAPPED, 13)                                                    \
    X(POINTER_ACCESS, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, 16)                                                 \
    X(ACCESS_READ, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ, 1)                                                 \
    X(ACCESS_READ_WRITE, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE, 3)                                      \
    X(PINNED_PORTABLE, CU_MEMHOSTALLOC_PORTABLE, 1)                                                          \
    X(STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING, 1)                                                        \
    X(STREAM_PER_THREAD, CU_STREAM_PER_THREAD, 2)                                                            \
    X(CAPTURE_NONE, CU_STREAM_CAPTURE_STATUS_NONE, 0)                                                        \
    X(CAPTURE_MODE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                               \
    X(EVENT_UNTIMED, CU_EVENT_DISABLE_TIMING, 2)

/* Likewise, for those that only the cuda.h of CUDA 12.8 or later has. */
#define DRIVER_NEWER_CONSTANTS(X)                                                                            \
    X(RESULT_CONTAINED, CUDA_ERROR_CONTAINED, 226)                                                           \
    X(RESULT_TENSOR_LEAK, CUDA_ERROR_TENSOR_MEMORY_LEAK, 721)

#define DRIVER_ENUMERATOR(name, official, value) name = (value),
enum { DRIVER_CONSTANTS(DRIVER_ENUMERATOR) DRIVER_NEWER_CONSTANTS(DRIVER_ENUMERATOR) };

/* X(symbol, parameters); all return a cu_result */
#define DRIVER_FUNCTIONS(X)                                                                                  \
    X(cuInit, unsigned)                                                                                      \
    X(cuDriverGetVersion, int *)                                                                             \
    X(cuGetErrorString, cu_result, const char **)                                                            \
    X(cuDeviceGetCount, int *)                                                                               \
    X(cuDeviceGet, int *, int)                                                                               \
    X(cuDeviceGetName, char *, int, int)                                                                     \
    X(cuDeviceGetUuid_v2, cu_uuid *, int)                                                                    \
    X(cuDeviceGetAttribute, int *, unsigned, int)                                                            \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                                    \
    X(cuDevicePrimaryCtxRetain, cu_context *, int)                                                           \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                                     \
    X(cuDevicePrimaryCtxGetState, int, unsigned *, int *)                                                    \
    X(cuCtxGetCurrent, cu_context *)                                                                         \
    X(cuCtxSetCurrent, cu_context)                                                                           \
    X(cuCtxGetDevice, int *)                                                                                 \
    X(cuMemAlloc_v2, cu_address *, size_t)                                                                   \
    X(cuMemFree_v2, cu_address)                                                                              \
    X(cuMemGetInfo_v2, size_t *, size_t *)                                                                   \
    X(cuMemGetAddressRange_v2, cu_address *, size_t *, cu_address)                                           \
    X(cuPointerGetAttribute, void *, unsigned, cu_address)                                                   \
    X(cuPointerGetAttributes, unsigned, unsigned *, void **, cu_address)                                     \
    X(cuMemHostAlloc, void **, size_t, unsigned)                                                             \
    X(cuMemFreeHost, void *)                                                                                 \
    X(cuMemcpyHtoDAsync_v2, cu_address, const void *, size_t, cu_stream)                                     \
    X(cuMemcpyDtoHAsync_v2, void *, cu_address, size_t, cu_stream)                                           \
    X(cuMemcpyDtoDAsync_v2, cu_address, cu_address, size_t, cu_stream)                                       \
    X(cuMemcpy2DAsync_v2, const cu_copy_2d *, cu_stream)                                                     \
    X(cuMemsetD8Async, cu_address, unsigned char, size_t, cu_stream)                                         \
    X(cuStreamCreate, cu_stream *, unsigned)                                                                 \
    X(cuStreamDestroy_v2, cu_stream)                                                                         \
    X(cuStreamGetCtx, cu_stream, cu_context *)                                                               \
    X(cuStreamIsCapturing, cu_stream, unsigned *)                                                            \
    X(cuStreamSynchronize, cu_stream)                                                                        \
    X(cuStreamWaitEvent, cu_stream, cu_event, unsigned)                                                      \
    X(cuThreadExchangeStreamCaptureMode, unsigned *)                                                         \
    X(cuEventCreate, cu_event *, unsigned)                                                                   \
    X(cuEventDestroy_v2, cu_event)                                                                           \
    X(cuEventRecord, cu_event, cu_stream)                                                                    \
    X(cuEventSynchronize, cu_event)                                                                          \
    X(cuEventQuery, cu_event)                                                                                \
    X(cuEventElapsedTime, float *, cu_event, cu_event)                                                       \
    X(cuModuleLoadData, cu_module *, const void *)                                                           \
    X(cuModuleLoadDataEx, cu_module *, const void *, unsigned, unsigned *, void **)                          \
    X(cuModuleUnload, cu_module)                                                                             \
    X(cuModuleGetFunction, cu_function *, cu_module, const char *)                                           \
    X(cuModuleGetGlobal_v2, cu_address *, size_t *, cu_module, const char *)                                 \
    X(cuFuncGetAttribute, int *, unsigned, cu_function)                                                      \
    X(cuFuncSetAttribute, cu_function, unsigned, int)                                                        \
    X(cuLaunchKernel, cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
      cu_stream, void **, void **)                                                                           \
    X(cuLaunchCooperativeKernel, cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, cu_stream, void **)

/* New in CUDA 12.0. Without them the driver still starts, and the sm_90a tier is not used. */
#define DRIVER_HOPPER_FUNCTIONS(X)                                                                           \
    X(cuLaunchKernelEx, const cu_launch *, cu_function, void **, void **)                                    \
    X(cuTensorMapEncodeTiled, cu_tensor_map *, unsigned, uint32_t, void *, const uint64_t *,                 \
      const uint64_t *, const uint32_t *, const uint32_t *, unsigned, unsigned, unsigned, unsigned)

#endif
