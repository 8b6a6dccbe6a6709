/* What the matmul launchers of the two shapes share. */
#ifndef BACKENDS_OPENCL_MATMUL_H
#define BACKENDS_OPENCL_MATMUL_H

#include "backends/opencl/launch.h"

/* The bits of `value` as an f32 or an f64. */
kernel_bits scalar_bits(weft_dtype dtype, double value);

module_key product_key(const weft_backend_device *device, const weft_matmul_task *task,
                       const module_source *source, const char *defines);

/* The task's plan, with k uncut. */
kernel_product product_describe(const weft_matmul_task *task);

/* Scratch for a packed copy of an input, with `elements` for each of its distinct matrices. Sets *distinct to
 * the axes without the input's repeats, and the memory and batch strides of *packed. Returns false if memory
 * is short: there is always a slower kernel that packs nothing. */
bool packed_allocate(const weft_call *call, const weft_matmul_task *task, const weft_operand *input,
                     size_t elements, weft_axes *distinct, weft_operand *packed);

weft_status matmul_gpu_submit(const weft_call *call, const weft_matmul_task *task);
weft_status matmul_cpu_submit(const weft_call *call, const weft_matmul_task *task);

#endif
