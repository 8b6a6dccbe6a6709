/* Sets an expression's texts into the templates of kernels/expression. */
#ifndef CORE_TEMPLATE_H
#define CORE_TEMPLATE_H

#include "expression.h"

/* In OpenCL C, which defines what the text means, unless the device has only CUDA C. */
weft_status template_fill(const weft_device *device, const expression_key *key, expression_shape shape,
                          source **out);

#endif
