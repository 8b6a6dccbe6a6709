/* The operators of scan and reduce, and their fixed-order forms over an array and a warp. */
#pragma once

#include <math.h>

#include "memory.cuh"

constexpr unsigned WHOLE_WARP = ~0u;

template <class T>
constexpr bool is_float = T(0.5) != T(0);

DEVICE uint32_t to_bits(uint32_t x) {
    return x;
}
DEVICE uint64_t to_bits(uint64_t x) {
    return x;
}
DEVICE uint32_t to_bits(float x) {
    return __float_as_uint(x);
}
DEVICE uint64_t to_bits(double x) {
    return __double_as_longlong(x);
}

template <class T>
DEVICE T from_bits(uint64_t bits) {
    if constexpr (!is_float<T>)
        return static_cast<T>(bits);
    else if constexpr (sizeof(T) == 4)
        return __uint_as_float(static_cast<uint32_t>(bits));
    else
        return __longlong_as_double(bits);
}

/* An operator works on values that have been through `turn`, which is its own inverse. */
template <class Element>
struct Sum {
    using T = Element;
    static constexpr bool rounds = is_float<T>;
    static DEVICE T identity() {
        return 0;
    }
    static DEVICE T apply(T a, T b) {
        return a + b;
    }
    static DEVICE T turn(T x, uint64_t) {
        return x;
    }
};

template <class Element>
struct Least {
    using T = Element;
    static constexpr bool rounds = false;
    static DEVICE T identity() {
        if constexpr (is_float<T>)
            return INFINITY;
        else
            return ~T(0);
    }
    static DEVICE T apply(T a, T b) {
#if __CUDA_ARCH__ >= 800
        if constexpr (is_float<T> && sizeof(T) == 4) {
            asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
            return a;
        } else
#endif
            return a <= b || a != a ? a : b;
    }
    static DEVICE T turn(T x, uint64_t flip) {
        return from_bits<T>(to_bits(x) ^ flip);
    }
};

#define FOR_EACH_OPERATOR(X)                                                                                 \
    X(sum_u32, Sum<uint32_t>)                                                                                \
    X(sum_u64, Sum<uint64_t>)                                                                                \
    X(sum_f32, Sum<float>)                                                                                   \
    X(sum_f64, Sum<double>)                                                                                  \
    X(least_u32, Least<uint32_t>)                                                                            \
    X(least_u64, Least<uint64_t>)                                                                            \
    X(least_f32, Least<float>)                                                                               \
    X(least_f64, Least<double>)

/* The one place where values are combined in sequence. A float sum keeps what each addition rounds away
 * (Knuth's two-sum), so its error does not grow with the number of steps. */
template <class Op, class T = typename Op::T>
struct Running {
    T high = Op::identity(), low = 0;

    DEVICE void add(T x) {
        T sum = Op::apply(high, x);
        if constexpr (Op::rounds) {
            T of_x = sum - high, lost = low + ((high - (sum - of_x)) + (x - of_x));
            T folded = sum + lost, rest = lost - (folded - sum);
            bool finite = isfinite(rest); /* or else the correction would turn an Inf into a NaN */
            sum = finite ? folded : sum;
            low = finite ? rest : 0;
        }
        high = sum;
    }

    DEVICE T followed_by(T x) const {
        return Op::apply(high, Op::rounds ? low + x : x);
    }
};

template <class Op, int N, class T>
DEVICE T tree_total(const T *values) {
    if constexpr (N == 1)
        return values[0];
    else
        return Op::apply(tree_total<Op, N / 2>(values), tree_total<Op, N - N / 2>(values + N / 2));
}

/* Of each `width` adjacent lanes, a power of two. The whole warp must call it. */
template <class Op, class T>
DEVICE T lanes_total(T x, int width = WARP) {
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        if (distance < width)
            x = Op::apply(x, __shfl_xor_sync(WHOLE_WARP, x, distance));
    return x;
}
