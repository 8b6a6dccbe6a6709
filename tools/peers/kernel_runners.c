/* Each call makes its arguments afresh, as a user's loop would, so that their cost is timed too. */
#include "tools/peers/kernel_runners.h"

#include "tools/bench/weft_runner.h"

#include <weft/weft.h>

static weft_program *program;
static weft_kernel *kernel;

bench_status launch_build(weft_device *device, const sample *source) {
    weft_status status = weft_program_build(device, source->language, source->text, NULL, &program);
    if (status == WEFT_OK)
        status = weft_kernel_get(program, SAMPLE_KERNEL, &kernel);
    return bench_check(status);
}

void launch_release(void) {
    weft_kernel_release(kernel);
    weft_program_release(program);
    kernel = NULL;
    program = NULL;
}

static bench_status start_launch(const bench_work *work) {
    const bench_weft_operands *loaded = bench_weft_loaded();
    const weft_view *views = loaded->views;
    uint32_t count = (uint32_t)work->n;
    weft_arg args[] = {weft_in(views[BENCH_A]), weft_in(views[BENCH_B]), weft_out(views[BENCH_OUT]),
                       weft_value(&count, WEFT_U32)};
    weft_range range = {.rank = 1, .global = {work->n}, .local = {SAMPLE_GROUP}};
    return bench_check(weft_launch(loaded->queue, kernel, range, args, 4));
}

const bench_runner *launch_runner(weft_device *device) {
    static bench_runner runner;
    runner = *bench_weft_runner(device);
    runner.start = start_launch;
    return &runner;
}

static bench_status start_expression(const bench_work *work) {
    const bench_weft_operands *loaded = bench_weft_loaded();
    const weft_view *views = loaded->views;
    if (work->kind == BENCH_REDUCE) {
        weft_arg x = weft_in(views[BENCH_A]);
        return bench_check(
            weft_aggregate(loaded->queue, work->n, "x", "x[i]", "a + b", "0", &x, 1, views[BENCH_OUT]));
    }
    weft_arg args[] = {weft_in(views[BENCH_A]), weft_in(views[BENCH_B]), weft_out(views[BENCH_OUT])};
    return bench_check(weft_for(loaded->queue, work->n, "x, y, z", "z[i] = x[i] + y[i];", args, 3));
}

static bench_status load_nothing(const bench_work *work, const bench_data *data) {
    (void)work, (void)data;
    return BENCH_OK;
}

static void unload_nothing(void) {}

const bench_runner *expression_runner(weft_device *device) {
    static bench_runner runner;
    runner = *bench_weft_runner(device);
    runner.load = load_nothing;
    runner.start = start_expression;
    runner.unload = unload_nothing;
    return &runner;
}
