/* Numbered streams of random numbers, which can be read at any index and are the same on every run. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* The first two streams are numbered as the operands that they fill. */
typedef enum bench_stream {
    BENCH_STREAM_A,
    BENCH_STREAM_B,
    BENCH_STREAM_WEIGHTS,
    BENCH_STREAM_SAMPLES,
    BENCH_STREAM_SCALES,
    BENCH_STREAM_SHAPES
} bench_stream;

/* SplitMix64. */
static inline uint64_t bench_random_bits(bench_stream stream, uint64_t index) {
    uint64_t bits = (((uint64_t)stream << 56) + index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Uniform in [-1, 1). It is made of the high 54 of bench_random_bits, which leaves 10 for other uses. */
static inline double bench_random(bench_stream stream, uint64_t index) {
    return (double)((int64_t)(bench_random_bits(stream, index) >> 10) - (INT64_C(1) << 53)) * 0x1p-53;
}

#endif
