/* On Hopper a kernel can be launched early, so that its start overlaps the end of the one before it. */
#pragma once

#include "memory.cuh"

/* The next kernel on the queue may start, if it was launched early. It touches no memory until this one
 * has ended. */
DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

DEVICE void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
