/* A trial catches a runner that only seems to work: sums in a changing order, and transfers that are left
 * out. */
#include "tools/bench/trial.h"
#include "tools/peers/by_hand.h"
#include "tools/peers/cpu/operands.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { COUNT = 10000 };

static bench_data data;
static bool changes_order;
static size_t uploads_left, downloads_left;

static bench_status start(const bench_work *work) {
    static size_t calls;
    const float *a = cpu.arrays[BENCH_A];
    float *out = cpu.arrays[BENCH_OUT];
    if (work->kind != BENCH_REDUCE) {
        memcpy(out, a, COUNT * sizeof *a);
        return BENCH_OK;
    }
    bool backward = changes_order && calls++ % 2;
    out[0] = 0;
    for (size_t i = 0; i < COUNT; i++)
        out[0] += a[backward ? COUNT - 1 - i : i];
    return BENCH_OK;
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return BENCH_OK;
}

static bench_status upload(const bench_work *work, const bench_data *from) {
    return uploads_left && uploads_left-- ? cpu_load(work, from) : BENCH_OK;
}

static bench_status download(const bench_work *work, void *out) {
    return downloads_left && downloads_left-- ? cpu_download(work, out) : BENCH_OK;
}

static const peer_table TABLE = {.runner = {cpu_load, start, finish, cpu_poison, download, cpu_unload},
                                 .upload = upload};

static bench_trial attempt(const bench_runner *runner, bench_kind kind, size_t uploads, size_t downloads) {
    bench_work work = {kind, 1, COUNT, .batch = 1, .on_host = kind == BENCH_REDUCE};
    uploads_left = uploads;
    downloads_left = downloads;
    bench_trial trial;
    bench_trial_begin(&trial, runner, &work, &data, bench_data_generate(&data, &work));
    bench_trial_end(&trial, &data);
    return trial;
}

static void a_sum_in_a_changing_order_is_exact_but_fails_when_repeated(void **state) {
    (void)state;
    for (int changes = 1; changes >= 0; changes--) {
        changes_order = changes;
        bench_trial trial = attempt(&TABLE.runner, BENCH_REDUCE, 0, SIZE_MAX);
        assert_int_equal(trial.status, BENCH_OK);
        bench_trial_repeat(&trial, &data);
        assert_int_equal(trial.status, changes ? BENCH_WRONG : BENCH_OK);
    }
}

static void work_by_hand_must_move_its_data_every_time(void **state) {
    (void)state;
    const bench_runner *runner = by_hand_runner(&TABLE);
    static const bench_kind kinds[] = {BENCH_UPLOAD, BENCH_DOWNLOAD, BENCH_REDUCE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_int_equal(attempt(runner, kinds[i], SIZE_MAX, SIZE_MAX).status, BENCH_OK);
    /* The second upload is the poison. */
    assert_int_equal(attempt(runner, BENCH_UPLOAD, 2, SIZE_MAX).status, BENCH_WRONG);
    assert_int_equal(attempt(runner, BENCH_DOWNLOAD, SIZE_MAX, 1).status, BENCH_WRONG);
    assert_int_equal(attempt(runner, BENCH_REDUCE, SIZE_MAX, 1).status, BENCH_WRONG);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_in_a_changing_order_is_exact_but_fails_when_repeated),
        cmocka_unit_test(work_by_hand_must_move_its_data_every_time),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bench_data_free(&data);
    return failures;
}
