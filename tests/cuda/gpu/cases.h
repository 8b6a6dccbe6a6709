/* Each case runs in a process of its own, since some lose the GPU. */
#ifndef TESTS_CUDA_GPU_CASES_H
#define TESTS_CUDA_GPU_CASES_H

#include <weft/interop.h>

#include "check.h"
#include "real.h"

/* Each list ends with a case that has no name. */
extern const check_case interop_cases[], neighbour_cases[], fault_cases[], full_cases[], soak_cases[];

/* Open when a case starts, with the primary context current. A case that releases one clears it. */
extern weft_device *device;
extern weft_queue *queue;

/* Scans a known pattern in place, in that many u32s from the buffer's start, and checks every sum. */
void check_scan(weft_queue *on, weft_buffer *buffer, size_t count);

/* The same, in memory of its own. */
void check_works(weft_device *which);

#endif
