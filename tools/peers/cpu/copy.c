/* A copy on every core that the process may use, by whichever method is the fastest on this machine.
 * Starting a copy only counts it, and finishing does them all, so that threads start once a sample. */
#include "tools/bench/host.h"
#include "tools/peers/cpu/operands.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Both addresses are aligned to a cache line. */
typedef void copy_method(float *to, const float *from, size_t count);

static copy_method *method;
static size_t pending;

static void copy_with_libc(float *to, const float *from, size_t count) {
    memcpy(to, from, count * sizeof(float));
}

#ifdef __x86_64__
/* Streaming stores do not read the lines that they replace. libc uses them only past a size of its own. */
__attribute__((target("avx"))) static void copy_streaming(float *to, const float *from, size_t count) {
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_stream_ps(to + i, _mm256_load_ps(from + i));
    _mm_sfence();
    copy_with_libc(to + i, from + i, count - i);
}

/* On some processors one core keeps more ordinary stores in flight than streaming ones. */
__attribute__((target("avx"))) static void copy_prefetching(float *to, const float *from, size_t count) {
    enum { AHEAD = 512 };
    size_t i = 0;
    for (; i + AHEAD < count; i += 16) {
        __builtin_prefetch(from + i + AHEAD);
        __builtin_prefetch(to + i + AHEAD, 1);
        _mm256_store_ps(to + i, _mm256_load_ps(from + i));
        _mm256_store_ps(to + i + 8, _mm256_load_ps(from + i + 8));
    }
    copy_with_libc(to + i, from + i, count - i);
}
#endif

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "%zu threads", bench_host_threads());
    return cpu_open(device);
}

static void copy_part(bench_part part, void *context) {
    (void)context;
    const float *from = cpu.arrays[BENCH_A];
    float *to = cpu.arrays[BENCH_OUT];
    for (size_t i = 0; i < pending; i++)
        method(to + part.begin, from + part.begin, part.end - part.begin);
}

static bench_status start(const bench_work *work) {
    (void)work;
    pending++;
    return BENCH_OK;
}

static bench_status finish(const bench_work *work) {
    size_t bytes = bench_work_bytes(work, BENCH_A), whole = bytes - bytes % sizeof(float);
    bench_host_parallel(whole / sizeof(float), copy_part, NULL);
    memcpy((char *)cpu.arrays[BENCH_OUT] + whole, (char *)cpu.arrays[BENCH_A] + whole, bytes - whole);
    pending = 0;
    return BENCH_OK;
}

static copy_method *fastest_method(const bench_work *work) {
    /* A small copy is repeated, or starting the threads would be all that is timed. */
    enum { TRIES = 4, TRY_BYTES = 16 << 20, CALL_BYTES = 1 << 10 };
    copy_method *methods[3] = {copy_with_libc}, *fastest = copy_with_libc;
    size_t count = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx")) {
        methods[count++] = copy_streaming;
        methods[count++] = copy_prefetching;
    }
#endif
    double least = INFINITY;
    for (size_t i = 0; i < TRIES * count; i++) {
        method = methods[i % count];
        double began = bench_host_seconds();
        pending = 1 + TRY_BYTES / (bench_work_bytes(work, BENCH_A) + CALL_BYTES);
        finish(work);
        double seconds = bench_host_seconds() - began;
        if (seconds < least) {
            least = seconds;
            fastest = method;
        }
    }
    return fastest;
}

static bench_status load(const bench_work *work, const bench_data *data) {
    bench_status status = cpu_load(work, data);
    if (status == BENCH_OK)
        method = fastest_method(work);
    return status;
}

const peer_table peer_module = {
    .open = open_peer,
    .runner = {load, start, finish, cpu_poison, cpu_download, cpu_unload},
};
