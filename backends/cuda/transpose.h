/* Copies whose source lies closest together along another axis than their target does. */
#ifndef BACKENDS_CUDA_TRANSPOSE_H
#define BACKENDS_CUDA_TRANSPOSE_H

#include "backends/cuda/launch.h"
#include "kernels/cuda/copy.h"

/* That axis, if turning tiles of it and the innermost one pays; or -1. */
int transpose_axis(const copy_params *copy);

weft_status transpose_submit(const weft_call *call, const copy_params *copy, size_t element_bytes, int axis);

#endif
