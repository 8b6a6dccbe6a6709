#include "tools/peers/cpu/operands.h"

#include "tools/bench/host.h"

#include <string.h>

bench_data cpu;

bench_status cpu_open(const weft_device_info *device) {
    return device->is_gpu ? bench_fail(BENCH_UNSUPPORTED, "%s is no CPU", device->name) : BENCH_OK;
}

typedef struct transfer {
    const char *from;
    char *to;
} transfer;

static void transfer_part(bench_part part, void *context) {
    const transfer *job = context;
    if (part.begin < part.end)
        memcpy(job->to + part.begin, job->from + part.begin, part.end - part.begin);
}

bench_status cpu_load(const bench_work *work, const bench_data *data) {
    bench_status status = bench_data_reserve(&cpu, work);
    /* On many threads, so that the pages are spread over the memory controllers. */
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        bench_host_parallel(bench_work_bytes(work, input), transfer_part,
                            &(transfer){data->arrays[input], cpu.arrays[input]});
    return status;
}

bench_status cpu_poison(const bench_work *work) {
    bench_data_poison(&cpu, work);
    return BENCH_OK;
}

bench_status cpu_download(const bench_work *work, void *out) {
    bench_host_parallel(bench_work_bytes(work, BENCH_OUT), transfer_part,
                        &(transfer){cpu.arrays[BENCH_OUT], out});
    return BENCH_OK;
}

void cpu_unload(void) {
    bench_data_free(&cpu);
}
