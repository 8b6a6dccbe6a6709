/* What Weft adds to the user's own kernels: launches and cached builds beside the driver's, and expressions
 * beside the built-ins. */
#include "tools/peers/kernel_row.h"

#include <err.h>
#include <string.h>

/* Notes what the device could run if a compiler were installed. */
static void show_left_out(json_writer *json, const weft_device_info *device) {
    bool is_cuda = strcmp(device->backend, "cuda") == 0;
    const char *names[SAMPLES + 1];
    size_t count = 0;
    for (const sample *source = samples; source < samples + SAMPLES; source++)
        if (!(device->features & source->language) && (is_cuda || source->language == WEFT_OPENCL_C))
            names[count++] = source->name;
    if (!(device->features & WEFT_FEATURE_EXPRESSIONS))
        names[count++] = "expressions";

    if (json) {
        json_begin_array(json, "kernels_left_out");
        for (size_t i = 0; i < count; i++)
            json_string(json, NULL, names[i]);
        json_end_array(json);
        return;
    }
    for (size_t i = 0; i < count; i++)
        printf("Left out, since the device has no compiler for it: %s\n", names[i]);
    if (count && device->advice)
        printf("%s\n", device->advice);
}

static bool run_samples(set_context *run, const weft_device_info *device) {
    bool passed = true;
    for (const sample *source = samples; source < samples + SAMPLES; source++) {
        if (!(device->features & source->language))
            continue;
        call_row launch, build;
        kernel_rows_of_sample(run, source, &launch, &build);
        passed &= call_row_show(run, &launch);
        passed &= call_row_show(run, &build);
    }
    return passed;
}

/* At the small size, the time is the cost of a call. */
static bool run_expressions(set_context *run, const weft_device_info *device) {
    static const bench_kind kinds[] = {BENCH_ADD, BENCH_REDUCE};
    bool passed = true;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        bench_work work = bench_work_for(kinds[i], device, 1, run->chosen->quick);
        const size_t counts[] = {work.n, SAMPLE_COUNT};
        for (size_t j = 0; j < sizeof counts / sizeof *counts; j++) {
            call_row current;
            work.n = counts[j];
            kernel_row_of_expression(run, work, &current);
            passed &= call_row_show(run, &current);
        }
    }
    return passed;
}

bool kernels_set(set_context *run) {
    const weft_device_info *device = weft_device_describe(run->device);
    if (!peer_driver(device)) {
        warnx("%s runs no kernels of the user's; choose another with --device", device->selector);
        return false;
    }
    call_table_begin(run);
    bool passed = run_samples(run, device);
    if (device->features & WEFT_FEATURE_EXPRESSIONS)
        passed &= run_expressions(run, device);
    if (run->json)
        json_end_array(run->json);
    show_left_out(run->json, device);
    return passed;
}
