/* How work is cut into groups. Planning calls no driver, and depends only on the task and the limits, so a
 * repeated call adds in the same order. */
#ifndef BACKENDS_OPENCL_PLAN_H
#define BACKENDS_OPENCL_PLAN_H

#include "kernels/opencl/layout.h"

#include <weft/backend.h>

typedef struct device_limits {
    bool cpu_kernels;
    size_t compute_units, group_size, local_bytes, vector_bytes;
} device_limits;

typedef struct launch_grid {
    size_t groups, group_size;
    size_t local_bytes; /* of the kernel's last argument; 0 if it has no such argument */
} launch_grid;

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

static inline size_t round_up(size_t a, size_t multiple) {
    return divide_up(a, multiple) * multiple;
}

/* The power of two that suits a group whose work-items each need that much local memory. At least 1. */
size_t group_size_choose(const device_limits *limits, size_t item_local_bytes);

/* One work-item for each of `items`, and perhaps some more. */
launch_grid grid_cover(const device_limits *limits, size_t items);

/* ---- Copy and add */

typedef struct tiling_plan {
    launch_grid grid;
    kernel_tiling tiling;
    weft_axes rows;
    weft_operand operands[3];
} tiling_plan;

/* The last of the 2 or 3 operands is the output. */
tiling_plan tiling_choose(const device_limits *limits, size_t element_bytes, const weft_axes *axes,
                          const weft_operand *const *operands, size_t count);

/* ---- Scan and reduce */

typedef struct fold_task {
    bool scans, exclusive;
    size_t element_bytes, length;
    weft_axes rows;
    weft_operand in, out;
} fold_task;

typedef struct split_plan {
    launch_grid grid;
    kernel_split split; /* all but `flip` */
    bool across;        /* neighbouring lanes take neighbouring rows */
} split_plan;

/* Reorders the task's rows to suit its input. Where it cuts them, parts is at most length / 128. */
split_plan split_choose(const device_limits *limits, fold_task *task);

/* A dense operand with one element for each segment, and no memory yet. */
weft_operand split_totals(const split_plan *plan, const weft_axes *rows);

#endif
