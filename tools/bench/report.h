/* The pieces of output that the command and the peer benchmark have in common. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "tools/bench/json.h"
#include "tools/bench/trial.h"

/* A table's cell. It is returned by value, so that `report_size(work).text` can be printf's argument. */
typedef struct report_cell {
    char text[72];
} report_cell;

/* `format` takes one double. NaN gives "-". */
report_cell report_number(const char *format, double value);
report_cell report_size(const bench_work *work);
/* Such as "i64 min" or "f32 offset 3,0". */
report_cell report_variant(const bench_work *work);
report_cell report_time(double seconds);
/* BLAS's letters for a and b, such as "NT". */
report_cell report_layout(const bench_work *work);
report_cell report_speed(const bench_trial *trial);
/* Empty where the device has none. */
report_cell report_uuid(const weft_device_info *device);

/* The lines above a table: Weft's version, the device, its driver and any forced CUDA tier. */
void report_heading(const weft_device_info *device);

/* The name of bit `bit` of a device's features, or NULL. */
const char *report_feature_name(unsigned bit);

/* These write members into an object that the caller has begun. */
void report_device_json(json_writer *json, const weft_device_info *device);
void report_heading_json(json_writer *json, const weft_device_info *device);
void report_product_json(json_writer *json, const bench_work *work);
void report_work_json(json_writer *json, const bench_work *work);
void report_trial_json(json_writer *json, const bench_trial *trial);

/* Shows which row is running, if stderr is a terminal. Clear it before printing anything else. */
void report_progress(const bench_work *work, size_t row, size_t rows);
void report_progress_clear(void);

#endif
