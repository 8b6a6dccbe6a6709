/* A peer that does no work, so that its result is wrong. */
#include "tools/peers/cpu/operands.h"

#include <stdio.h>

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "idle");
    return cpu_open(device);
}

static bench_status do_nothing(const bench_work *work) {
    (void)work;
    return BENCH_OK;
}

const peer_table peer_module = {
    .open = open_peer,
    .runner = {cpu_load, do_nothing, do_nothing, cpu_poison, cpu_download, cpu_unload},
};
