#include "tools/peers/cpu/operands.h"

#include "tools/bench/host.h"

bench_data cpu;

bench_status cpu_open(const weft_device_info *device) {
    return device->is_gpu ? bench_fail(BENCH_UNSUPPORTED, "%s is no CPU", device->name) : BENCH_OK;
}

bench_status cpu_load(const bench_work *work, const bench_data *data) {
    return bench_data_copy_inputs(&cpu, data, work);
}

bench_status cpu_poison(const bench_work *work) {
    bench_data_poison(&cpu, work);
    return BENCH_OK;
}

bench_status cpu_download(const bench_work *work, void *out) {
    bench_host_copy(out, cpu.arrays[BENCH_OUT], bench_work_bytes(work, BENCH_OUT));
    return BENCH_OK;
}

void cpu_unload(void) {
    bench_data_free(&cpu);
}
