#include "backends/opencl/plan.h"

enum { GPU_GROUP_SIZE = 256 };

int bits_covering(size_t wanted, size_t most) {
    int bits = 0;
    while ((size_t)1 << bits < wanted && (size_t)2 << bits <= most)
        bits++;
    return bits;
}

size_t group_size_choose(const device_limits *limits, size_t item_local_bytes) {
    size_t most = limits->cpu_kernels ? 1 : limits->group_size;
    if (item_local_bytes)
        most = size_min(most, limits->local_bytes / item_local_bytes);
    return (size_t)1 << bits_covering(GPU_GROUP_SIZE, most);
}

launch_grid grid_cover(const device_limits *limits, size_t items) {
    size_t group_size = group_size_choose(limits, 0);
    return (launch_grid){.groups = size_divide_up(items, group_size), .group_size = group_size};
}

int32_t axis_closest(const weft_axes *rows, const weft_operand *operand) {
    int32_t closest = -1;
    size_t least = stride_size(operand->col_stride);
    for (int32_t axis = 0; axis < rows->rank; axis++) {
        size_t stride = stride_size(operand->strides[axis]);
        if (rows->shape[axis] > 1 && stride != 0 && stride < least) {
            closest = axis;
            least = stride;
        }
    }
    return closest;
}

void axis_make_innermost(int32_t axis, weft_axes *rows, weft_operand *const *operands, size_t count) {
    int32_t last = rows->rank - 1;
    size_t length = rows->shape[axis];
    rows->shape[axis] = rows->shape[last];
    rows->shape[last] = length;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t stride = operands[i]->strides[axis];
        operands[i]->strides[axis] = operands[i]->strides[last];
        operands[i]->strides[last] = stride;
    }
}
