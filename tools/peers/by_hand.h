/* Work on plain host memory, as a peer's user does it: upload, launch and download, with the device's memory
 * allocated beforehand. */
#ifndef PEERS_BY_HAND_H
#define PEERS_BY_HAND_H

#include "tools/peers/peer.h"

/* There is one such runner, and this points it at a peer that has `upload`. For an upload or a download, that
 * must be a peer that copies. */
const bench_runner *by_hand_runner(const peer_table *table);

#endif
