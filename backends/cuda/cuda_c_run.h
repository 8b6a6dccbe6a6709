/* One run of NVRTC. */
#ifndef BACKENDS_CUDA_CUDA_C_RUN_H
#define BACKENDS_CUDA_CUDA_C_RUN_H

#include "backends/cuda/cuda_c.h"
#include "backends/cuda/nvrtc.h"

/* The compiler is loaded. The caller destroys *out with it, unless that is NULL, even after a failure. */
weft_status cuda_c_run(const nvrtc *compiler, const cuda_c_task *task, nvrtc_program *out);

#endif
