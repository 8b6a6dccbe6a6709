/* The time from starting a process to its first result. Each side is a small program beside weft-peers, which
 * links nothing else's libraries. It reads two vectors from standard input, a socket, and writes back their
 * sum. */
#ifndef PEERS_FIRST_RESULT_H
#define PEERS_FIRST_RESULT_H

enum { FIRST_COUNT = 1024 };

/* The argument of the first is a device's selector. Those of the second are a GPU's ordinal and a file of the
 * sample's code. */
#define FIRST_WEFT "first-weft"
#define FIRST_CUDA "first-cuda"

#endif
