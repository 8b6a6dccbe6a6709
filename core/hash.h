/* BLAKE2b with a 256-bit result (RFC 7693). A collision in the cache would run the wrong kernel. */
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

enum { HASH_BYTES = 32, HASH_BLOCK_BYTES = 128, HASH_HEX_BYTES = 2 * HASH_BYTES + 1 };

typedef struct hash {
    uint8_t bytes[HASH_BYTES];
} hash;

typedef struct hasher {
    uint64_t state[8];
    uint64_t total;
    size_t held;
    uint8_t block[HASH_BLOCK_BYTES];
} hasher;

hasher hash_begin(void);
void hash_add(hasher *self, const void *data, size_t bytes);
/* With its NUL, so that no two lists of texts add the same bytes. */
void hash_add_text(hasher *self, const char *text);
hash hash_end(hasher *self);

void hash_to_hex(const hash *self, char out[HASH_HEX_BYTES]);

#endif
