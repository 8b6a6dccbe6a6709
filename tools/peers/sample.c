#include "tools/peers/sample.h"

static const char OPENCL_C[] =
    "__kernel void vector_add(__global const float *a, __global const float *b, __global float *out,\n"
    "                         uint count) {\n"
    "    size_t i = get_global_id(0);\n"
    "    if (i < count)\n"
    "        out[i] = a[i] + b[i];\n"
    "}\n";

static const char CUDA_C[] =
    "extern \"C\" __global__ void vector_add(const float *a, const float *b, float *out, unsigned count) {\n"
    "    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < count)\n"
    "        out[i] = a[i] + b[i];\n"
    "}\n";

static const char PTX[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry vector_add(.param .u64 a, .param .u64 b, .param .u64 out, .param .u32 count)\n"
    "{\n"
    "    .reg .pred %past;\n"
    "    .reg .u32 %i, %group, %width, %count;\n"
    "    .reg .u64 %a, %b, %out;\n"
    "    .reg .f32 %x, %y;\n"
    "    mov.u32 %i, %tid.x;\n"
    "    mov.u32 %group, %ctaid.x;\n"
    "    mov.u32 %width, %ntid.x;\n"
    "    mad.lo.u32 %i, %group, %width, %i;\n"
    "    ld.param.u32 %count, [count];\n"
    "    setp.ge.u32 %past, %i, %count;\n"
    "    @%past ret;\n"
    "    ld.param.u64 %a, [a];\n"
    "    ld.param.u64 %b, [b];\n"
    "    ld.param.u64 %out, [out];\n"
    "    mad.wide.u32 %a, %i, 4, %a;\n"
    "    mad.wide.u32 %b, %i, 4, %b;\n"
    "    mad.wide.u32 %out, %i, 4, %out;\n"
    "    ld.f32 %x, [%a];\n"
    "    ld.f32 %y, [%b];\n"
    "    add.rn.f32 %x, %x, %y;\n"
    "    st.f32 [%out], %x;\n"
    "    ret;\n"
    "}\n";

const sample samples[SAMPLES] = {
    {WEFT_OPENCL_C, "OpenCL C", "add.cl", OPENCL_C},
    {WEFT_CUDA_C, "CUDA C", "add.cu", CUDA_C},
    {WEFT_PTX, "PTX", "add.ptx", PTX},
};

const bench_work sample_work = {.kind = BENCH_ADD, .m = 1, .n = SAMPLE_COUNT, .k = 1, .batch = 1};
