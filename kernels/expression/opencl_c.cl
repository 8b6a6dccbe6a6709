/* What the templates are written in, for an OpenCL C compiler. cuda_c.cuh defines the same names. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define WEFT_HAS_F64
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define WEFT_HAS_64_BIT_ATOMICS
#endif
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
#define WEFT_HAS_PTX
#endif

#define WEFT_KERNEL __kernel __attribute__((reqd_work_group_size(WEFT_GROUP, 1, 1)))
#define WEFT_FUNCTION static __attribute__((overloadable, always_inline))
#define WEFT_LOCAL __local
#define WEFT_GROUP_ID get_group_id(0)
#define WEFT_LOCAL_ID get_local_id(0)
#define WEFT_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE) /* out may be an input */
#define WEFT_GLOBAL_ADDRESS(p) ((ulong)(p))
#define WEFT_AS_TARGET(p, v) ((__typeof__(*(p) + 0))(v))
#define WEFT_END

typedef char weft_i8;
