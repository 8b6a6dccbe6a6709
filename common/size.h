/* Arithmetic on sizes. */
#ifndef COMMON_SIZE_H
#define COMMON_SIZE_H

#include <stddef.h>

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t size_divide_up(size_t size, size_t unit) {
    return size / unit + (size % unit != 0);
}

static inline size_t size_round_up(size_t size, size_t unit) {
    return size_divide_up(size, unit) * unit;
}

static inline size_t stride_size(ptrdiff_t stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

#endif
