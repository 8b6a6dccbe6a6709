/* driver_api.h and nvrtc_api.h against the toolkit's headers. The comparisons are the compiler's; the cases
 * report them. */
#include <cuda.h>
#if __has_include(<nvrtc.h>)
#include <nvrtc.h>
#endif

#include "backends/cuda/driver_api.h"
#include "backends/cuda/nvrtc_api.h"
#include "check.h"
#include "kernels/cuda/matmul_wgmma.h"

#define SAME_IN(our_type, ours, their_type, theirs)                                                          \
    CHECK(offsetof(our_type, ours) == offsetof(their_type, theirs) && sizeof(our_type) == sizeof(their_type))
#define SAME_FIELD(ours, theirs) SAME_IN(cu_copy_2d, ours, CUDA_MEMCPY2D, theirs)

static void structs_agree(void) {
    CHECK_EQUAL(sizeof(cu_uuid), sizeof(CUuuid));
    CHECK_EQUAL(sizeof(cu_tensor_map), sizeof(CUtensorMap));
    SAME_IN(cu_launch_attribute, values, CUlaunchAttribute, value);
    SAME_IN(cu_launch, block, CUlaunchConfig, blockDimX);
    SAME_IN(cu_launch, shared_bytes, CUlaunchConfig, sharedMemBytes);
    SAME_IN(cu_launch, stream, CUlaunchConfig, hStream);
    SAME_IN(cu_launch, attributes, CUlaunchConfig, attrs);
    SAME_IN(cu_launch, attribute_count, CUlaunchConfig, numAttrs);
    SAME_FIELD(from.memory_type, srcMemoryType);
    SAME_FIELD(from.host, srcHost);
    SAME_FIELD(from.device, srcDevice);
    SAME_FIELD(from.pitch, srcPitch);
    SAME_FIELD(to.memory_type, dstMemoryType);
    SAME_FIELD(to.host, dstHost);
    SAME_FIELD(to.device, dstDevice);
    SAME_FIELD(to.pitch, dstPitch);
    SAME_FIELD(row_bytes, WidthInBytes);
    SAME_FIELD(rows, Height);
}

static void constants_agree(void) {
#define SAME_CONSTANT(name, official, value) CHECK_EQUAL(name, official);
    DRIVER_CONSTANTS(SAME_CONSTANT)
#if CUDA_VERSION >= 12080
    DRIVER_NEWER_CONSTANTS(SAME_CONSTANT)
#endif
}

/* From here on the list of functions names the toolkit's structs, which agree with ours. */
#define cu_uuid CUuuid
#define cu_launch CUlaunchConfig
#define cu_tensor_map CUtensorMap
#define cu_copy_2d CUDA_MEMCPY2D

static void functions_agree(void) {
#define SAME_FUNCTION(symbol, ...)                                                                           \
    CHECK_THAT(__builtin_types_compatible_p(__typeof__(symbol), cu_result(__VA_ARGS__)), #symbol " differ"   \
                                                                                                 "s");
    DRIVER_FUNCTIONS(SAME_FUNCTION)
    DRIVER_HOPPER_FUNCTIONS(SAME_FUNCTION)
}

static void nvrtc_agrees(void) {
#if __has_include(<nvrtc.h>)
    NVRTC_CONSTANTS(SAME_CONSTANT)
    NVRTC_FUNCTIONS(SAME_FUNCTION)
#else
    check_skip("the toolkit has no nvrtc.h");
#endif
}

static void run(const check_case *each) {
    each->run();
}

int main(void) {
    const check_case cases[] = {CASE(structs_agree), CASE(constants_agree), CASE(functions_agree),
                                CASE(nvrtc_agrees)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
