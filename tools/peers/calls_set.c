/* What Weft costs when there is next to no work: a small add, a buffer, and the start of a process. */
#include "tools/bench/host.h"
#include "tools/bench/verify.h"
#include "tools/bench/weft_runner.h"
#include "tools/peers/call_row.h"
#include "tools/peers/child.h"
#include "tools/peers/first_result.h"

#include <string.h>
#include <weft/buffer.h>

enum { START_ROUNDS = 9, QUICK_START_ROUNDS = 1 };

static const bench_work SMALL_ADD = {.kind = BENCH_ADD, .m = 1, .n = FIRST_COUNT, .batch = 1};
static peer nobody = {.name = "-"};

/* `built` is how the driver's kernel came out. */
static bool run_add(set_context *run, call_kind kind, peer *driver, bench_status built) {
    call_row self = {.kind = kind, .sides = {.work = SMALL_ADD, .peer = driver}};
    bench_trial *ours = &self.sides.trials[ROW_WEFT], *theirs = &self.sides.trials[ROW_PEER];
    bench_status generated = bench_data_generate(&run->data, &SMALL_ADD);
    if (driver->ready)
        bench_trial_begin(theirs, &driver->table->runner, &SMALL_ADD, &run->data,
                          built != BENCH_OK ? built : generated);
    bench_trial_begin(ours, bench_weft_runner(run->device), &SMALL_ADD, &run->data, generated);
    ours->burst = theirs->burst = kind == CALL_ADD ? LAUNCH_BURST : 0;
    call_row_finish(&self, run);
    return call_row_show(run, &self);
}

static bench_status create_and_release(const bench_work *work) {
    weft_buffer *buffer = NULL;
    weft_status status =
        weft_buffer_create(bench_weft_loaded()->device, bench_work_bytes(work, BENCH_A), &buffer);
    weft_buffer_release(buffer);
    return bench_check(status);
}

/* There is no result to verify. The first call fills the pool. */
static bool run_buffer(set_context *run, size_t bytes) {
    bench_work work = {.kind = BENCH_COPY, .m = 1, .n = bytes, .batch = 1, .type = BENCH_U8};
    call_row self = {.kind = CALL_BUFFER, .sides = {.work = work, .peer = &nobody}};
    bench_runner runner = *bench_weft_runner(run->device);
    runner.start = create_and_release;
    bench_status room = row_check_room(&work, run->device, 2);
    bench_trial_begin(self.sides.trials, &runner, &work, &run->data,
                      room != BENCH_OK ? room : bench_data_generate(&run->data, &work));
    bench_trials_time(self.sides.trials, 1, weft_device_describe(run->device),
                      run->chosen->quick ? BENCH_QUICK : BENCH_FULL);
    runner.unload();
    return call_row_show(run, &self);
}

/* The time ends with the result. The process's exit is waited for, lest it disturb the next, but not counted.
 */
static bench_status time_process(char *const *arguments, bench_data *data, double *seconds) {
    const size_t bytes = bench_work_bytes(&SMALL_ADD, BENCH_A);
    scratch_path program;
    child_process child = {0};
    bench_data_poison(data, &SMALL_ADD);
    bench_status status = scratch_beside_program(arguments[0], &program);
    double began = bench_host_seconds();
    if (status == BENCH_OK)
        status = child_start(&child, program.text, arguments);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        status = child_tell(&child, data->arrays[input], bytes);
    if (status == BENCH_OK)
        status = child_hear(&child, data->arrays[BENCH_OUT], bytes);
    *seconds = bench_host_seconds() - began;
    child_hang_up(&child);
    bench_status ending = child_reap(&child);
    if (ending != BENCH_OK)
        return ending;
    return status != BENCH_OK ? status : bench_verify(&SMALL_ADD, data);
}

/* Only CUDA has a raw program. The first process of each side warms the caches, and is not counted. */
static bool run_start(set_context *run, peer *driver, scratch_path *code, bench_status built) {
    bool has_program = driver->ready && driver->table->assemble;
    call_row self = {.kind = CALL_START,
                     .sides = {.work = SMALL_ADD, .peer = has_program ? driver : &nobody}};
    bench_trial *trials = self.sides.trials;
    char selector[NAME_MAX];
    snprintf(selector, sizeof selector, "%s", weft_device_describe(run->device)->selector);
    char *const arguments[ROW_SIDES][4] = {{FIRST_WEFT, selector},
                                           {FIRST_CUDA, strchr(selector, ':') + 1, code->text}};

    trials[ROW_WEFT].work = trials[ROW_PEER].work = SMALL_ADD;
    if (has_program)
        bench_trial_step(&trials[ROW_PEER], built != BENCH_OK ? built : driver->table->assemble(code));
    bench_status generated = bench_data_generate(&run->data, &SMALL_ADD);
    size_t sides = row_sides(&self.sides), rounds = run->chosen->quick ? QUICK_START_ROUNDS : START_ROUNDS;
    for (size_t round = 0; round <= rounds; round++) {
        for (size_t side = 0; side < sides; side++) {
            bench_trial *trial = &trials[side];
            double seconds = 0;
            if (trial->status == BENCH_OK && bench_trial_step(trial, generated) &&
                bench_trial_step(trial, time_process(arguments[side], &run->data, &seconds)) && round > 0)
                trial->samples[trial->rounds++] = seconds;
        }
    }
    for (size_t side = 0; side < sides; side++)
        bench_trial_summarize(&trials[side]);
    return call_row_show(run, &self);
}

bool calls_set(set_context *run) {
    const weft_device_info *device = weft_device_describe(run->device);
    peer *driver = peer_driver(device) ? peer_driver(device) : &nobody;
    const sample *source = samples;
    while (source->language != (device->features & WEFT_PTX ? WEFT_PTX : WEFT_OPENCL_C))
        source++;

    call_table_begin(run);
    scratch_path folder;
    bench_status created = scratch_create(&folder), built = created;
    scratch_path code = scratch_join(&folder, "code");
    if (driver->ready && created == BENCH_OK)
        built = call_driver_build(driver->table, source, &folder, &code);
    bool passed = run_add(run, CALL_ADD, driver, built);
    passed &= run_add(run, CALL_STREAM, driver, built);
    passed &= run_buffer(run, 4 << 10);
    passed &= run_buffer(run, run->chosen->quick ? 64 << 10 : 16 << 20);
    passed &= run_start(run, driver, &code, built);
    if (created == BENCH_OK)
        scratch_remove(&folder);
    if (run->json)
        json_end_array(run->json);
    return passed;
}
