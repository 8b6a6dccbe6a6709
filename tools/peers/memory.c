#include "tools/peers/memory.h"

#include "tools/peers/catalog.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/buffer.h>

/* A line of /proc/self/status. */
static double status_bytes(const char *label) {
    FILE *file = fopen("/proc/self/status", "r");
    if (!file)
        return NAN;
    double bytes = NAN;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = 1024 * strtod(line + strlen(label), NULL);
    fclose(file);
    return bytes;
}

/* The process's writable address space, less what is free in the heap: this grows by the size of an
 * allocation whether it is mapped afresh or cut from the heap, and whether or not it is touched. */
static double host_memory_in_use(void) {
    return status_bytes("VmData:") - (double)mallinfo2().fordblks;
}

/* OpenCL cannot tell what is free, but CUDA can for the same GPU. */
static double memory_in_use(const weft_device_info *device) {
    if (!device->is_gpu)
        return host_memory_in_use();
    peer *cuda = peer_named("cuda-copy");
    return peer_open(cuda, device) ? cuda->table->memory_in_use() : NAN;
}

double memory_extra_bytes(weft_device *device, bench_trial *trial) {
    const weft_device_info *info = weft_device_describe(device);
    if (weft_device_trim(device) != WEFT_OK)
        return NAN;
    double before = memory_in_use(info);
    bench_trial_run(trial, 1);
    double growth = memory_in_use(info) - before;
    if (trial->status != BENCH_OK)
        return NAN;
    return growth < 0 ? 0 : growth;
}

/* The system does not say what a driver has pinned, but drivers map such memory as shared and writable. */
static double shared_bytes(void) {
    FILE *file = fopen("/proc/self/maps", "r");
    if (!file)
        return NAN;
    double bytes = 0;
    for (char line[PATH_MAX], *rest; fgets(line, sizeof line, file);) {
        unsigned long begin = strtoul(line, &rest, 16),
                      end = *rest == '-' ? strtoul(rest + 1, &rest, 16) : begin;
        if (strncmp(rest, " rw-s", 5) == 0)
            bytes += (double)(end - begin);
    }
    fclose(file);
    return bytes;
}

double memory_pinned_baseline(weft_device *device) {
    enum { PROBE_BYTES = 32 << 20 };
    void *host = NULL;
    weft_buffer *probe = NULL;
    if (weft_device_trim(device) != WEFT_OK)
        return NAN;
    double before = shared_bytes();
    bool seen = weft_buffer_create_pinned(device, PROBE_BYTES, &host, &probe) == WEFT_OK &&
                shared_bytes() - before >= PROBE_BYTES;
    weft_buffer_release(probe);
    return seen ? before : NAN;
}

typedef struct watch {
    atomic_bool over;
    memory_peak most;
} watch;

static void *watch_run(void *argument) {
    watch *self = argument;
    for (bool last = false; !last; nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL)) {
        last = self->over;
        self->most.resident_bytes = fmax(self->most.resident_bytes, status_bytes("VmRSS:"));
        self->most.pinned_bytes = fmax(self->most.pinned_bytes, shared_bytes());
    }
    return NULL;
}

memory_peak memory_peak_of_call(weft_device *device, bench_trial *trial, double pinned_baseline) {
    const memory_peak unknown = {NAN, NAN};
    if (weft_device_trim(device) != WEFT_OK)
        return unknown;
    malloc_trim(0);
    double resident = status_bytes("VmRSS:");
    watch watching = {.most = {resident, pinned_baseline}};
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch_run, &watching) != 0)
        return unknown;
    bench_trial_run(trial, 1);
    watching.over = true;
    pthread_join(thread, NULL);
    if (trial->status != BENCH_OK)
        return unknown;
    return (memory_peak){watching.most.resident_bytes - resident,
                         watching.most.pinned_bytes - pinned_baseline};
}
