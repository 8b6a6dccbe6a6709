/* A precise kernel sums f32 products in f64, and rounds once. Near either end of f32's range a thread sums
 * again in f32, so that its products overflow and underflow as they do there. */
#pragma once

#include "memory.cuh"

struct RangeWatch {
    float squares = 0; /* of every factor; no sum of their products is larger */
    bool is_tiny = false;

    DEVICE void see_factor(float factor) {
        squares = fma(factor, factor, squares);
    }

    DEVICE void see_sum(double sum) {
        constexpr double SMALLEST = 0x1p-102; /* beside which what underflows is less than a last bit */
        is_tiny |= sum != 0 && fabs(sum) < SMALLEST;
    }

    DEVICE bool is_ordinary() const {
        return isfinite(squares) && !is_tiny;
    }
};
