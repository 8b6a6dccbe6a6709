#include "tools/bench/data.h"

#include "tools/bench/host.h"
#include "tools/bench/random.h"

#include <stdlib.h>
#include <string.h>

static float random_summand(bench_stream stream, size_t index) {
    int32_t steps = (int32_t)(bench_random_bits(stream, index) >> 57) - 64;
    return (float)(steps + (steps >= 0)) / 64;
}

typedef struct generation {
    void *array;
    bench_type type;
    bench_stream stream;
    bool summands;
} generation;

static void generate_part(bench_part part, void *context) {
    const generation *job = context;
    for (size_t i = part.begin; i < part.end; i++)
        bench_type_write(job->type, job->array, i,
                         job->summands ? random_summand(job->stream, i) : bench_random(job->stream, i));
}

static bench_status reserve(bench_data *data, bench_operand operand, size_t bytes) {
    if (bytes <= data->capacities[operand])
        return BENCH_OK;
    free(data->arrays[operand]);
    data->arrays[operand] = bench_host_alloc(bytes);
    data->capacities[operand] = data->arrays[operand] ? bytes : 0;
    if (!data->arrays[operand])
        return bench_fail(BENCH_ERROR, "no room for %zu bytes of data on the host; try --quick", bytes);
    return BENCH_OK;
}

bench_status bench_data_reserve(bench_data *data, const bench_work *work) {
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++)
        status = reserve(data, operand, bench_work_bytes(work, operand));
    return status;
}

bench_status bench_data_generate(bench_data *data, const bench_work *work) {
    bench_status status = bench_data_reserve(data, work);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++) {
        generation job = {data->arrays[input], work->type, (bench_stream)input,
                          work->kind == BENCH_SCAN || work->kind == BENCH_REDUCE};
        bench_host_parallel(bench_work_count(work, input), generate_part, &job);
    }
    return status;
}

/* With every bit set, an element of any type is a NaN. */
static void poison_part(bench_part part, void *context) {
    memset((char *)context + part.begin, 0xff, part.end - part.begin);
}

void bench_data_poison(bench_data *data, const bench_work *work) {
    bench_host_parallel(bench_work_bytes(work, BENCH_OUT), poison_part, data->arrays[BENCH_OUT]);
}

void bench_data_free(bench_data *data) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++)
        free(data->arrays[i]);
    *data = (bench_data){0};
}
