#include "tools/bench/report.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

report_cell report_number(const char *format, double value) {
    report_cell cell = {"-"};
    if (!isnan(value))
        snprintf(cell.text, sizeof cell.text, format, value);
    return cell;
}

/* As 2^k, or within one of it, where that is shorter. */
static report_cell count_cell(size_t count) {
    report_cell cell;
    int power = ilogb((double)count + 1);
    int rest = (int)fmin((double)count - ldexp(1, power), 2);
    if (power < 10 || rest == 2 || (rest && power < 16))
        snprintf(cell.text, sizeof cell.text, "%zu", count);
    else
        snprintf(cell.text, sizeof cell.text, rest ? "2^%d%+d" : "2^%d", power, rest);
    return cell;
}

report_cell report_size(const bench_work *work) {
    report_cell cell;
    size_t used = work->batch > 1 ? (size_t)snprintf(cell.text, sizeof cell.text, "%zu of ", work->batch) : 0;
    char *rest = cell.text + used;
    if (work->kind == BENCH_MATMUL)
        snprintf(rest, sizeof cell.text - used, "%zux%zux%zu", work->m, work->n, work->k);
    else if (work->m > 1 || work->kind == BENCH_TRANSPOSE)
        snprintf(rest, sizeof cell.text - used, "%zux%zu", work->m, work->n);
    else
        return count_cell(work->n);
    return cell;
}

report_cell report_variant(const bench_work *work) {
    report_cell cell;
    char offsets[48] = "";
    if (work->in_offset || work->out_offset)
        snprintf(offsets, sizeof offsets, " offset %zu,%zu", work->in_offset, work->out_offset);
    bool sums = work->op == WEFT_SUM;
    snprintf(cell.text, sizeof cell.text, "%s%s%s%s%s", bench_type_name(work->type), sums ? "" : " ",
             sums ? "" : bench_op_name(work->op), offsets, work->on_host ? " on host" : "");
    return cell;
}

report_cell report_time(double seconds) {
    return seconds < 1e-3 ? report_number("%.2f us", 1e6 * seconds) : report_number("%.3f ms", 1e3 * seconds);
}

report_cell report_layout(const bench_work *work) {
    return (report_cell){{work->transpose_a ? 'T' : 'N', work->transpose_b ? 'T' : 'N'}};
}

report_cell report_speed(const bench_trial *trial) {
    report_cell cell = {"-"};
    double speed = bench_trial_speed(trial);
    if (!isnan(speed))
        snprintf(cell.text, sizeof cell.text, "%.1f %s", speed, bench_work_unit(&trial->work));
    return cell;
}

report_cell report_uuid(const weft_device_info *device) {
    report_cell cell;
    char *at = cell.text;
    bool known = false;
    for (size_t i = 0; i < sizeof device->uuid; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        at += snprintf(at, sizeof "-00", "%s%02x", dash ? "-" : "", device->uuid[i]);
        known |= device->uuid[i] != 0;
    }
    return known ? cell : (report_cell){""};
}

/* NULL unless one is forced. */
static const char *cuda_tier(void) {
    const char *tier = getenv("WEFT_CUDA_TIER");
    return tier && *tier ? tier : NULL;
}

void report_heading(const weft_device_info *device) {
    printf("Weft %s on %s, %s\n", weft_version(), device->selector, device->name);
    printf("driver: %s\n", device->driver);
    if (cuda_tier())
        printf("WEFT_CUDA_TIER: %s\n", cuda_tier());
}

const char *report_feature_name(unsigned bit) {
    switch (UINT32_C(1) << bit) {
    case WEFT_FEATURE_F64: return "f64";
    case WEFT_FEATURE_OPENCL_C: return "opencl_c";
    case WEFT_FEATURE_CUDA_C: return "cuda_c";
    case WEFT_FEATURE_PTX: return "ptx";
    case WEFT_FEATURE_EXPRESSIONS: return "expressions";
    default: return NULL;
    }
}

void report_device_json(json_writer *json, const weft_device_info *device) {
    json_string(json, "selector", device->selector);
    json_string(json, "backend", device->backend);
    json_string(json, "name", device->name);
    json_string(json, "architecture", device->architecture);
    json_string(json, "driver", device->driver);
    json_bool(json, "is_gpu", device->is_gpu);
    json_begin_array(json, "features");
    for (unsigned bit = 0; bit < 32; bit++)
        if ((device->features >> bit & 1) && report_feature_name(bit))
            json_string(json, NULL, report_feature_name(bit));
    json_end_array(json);
    json_string(json, "advice", device->advice);
    json_integer(json, "compute_units", device->compute_units);
    json_integer(json, "max_group_size", device->max_group_size);
    json_integer(json, "memory_bytes", device->memory_bytes);
    json_integer(json, "max_buffer_bytes", device->max_buffer_bytes);
    json_integer(json, "local_memory_bytes", device->local_memory_bytes);
    report_cell uuid = report_uuid(device);
    json_string(json, "uuid", uuid.text[0] ? uuid.text : NULL);
}

void report_heading_json(json_writer *json, const weft_device_info *device) {
    json_string(json, "version", weft_version());
    json_string(json, "cuda_tier", cuda_tier());
    json_begin_object(json, "device");
    report_device_json(json, device);
    json_end_object(json);
}

void report_product_json(json_writer *json, const bench_work *work) {
    json_string(json, "type", bench_type_name(work->type));
    json_begin_array(json, "shape");
    json_integer(json, NULL, work->m);
    json_integer(json, NULL, work->n);
    json_integer(json, NULL, work->k);
    json_end_array(json);
    json_integer(json, "batch", work->batch);
    json_string(json, "layout", report_layout(work).text);
}

void report_work_json(json_writer *json, const bench_work *work) {
    json_string(json, "work", bench_kind_name(work->kind));
    json_string(json, "dtype", weft_dtype_name(bench_type_dtype(work->type)));
    if (work->kind == BENCH_MATMUL) {
        report_product_json(json, work);
    } else {
        json_begin_array(json, "shape");
        if (work->batch > 1)
            json_integer(json, NULL, work->batch);
        if (work->m > 1 || work->kind == BENCH_TRANSPOSE)
            json_integer(json, NULL, work->m);
        json_integer(json, NULL, work->n);
        json_end_array(json);
    }
    json_string(json, "unit", bench_work_unit(work));
}

void report_trial_json(json_writer *json, const bench_trial *trial) {
    json_string(json, "status", bench_status_name(trial->status));
    json_string(json, "message", trial->status == BENCH_OK ? NULL : trial->message);
    json_number(json, "seconds", trial->seconds);
    json_number(json, "speed", bench_trial_speed(trial));
    json_number(json, "spread", trial->spread);
}

void report_progress(const bench_work *work, size_t row, size_t rows) {
    fflush(stdout);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "[%zu/%zu] %s %s", row + 1, rows, bench_kind_name(work->kind),
                report_size(work).text);
}

void report_progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%64s\r", "");
}
