#include "backends/opencl/offer.h"
#include "common/dtypes.h"

/* cl_khr_device_uuid's query, which older headers lack. */
#define DEVICE_UUID 0x106A
#define DLPACK_OPENCL 4 /* kDLOpenCL */

enum { MAX_DIMENSIONS = 16 };

/* The most that a built-in's arguments take. The embedded profile promises only half of it. */
enum { KERNEL_ARGUMENT_BYTES = 512 };

/* Mesa's llvmpipe counts the turns of a work-item's loops, and at this many leaves them without an error. */
enum { LLVMPIPE_LOOP_TURNS = 65535 };

static bool device_is_nvidia(inquiry *about) {
    return property_mentions(about, CL_DEVICE_EXTENSIONS, "cl_nv_device_attribute_query");
}

static launch_limits launch_limits_query(inquiry *about, bool is_cpu, bool runs_as_cpu) {
    size_t total = 1, sides[MAX_DIMENSIONS] = {1, 1, 1};
    property_read(about, CL_DEVICE_MAX_WORK_GROUP_SIZE, &total, sizeof total);
    property_read(about, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides, sizeof sides);
    /* No query tells where ids wrap. A GPU's compiler may work them out in an int, whatever the width of its
     * size_t, and CPU drivers count groups in 32 bits. */
    bool has_wide_ids = runs_as_cpu && property_uint(about, CL_DEVICE_ADDRESS_BITS) == 64;
    return (launch_limits){
        .group_size = total,
        .local = {sides[0], sides[1], sides[2]},
        .axis_items = has_wide_ids ? INT64_MAX : INT32_MAX,
        .groups = UINT32_MAX,
        .constant_bytes = property_ulong(about, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .constant_count = property_uint(about, CL_DEVICE_MAX_CONSTANT_ARGS),
        .offset_alignment = size_max(property_uint(about, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1),
        /* Of every kernel, NVIDIA says 256 and Mesa 22's llvmpipe 32. No CPU runs out of registers. */
        .understates_groups = is_cpu || device_is_nvidia(about),
    };
}

const char *device_flaw(inquiry *about) {
    if (!property_uint(about, CL_DEVICE_AVAILABLE))
        return "is not available";
    if (property_mentions(about, CL_DEVICE_VERSION, "OpenCL 1.0 ") ||
        property_mentions(about, CL_DEVICE_VERSION, "OpenCL 1.1 "))
        return "is older than OpenCL 1.2";
    if (!property_uint(about, CL_DEVICE_COMPILER_AVAILABLE))
        return "has no compiler";
    if (property_mentions(about, CL_DEVICE_PROFILE, "EMBEDDED") &&
        !property_mentions(about, CL_DEVICE_EXTENSIONS, "cles_khr_int64"))
        return "has no 64-bit integers";
    size_t argument_bytes = KERNEL_ARGUMENT_BYTES;
    property_read(about, CL_DEVICE_MAX_PARAMETER_SIZE, &argument_bytes, sizeof argument_bytes);
    if (argument_bytes < KERNEL_ARGUMENT_BYTES)
        return "has too little room for a kernel's arguments";
    if ((property_uint(about, CL_DEVICE_ENDIAN_LITTLE) != 0) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
        return "has another byte order than the host";
    return NULL;
}

found_device device_describe(inquiry *about, kernel_choice kernels) {
    /* A simulator may claim every type at once. */
    bool is_cpu = property_ulong(about, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    /* A CPU driver with no vectors of its own, such as Mesa's llvmpipe, imitates a GPU with them. */
    bool runs_as_cpu = is_cpu && property_uint(about, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) > 1;
    launch_limits launches = launch_limits_query(about, is_cpu, runs_as_cpu);
    device_limits limits = {
        .cpu_kernels = kernels == KERNELS_BY_DEVICE ? runs_as_cpu : kernels == KERNELS_CPU,
        .emulates_fma = !(property_ulong(about, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA),
        .compute_units = size_max(property_uint(about, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
        .group_size = size_max(size_min(launches.group_size, launches.local[0]), 1),
        .local_bytes = property_ulong(about, CL_DEVICE_LOCAL_MEM_SIZE),
        .loop_turns = property_mentions(about, CL_DEVICE_NAME, "llvmpipe") ? LLVMPIPE_LOOP_TURNS : 0,
    };
    return (found_device){about->platform, about->id, is_cpu, device_is_nvidia(about), limits, launches};
}

weft_offer offer_describe(inquiry *about, const found_device *found) {
    bool is_gpu = (property_ulong(about, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) && !found->is_cpu;
    bool has_f64 = property_ulong(about, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    uint64_t missing = has_f64 ? 0 : WEFT_DTYPE_BIT(WEFT_F64), numbers = DTYPES_ARITHMETIC & ~missing;
    weft_offer offer = {
        .size = sizeof offer,
        .rank = is_gpu ? WEFT_RANK_PORTABLE_GPU : WEFT_RANK_CPU_DRIVER,
        .flags = (is_gpu ? WEFT_OFFER_GPU : 0) | WEFT_OFFER_STRIDED_ADD | WEFT_OFFER_STRIDED_SCAN |
                 WEFT_OFFER_STRIDED_REDUCE | WEFT_OFFER_STRIDED_MATMUL | WEFT_OFFER_STRIDED_CONVERT,
        .features = WEFT_FEATURE_OPENCL_C | (has_f64 ? WEFT_FEATURE_F64 : 0),
        .compute_units = (uint32_t)found->limits.compute_units,
        .max_group_size = (uint32_t)found->limits.group_size,
        .memory_bytes = property_ulong(about, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = property_ulong(about, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_memory_bytes = found->limits.local_bytes,
        .add_dtypes = numbers,
        .scan_dtypes = numbers,
        .reduce_dtypes = numbers,
        .matmul_dtypes = DTYPES_FLOAT & numbers,
        .convert_dtypes = DTYPES_FLOAT & ~missing,
        .advice = ADVICE_CUDA,
        .dlpack_type = DLPACK_OPENCL,
    };
    if (property_ulong(about, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        offer.flags |= WEFT_OFFER_EXACT_DIVIDE;
    if (found->limits.cpu_kernels)
        offer.flags |= WEFT_OFFER_SERIAL_GROUPS;
    if (property_mentions(about, CL_DEVICE_EXTENSIONS, "cl_khr_device_uuid"))
        property_read(about, DEVICE_UUID, offer.uuid, sizeof offer.uuid);
    return offer;
}
