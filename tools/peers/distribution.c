#include "tools/peers/distribution.h"

#include "tools/bench/host.h"
#include "tools/bench/random.h"

#include <math.h>

const char *distribution_name(distribution kind) {
    static const char *const names[] = {"uniform", "normal", "positive", "wide", "opposed", "identity"};
    return names[kind];
}

typedef struct generation {
    distribution kind;
    bench_operand input;
    float *array;
    size_t lines, pitch; /* of one matrix, as it is stored */
    bool k_along_lines;
} generation;

/* Box and Muller's method. */
static float normal(uint64_t bits) {
    float radius = sqrtf(-2 * logf((float)((bits >> 32) + 1) * 0x1p-32f));
    return radius * cosf((float)(uint32_t)bits * (float)(2 * M_PI * 0x1p-32));
}

/* 2^exponent, for an exponent from -32 to 32. This is many times quicker than ldexp. */
static float power_of_two(int exponent) {
    float half = (float)(INT64_C(1) << (exponent + 32) / 2) * 0x1p-16f;
    return half * half * (float)(1 + (exponent & 1));
}

static float element(const generation *job, size_t index, size_t line, size_t place) {
    bench_stream stream = (bench_stream)job->input;
    float uniform = (float)bench_random(stream, index);
    uint64_t bits = bench_random_bits(stream, index);
    if (job->kind == DATA_IDENTITY && job->input == BENCH_B)
        return line == place ? 1 : 0;
    switch (job->kind) {
    case DATA_NORMAL: return normal(bits);
    case DATA_POSITIVE: return fabsf(uniform);
    case DATA_WIDE:
    case DATA_IDENTITY: return uniform * power_of_two((int)(bits % 32) - 16);
    case DATA_OPPOSED: {
        int exponent =
            (int)(bench_random_bits(BENCH_STREAM_SCALES, job->k_along_lines ? place : line) % 64) - 32;
        return uniform * power_of_two(job->input == BENCH_A ? exponent : -exponent);
    }
    default: return uniform;
    }
}

static void generate_part(bench_part part, void *context) {
    const generation *job = context;
    size_t line = part.begin / job->pitch % job->lines, place = part.begin % job->pitch;
    for (size_t i = part.begin; i < part.end; i++) {
        job->array[i] = element(job, i, line, place);
        if (++place == job->pitch) {
            place = 0;
            line = (line + 1) % job->lines;
        }
    }
}

bench_status distribution_generate(distribution kind, bench_data *data, const bench_work *work) {
    bench_status status = bench_data_reserve(data, work);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++) {
        bench_matrix matrix = bench_work_matrix(work, input);
        generation job = {
            .kind = kind,
            .input = input,
            .array = data->arrays[input],
            .lines = matrix.transposed ? matrix.cols : matrix.rows,
            .pitch = bench_work_pitch(work, input),
            .k_along_lines = (input == BENCH_A) != matrix.transposed,
        };
        bench_host_parallel(bench_work_count(work, input), generate_part, &job);
    }
    return status;
}
