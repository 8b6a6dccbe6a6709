#include "tools/bench/data.h"

#include "tools/bench/host.h"
#include "tools/bench/random.h"

#include <stdlib.h>
#include <string.h>
#include <weft/buffer.h>

typedef enum pattern { UNIFORM, SUMMANDS, WIDENING, BITS } pattern;

typedef struct generation {
    void *array;
    const bench_work *work;
    bench_stream stream;
    pattern pattern;
} generation;

static float random_summand(bench_stream stream, size_t index) {
    int32_t steps = (int32_t)(bench_random_bits(stream, index) >> 57) - 64;
    return (float)(steps + (steps >= 0)) / 64;
}

static void write_bits(bench_type type, void *array, size_t index, uint64_t bits) {
    switch (type) {
    case BENCH_U8: ((uint8_t *)array)[index] = (uint8_t)bits; break;
    case BENCH_I32: ((uint32_t *)array)[index] = (uint32_t)bits; break;
    default: ((uint64_t *)array)[index] = bits;
    }
}

/* f32 is most of what is generated, and is spared a call for each element. */
static void write_value(bench_type type, void *array, size_t index, double value) {
    if (type == BENCH_F32)
        ((float *)array)[index] = (float)value;
    else
        bench_type_write(type, array, index, value);
}

static void generate_part(bench_part part, void *context) {
    enum { FIRST_WIDTH = 1024 };
    const generation job = *(const generation *)context;
    const bench_type type = job.work->type;
    const size_t length = job.work->n;
    switch (job.pattern) {
    case UNIFORM:
        for (size_t i = part.begin; i < part.end; i++)
            write_value(type, job.array, i, bench_random(job.stream, i));
        break;
    case SUMMANDS:
        for (size_t i = part.begin; i < part.end; i++)
            write_value(type, job.array, i, random_summand(job.stream, i));
        break;
    case WIDENING:
        for (size_t i = part.begin, column = i % length; i < part.end; i++) {
            int32_t width = (int32_t)((column + FIRST_WIDTH) & INT32_MAX);
            write_value(type, job.array, i, width * bench_random(job.stream, i));
            column = column + 1 == length ? 0 : column + 1;
        }
        break;
    case BITS:
        for (size_t i = part.begin; i < part.end; i++)
            write_bits(type, job.array, i, bench_random_bits(job.stream, i));
    }
}

static void release(bench_data *data, bench_operand operand) {
    if (data->pinned[operand])
        weft_buffer_release(data->pinned[operand]);
    else
        free(data->arrays[operand]);
    data->pinned[operand] = NULL;
    data->arrays[operand] = NULL;
    data->capacities[operand] = 0;
}

bench_status bench_data_grow(bench_data *data, bench_operand operand, size_t bytes) {
    if (bytes <= data->capacities[operand])
        return BENCH_OK;
    release(data, operand);
    void **array = &data->arrays[operand];
    if (!data->pinner)
        *array = data->plain ? malloc(bytes) : bench_host_alloc(bytes);
    else if (weft_buffer_create_pinned(data->pinner, bytes, array, &data->pinned[operand]) != WEFT_OK)
        *array = NULL;
    if (!*array)
        return bench_fail(BENCH_ERROR, "no room for %zu bytes of data on the host; try --quick", bytes);
    data->capacities[operand] = bytes;
    return BENCH_OK;
}

bench_status bench_data_reserve(bench_data *data, const bench_work *work) {
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++)
        status = bench_data_grow(data, operand, bench_work_bytes(work, operand));
    return status;
}

static bench_status generate(bench_data *data, const bench_work *work, pattern chosen) {
    bench_status status = bench_data_reserve(data, work);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++) {
        generation job = {data->arrays[input], work, (bench_stream)input, chosen};
        bench_host_sweep(bench_work_count(work, input), generate_part, &job);
    }
    return status;
}

bench_status bench_data_generate(bench_data *data, const bench_work *work) {
    if (bench_work_is(work, BENCH_FOLDS) && work->op != WEFT_SUM)
        return generate(data, work, WIDENING);
    if (!bench_type_is_float(work->type))
        return generate(data, work, BITS);
    return generate(data, work, bench_work_sums_floats(work) ? SUMMANDS : UNIFORM);
}

bench_status bench_data_generate_rounding(bench_data *data, const bench_work *work) {
    return generate(data, work, UNIFORM);
}

bench_status bench_data_copy_inputs(bench_data *to, const bench_data *from, const bench_work *work) {
    bench_status status = bench_data_reserve(to, work);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        bench_host_copy(to->arrays[input], from->arrays[input], bench_work_bytes(work, input));
    return status;
}

void bench_data_poison(bench_data *data, const bench_work *work) {
    bench_host_set(data->arrays[BENCH_OUT], 0xff, bench_work_bytes(work, BENCH_OUT));
}

typedef struct hashing {
    const char *array;
    size_t element_bytes;
    uint64_t sums[BENCH_MAX_PARTS];
} hashing;

static void hash_part(bench_part part, void *context) {
    hashing *job = context;
    uint64_t sum = 0;
    for (size_t at = part.begin * job->element_bytes, end = part.end * job->element_bytes; at < end;
         at += 8) {
        uint64_t word = 0;
        if (end - at >= sizeof word)
            memcpy(&word, job->array + at, sizeof word);
        else
            memcpy(&word, job->array + at, end - at);
        sum += bench_random_bits(BENCH_STREAM_A, word ^ at);
    }
    job->sums[part.index] = sum;
}

uint64_t bench_data_fingerprint(const bench_data *data, const bench_work *work) {
    hashing job = {.array = data->arrays[BENCH_OUT], .element_bytes = bench_type_bytes(work->type)};
    bench_host_sweep(bench_work_count(work, BENCH_OUT), hash_part, &job);
    uint64_t sum = 0;
    for (size_t i = 0; i < bench_host_threads(); i++)
        sum += job.sums[i];
    return sum;
}

void bench_data_free(bench_data *data) {
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++)
        release(data, operand);
}
