#include "hash.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>

enum { ROUNDS = 12 };

static const uint64_t initial[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                    0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                    0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order in which each round takes the block's 16 words, a hex digit for each. */
static const uint64_t schedule[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

static inline uint64_t rotate(uint64_t word, unsigned bits) {
    return word >> bits | word << (64 - bits);
}

/* Unrolled, every index is a constant. UBSan's checks of signed counters and of objects' sizes would hide
 * that from the compiler, and slow this ninefold. */
__attribute__((no_sanitize("object-size"))) static void compress(hasher *self, bool last) {
    uint64_t words[16], v[16];
    memcpy(words, self->block, sizeof words);
    memcpy(v, self->state, sizeof self->state);
    memcpy(v + 8, initial, sizeof initial);
    v[12] ^= self->total;
    v[14] ^= last ? UINT64_MAX : 0;
#pragma GCC unroll 12
    for (unsigned round = 0; round < ROUNDS; round++) {
        /* Four columns of the 4x4 state, then four diagonals, each mixed with two words. */
#pragma GCC unroll 16
        for (unsigned step = 0; step < 16; step++) {
            unsigned a = step / 2 % 4, slant = step / 8, second = step % 2;
            unsigned b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
            v[a] += v[b] + le64toh(words[schedule[round % 10] >> (60 - 4 * step) & 15]);
            v[d] = rotate(v[d] ^ v[a], second ? 16 : 32);
            v[c] += v[d];
            v[b] = rotate(v[b] ^ v[c], second ? 63 : 24);
        }
    }
    for (int i = 0; i < 8; i++)
        self->state[i] ^= v[i] ^ v[i + 8];
    self->held = 0;
}

hasher hash_begin(void) {
    hasher self = {0};
    memcpy(self.state, initial, sizeof initial);
    self.state[0] ^= 0x01010000 | HASH_BYTES; /* no key, no tree */
    return self;
}

void hash_add(hasher *self, const void *data, size_t bytes) {
    for (const uint8_t *rest = data; bytes > 0;) {
        if (self->held == HASH_BLOCK_BYTES)
            compress(self, false);
        size_t room = HASH_BLOCK_BYTES - self->held, part = bytes < room ? bytes : room;
        memcpy(self->block + self->held, rest, part);
        self->held += part;
        self->total += part;
        rest += part;
        bytes -= part;
    }
}

void hash_add_text(hasher *self, const char *text) {
    hash_add(self, text, strlen(text) + 1);
}

hash hash_end(hasher *self) {
    memset(self->block + self->held, 0, HASH_BLOCK_BYTES - self->held);
    compress(self, true);
    hash out;
    for (int i = 0; i < HASH_BYTES; i++)
        out.bytes[i] = (uint8_t)(self->state[i / 8] >> (i % 8 * 8));
    return out;
}

void hash_to_hex(const hash *self, char out[HASH_HEX_BYTES]) {
    for (int i = 0; i < 2 * HASH_BYTES; i++)
        out[i] = "0123456789abcdef"[self->bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    out[HASH_HEX_BYTES - 1] = '\0';
}
