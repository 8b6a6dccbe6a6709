/* core/dlpack.h against DLPack's own header. */
#include "core/dlpack.h"
#include "fixture.h"

#define SAME_FIELD(ours, theirs)                                                                             \
    CHECK(offsetof(dl_tensor, ours) == offsetof(DLManagedTensorVersioned, theirs) &&                         \
          sizeof(__typeof__((dl_tensor){0}.ours)) ==                                                         \
              sizeof(__typeof__((DLManagedTensorVersioned){0}.theirs)))

static void structs_agree(void) {
    CHECK_EQUAL(sizeof(dl_tensor), sizeof(DLManagedTensorVersioned));
    SAME_FIELD(major, version.major);
    SAME_FIELD(minor, version.minor);
    SAME_FIELD(context, manager_ctx);
    SAME_FIELD(deleter, deleter);
    SAME_FIELD(flags, flags);
    SAME_FIELD(data, dl_tensor.data);
    SAME_FIELD(device.type, dl_tensor.device.device_type);
    SAME_FIELD(device.id, dl_tensor.device.device_id);
    SAME_FIELD(rank, dl_tensor.ndim);
    SAME_FIELD(dtype.code, dl_tensor.dtype.code);
    SAME_FIELD(dtype.bits, dl_tensor.dtype.bits);
    SAME_FIELD(dtype.lanes, dl_tensor.dtype.lanes);
    SAME_FIELD(shape, dl_tensor.shape);
    SAME_FIELD(strides, dl_tensor.strides);
    SAME_FIELD(offset_bytes, dl_tensor.byte_offset);
}

static void constants_agree(void) {
    CHECK_EQUAL(DL_MAJOR, DLPACK_MAJOR_VERSION);
    CHECK_EQUAL(DL_CPU, kDLCPU);
    CHECK_EQUAL(DL_CUDA, kDLCUDA);
    CHECK_EQUAL(DL_CUDA_MANAGED, kDLCUDAManaged);
    CHECK_EQUAL(DL_CUDA_HOST, kDLCUDAHost);
    CHECK_EQUAL(DL_ROCM_HOST, kDLROCMHost);
    CHECK_EQUAL(DL_INT, kDLInt);
    CHECK_EQUAL(DL_UINT, kDLUInt);
    CHECK_EQUAL(DL_FLOAT, kDLFloat);
    CHECK_EQUAL(DL_BFLOAT, kDLBfloat);
    CHECK_EQUAL(DL_READ_ONLY, DLPACK_FLAG_BITMASK_READ_ONLY);
}

const check_case declaration_cases[] = {CASE(structs_agree), CASE(constants_agree), {0}};
