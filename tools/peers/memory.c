#include "tools/peers/memory.h"

#include "tools/peers/catalog.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/buffer.h>

/* The process's writable address space, less what is free in the heap: this grows by the size of an
 * allocation whether it is mapped afresh or cut from the heap, and whether or not it is touched. */
static double host_memory_in_use(void) {
    static const char label[] = "VmData:";
    FILE *file = fopen("/proc/self/status", "r");
    if (!file)
        return NAN;
    double bytes = NAN;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = 1024 * strtod(line + strlen(label), NULL) - (double)mallinfo2().fordblks;
    fclose(file);
    return bytes;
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
