/* What every matmul kernel does with its parameters: deciding whether to run, and finishing c. */
#pragma once

#include "early.cuh"
#include "half.cuh"
#include "product.h"

/* Splitting leaves two numbers for each input: its largest biased exponent, and 255 less the
 * smallest of a value that is not 0. The split product is as good as IEEE's if all of these hold:
 * - no value is Inf or NaN or rounds to Inf, and each one's smallest plane is a normal number;
 * - no sum can overflow, since tensor cores round toward zero there too;
 * - no product is so small that its lesser terms would underflow. */
DEVICE bool is_splittable(uint2 a, uint2 b) {
    constexpr int BIAS = 127, LARGEST = 126, SMALLEST = -102, SUM_BITS = 32;
    const uint2 ranges[] = {a, b};
    int high[2], low[2];
    for (int i = 0; i < 2; i++) {
        high[i] = static_cast<int>(ranges[i].x) - BIAS;
        low[i] = 255 - static_cast<int>(ranges[i].y) - BIAS;
    }
    return max(high[0], high[1]) <= LARGEST && high[0] + high[1] + 2 + SUM_BITS <= LARGEST &&
           min(min(low[0], low[1]), low[0] + low[1]) >= SMALLEST;
}

/* Every kernel of a product returns at once if this holds. */
DEVICE bool is_other_paths_turn(const matmul_params &p) {
    if (p.state == 0)
        return false;
    const auto &words = global<queue_state>(p.state)->ranges; /* with a tag above each number */
    auto range = [&](int input) { return make_uint2(words[input][0] & 255, words[input][1] & 255); };
    return is_splittable(range(0), range(1)) != (p.runs_if_splittable != 0);
}

/* *c = alpha sum + beta *c, rounded once to c's type. */
template <class C, class T>
DEVICE void finish_element(C *c, T sum, T alpha, T beta) {
    *c = narrow<C>(beta != 0 ? fma(beta, widen(*c), alpha * sum) : alpha * sum);
}

/* The same, for the element at `offset` of an f32, f16 or bf16 c. */
DEVICE void finish_element(const matmul_params &p, int64_t offset, float sum) {
    float alpha = p.alpha, beta = p.beta;
    if (p.c_element == ELEMENT_F32)
        finish_element(global<float>(p.c.address) + offset, sum, alpha, beta);
    else if (p.c_element == ELEMENT_BF16)
        finish_element(global<bf16>(p.c.address) + offset, sum, alpha, beta);
    else
        finish_element(global<f16>(p.c.address) + offset, sum, alpha, beta);
}

DEVICE void finish_element(const matmul_params &p, int64_t offset, double sum) {
    finish_element(global<double>(p.c.address) + offset, sum, p.alpha, p.beta);
}
