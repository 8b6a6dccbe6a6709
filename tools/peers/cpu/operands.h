/* The operands of a peer that runs on the host. The functions fit peer_table. */
#ifndef PEERS_CPU_OPERANDS_H
#define PEERS_CPU_OPERANDS_H

#include "tools/peers/peer.h"

extern bench_data cpu;

/* Refuses a GPU. */
bench_status cpu_open(const weft_device_info *device);

bench_status cpu_load(const bench_work *work, const bench_data *data);
bench_status cpu_poison(const bench_work *work);
bench_status cpu_download(const bench_work *work, void *out);
void cpu_unload(void);

#endif
