/* Conversions between the float types. Each element belongs to one thread and the operands share no byte, so
 * nothing needs ordering. All pass through f32, which holds every 16-bit value. */
#include "copy.h"
#include "half.cuh"

using f32 = float;
using f64 = double;

/* Cuts to 14 bits, and sets the last if any lower one was. That is exact in f32 for all that 16 bits can
 * tell from 0, and lies on the same side of every 16-bit tie, so the next rounding is the only one. */
DEVICE float round_to_odd(double x) {
    constexpr uint64_t dropped = (uint64_t{1} << 39) - 1;
    uint64_t bits = __double_as_longlong(x);
    return __double2float_rn(__longlong_as_double((bits | ((bits & dropped) + dropped)) & ~dropped));
}

template <class To, class From>
DEVICE To convert(From x) {
    if constexpr (sizeof(From) == 8 && sizeof(To) == 2)
        return narrow<To>(round_to_odd(x));
    else
        return narrow<To>(widen(x));
}

template <class T, int N>
struct alignas(N * sizeof(T)) Run {
    T at[N];
};

/* A run is a pack of the wider type, and both operands are aligned to their runs. */
template <class From, class To>
DEVICE void convert_dense(const copy_params &p) {
    constexpr int N = Pack<From>::size < Pack<To>::size ? Pack<From>::size : Pack<To>::size;
    uint64_t first = uint64_t{blockIdx.x} * BLOCK_THREADS * STRIDED_ITEMS + threadIdx.x,
             runs = p.axes.count / N;
    Run<From, N> x[STRIDED_ITEMS];
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++)
        if (first + i * BLOCK_THREADS < runs)
            x[i] = global<Run<From, N>>(p.from.address)[first + i * BLOCK_THREADS];
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++) {
        if (first + i * BLOCK_THREADS >= runs)
            continue;
        Run<To, N> y;
#pragma unroll
        for (int j = 0; j < N; j++)
            y.at[j] = convert<To>(x[i].at[j]);
        global<Run<To, N>>(p.to.address)[first + i * BLOCK_THREADS] = y;
    }
    uint64_t rest = runs * N + first;
    if (rest < p.axes.count)
        global<To>(p.to.address)[rest] = convert<To>(global<From>(p.from.address)[rest]);
}

template <class From, class To>
DEVICE void convert_strided(const copy_params &p) {
    uint64_t first = uint64_t{blockIdx.x} * BLOCK_THREADS * STRIDED_ITEMS + threadIdx.x;
    From x[STRIDED_ITEMS];
    To *to[STRIDED_ITEMS];
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++) {
        if (first + i * BLOCK_THREADS >= p.axes.count)
            continue;
        From *from = global<From>(p.from.address);
        to[i] = global<To>(p.to.address);
        for_coordinates(p.axes, first + i * BLOCK_THREADS, [&](int axis, int64_t at) {
            from += at * p.from.strides[axis];
            to[i] += at * p.to.strides[axis];
        });
        x[i] = *from;
    }
#pragma unroll
    for (int i = 0; i < STRIDED_ITEMS; i++)
        if (first + i * BLOCK_THREADS < p.axes.count)
            *to[i] = convert<To>(x[i]);
}

#define CONVERT_KERNELS(From, To)                                                                            \
    KERNEL(BLOCK_THREADS) convert_dense_##From##_##To(const copy_params p) {                                 \
        convert_dense<From, To>(p);                                                                          \
    }                                                                                                        \
    KERNEL(BLOCK_THREADS) convert_strided_##From##_##To(const copy_params p) {                               \
        convert_strided<From, To>(p);                                                                        \
    }

#define CONVERT_BOTH_WAYS(A, B) CONVERT_KERNELS(A, B) CONVERT_KERNELS(B, A)

CONVERT_BOTH_WAYS(f16, bf16)
CONVERT_BOTH_WAYS(f16, f32)
CONVERT_BOTH_WAYS(f16, f64)
CONVERT_BOTH_WAYS(bf16, f32)
CONVERT_BOTH_WAYS(bf16, f64)
CONVERT_BOTH_WAYS(f32, f64)
