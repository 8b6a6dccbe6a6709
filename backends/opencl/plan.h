/* What the planners share, which cut work into groups. Planning calls no driver, and depends only on the task
 * and the limits, so a repeated call adds in the same order. */
#ifndef BACKENDS_OPENCL_PLAN_H
#define BACKENDS_OPENCL_PLAN_H

#include "common/size.h"
#include "kernels/opencl/layout.h"

#include <weft/backend.h>

enum {
    GPU_SECTOR_LANES = 8,        /* neighbouring lanes that use up the smallest read from memory */
    CPU_ITEM_ELEMENTS = 1 << 16, /* enough that starting a work-item costs nothing */
    CPU_STREAM_BYTES = 16 << 20  /* a larger output would not be in cache when it is read */
};

typedef struct device_limits {
    bool cpu_kernels;
    bool emulates_fma; /* in f32 */
    size_t compute_units, group_size, local_bytes;
    size_t
        loop_turns; /* of all a work-item's loops together, after which the driver leaves them; 0 if never */
} device_limits;

typedef struct launch_grid {
    size_t groups, group_size;
    size_t local_bytes; /* of the kernel's last argument; 0 if it has no such argument */
} launch_grid;

/* The log of the least power of two that reaches `wanted`, but is not over `most`. */
int bits_covering(size_t wanted, size_t most);

/* The power of two that suits a group whose work-items each need that much local memory. At least 1. */
size_t group_size_choose(const device_limits *limits, size_t item_local_bytes);

/* One work-item for each of `items`, and perhaps some more. */
launch_grid grid_cover(const device_limits *limits, size_t items);

/* The axis along which the operand's elements lie closest, if closer than along its rows; else -1. */
int32_t axis_closest(const weft_axes *rows, const weft_operand *operand);

/* Swaps an axis with the innermost, which changes only the order in which the rows are taken. */
void axis_make_innermost(int32_t axis, weft_axes *rows, weft_operand *const *operands, size_t count);

#endif
