/* The peers that the benchmark knows, and which of them each row is held against. */
#ifndef PEERS_CATALOG_H
#define PEERS_CATALOG_H

#include "tools/peers/peer.h"

enum { PEERS = 10 };

typedef struct peer {
    const char *name;
    unsigned kinds; /* a bit for each bench_kind that it can be held against */
    bool only_copies;

    bool tried, ready;
    const peer_table *table; /* once it is loaded */
    char version[PEER_VERSION_BYTES];
    char reason[BENCH_MESSAGE_BYTES]; /* why it is not ready */
} peer;

/* NULL for an unknown name. */
peer *peer_named(const char *name);

peer *peer_default(const weft_device_info *device, bench_kind kind);

/* The peer that calls the device's driver itself; NULL for a device that runs no kernels of the user's. */
peer *peer_driver(const weft_device_info *device);

bool peer_covers(const peer *self, bench_kind kind);

/* Loads and opens the peer, the first time. Returns whether it is ready. */
bool peer_open(peer *self, const weft_device_info *device);

void peers_close(void);

#endif
