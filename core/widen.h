/* f16 and bf16 products for a backend that multiplies only f32. Panels of a and b are converted to f32 and
 * multiplied, and each panel of c is rounded once, when all of k has been summed. */
#ifndef CORE_WIDEN_H
#define CORE_WIDEN_H

#include "product.h"

/* The WEFT_DTYPE_BITs of the inputs that the device can multiply this way, and no other. */
uint64_t widen_dtypes(const weft_device *device);

/* As product_submit. */
weft_status widen_submit(weft_queue *queue, const product *whole, const weft_matmul_task *task);

#endif
