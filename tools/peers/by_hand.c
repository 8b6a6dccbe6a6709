#include "tools/peers/by_hand.h"

#include "tools/bench/host.h"

static const peer_table *inner;
static bench_data plain = {.plain = true};

static bench_status load(const bench_work *work, const bench_data *data) {
    bench_status status = bench_data_copy_inputs(&plain, data, work);
    if (status != BENCH_OK)
        return status;
    bench_data_poison(&plain, work);
    status = inner->runner.load(work, data);
    /* The peer's copy puts the input where its download reads. */
    return status == BENCH_OK && work->kind == BENCH_DOWNLOAD ? inner->runner.start(work) : status;
}

static bench_status start(const bench_work *work) {
    bench_status status = work->kind == BENCH_DOWNLOAD ? BENCH_OK : inner->upload(work, &plain);
    if (status == BENCH_OK && work->on_host)
        status = inner->runner.start(work);
    if (status == BENCH_OK && work->kind != BENCH_UPLOAD)
        status = inner->runner.download(work, plain.arrays[BENCH_OUT]);
    return status;
}

static bench_status poison(const bench_work *work) {
    bench_data_poison(&plain, work);
    if (work->kind == BENCH_UPLOAD)
        return inner->upload(work, &(bench_data){.arrays[BENCH_A] = plain.arrays[BENCH_OUT]});
    return work->on_host ? inner->runner.poison(work) : BENCH_OK;
}

static bench_status download(const bench_work *work, void *out) {
    if (work->kind == BENCH_UPLOAD) {
        bench_status status = inner->runner.start(work);
        return status != BENCH_OK ? status : inner->runner.download(work, out);
    }
    bench_host_copy(out, plain.arrays[BENCH_OUT], bench_work_bytes(work, BENCH_OUT));
    return BENCH_OK;
}

static void unload(void) {
    inner->runner.unload();
    bench_data_free(&plain);
}

const bench_runner *by_hand_runner(const peer_table *table) {
    static bench_runner runner;
    inner = table;
    runner = (bench_runner){load, start, table->runner.finish, poison, download, unload};
    return &runner;
}
