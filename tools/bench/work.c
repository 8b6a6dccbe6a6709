#include "tools/bench/work.h"

#include "tools/bench/host.h"

const char *bench_kind_name(bench_kind kind) {
    static const char *const names[BENCH_KINDS] = {"copy",   "add",       "reduce", "scan",
                                                   "matmul", "transpose", "upload", "download"};
    return names[kind];
}

const char *bench_op_name(weft_op op) {
    static const char *const names[BENCH_OPS] = {"sum", "min", "max"};
    return names[op];
}

bool bench_work_sums_floats(const bench_work *work) {
    return bench_work_is(work, BENCH_FOLDS) && work->op == WEFT_SUM && bench_type_is_float(work->type);
}

bool bench_work_on_host(const bench_work *work, bench_operand operand) {
    return work->on_host || work->kind == (operand == BENCH_OUT ? BENCH_DOWNLOAD : BENCH_UPLOAD);
}

size_t bench_work_offset(const bench_work *work, bench_operand operand) {
    return operand == BENCH_OUT ? work->out_offset : work->in_offset;
}

/* Half of each memory is left for workspace and for other programs. */
bool bench_work_fits(const bench_work *work, const weft_device_info *device, size_t contenders) {
    uint64_t bytes = bench_work_total_bytes(work);
    uint64_t on_device = bytes * contenders;
    bool hosted = !device->is_gpu || work->on_host || bench_work_is(work, BENCH_TRANSFERS);
    uint64_t on_host = hosted ? bytes + on_device : bytes;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++)
        if (bench_work_span_bytes(work, operand) > device->max_buffer_bytes)
            return false;
    return on_device <= device->memory_bytes / 2 && on_host <= bench_host_memory_bytes() / 2;
}

size_t bench_work_standard_count(const weft_device_info *device) {
    return (size_t)1 << (device->is_gpu ? 28 : 26);
}

bench_work bench_work_for(bench_kind kind, const weft_device_info *device, size_t contenders, bool quick) {
    size_t count = bench_work_standard_count(device);
    size_t side = device->is_gpu ? 4096 : 2048;
    if (quick) {
        count /= 64;
        side /= 4;
    }
    for (size_t n = kind == BENCH_MATMUL ? side : count;; n /= 2) {
        size_t other = kind == BENCH_MATMUL ? n : 1;
        bench_work work = {.kind = kind, .m = other, .n = n, .k = other, .batch = 1};
        if (n == 1 || bench_work_fits(&work, device, contenders))
            return work;
    }
}

size_t bench_work_pitch(const bench_work *work, bench_operand operand) {
    bench_matrix matrix = bench_work_matrix(work, operand);
    return matrix.transposed ? matrix.rows : matrix.cols;
}

size_t bench_work_count(const bench_work *work, bench_operand operand) {
    if (work->kind == BENCH_MATMUL) {
        bench_matrix matrix = bench_work_matrix(work, operand);
        return work->batch * matrix.rows * matrix.cols;
    }
    if (operand == BENCH_B && work->kind != BENCH_ADD)
        return 0;
    return work->batch * work->m * (operand == BENCH_OUT && work->kind == BENCH_REDUCE ? 1 : work->n);
}

size_t bench_work_bytes(const bench_work *work, bench_operand operand) {
    return bench_work_count(work, operand) * bench_type_bytes(work->type);
}

size_t bench_work_total_bytes(const bench_work *work) {
    return bench_work_bytes(work, BENCH_A) + bench_work_bytes(work, BENCH_B) +
           bench_work_bytes(work, BENCH_OUT);
}

size_t bench_work_span_bytes(const bench_work *work, bench_operand operand) {
    size_t bytes = bench_work_bytes(work, operand);
    return bytes ? bytes + bench_work_offset(work, operand) * bench_type_bytes(work->type) : 0;
}

double bench_work_speed(const bench_work *work, double seconds) {
    double amount = (double)bench_work_total_bytes(work);
    if (work->kind == BENCH_MATMUL)
        amount = 2 * (double)bench_work_count(work, BENCH_OUT) * (double)work->k;
    else if (bench_work_is(work, BENCH_TRANSFERS))
        amount /= 2;
    return amount / seconds / 1e9;
}

const char *bench_work_unit(const bench_work *work) {
    return work->kind == BENCH_MATMUL ? "GFLOP/s" : "GB/s";
}
