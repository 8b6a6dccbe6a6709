/* How a block passes a tile's total to others. The total travels in the same 64-bit word as a tag, 32 bits to
 * a word, so it needs no fence; and the queue never repeats a tag, so no mailbox needs emptying. */
#pragma once

#include "combine.cuh"

DEVICE uint64_t load_relaxed(const uint64_t *word) {
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

DEVICE void store_relaxed(uint64_t *word, uint64_t value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

DEVICE uint64_t *mailbox_word(uint64_t state, unsigned mailbox, int word) {
    return &global<queue_state>(state)->mail[word][mailbox];
}

template <class T>
DEVICE void publish(uint64_t state, unsigned mailbox, uint32_t tag, T total) {
    for (int i = 0; i < sizeof(T) / 4; i++)
        store_relaxed(mailbox_word(state, mailbox, i),
                      uint64_t{tag} << 32 | static_cast<uint32_t>(uint64_t{to_bits(total)} >> 32 * i));
}

/* What a mailbox held when it was last read. */
template <class T>
struct Letter {
    static constexpr int WORDS = sizeof(T) / 4;
    uint64_t words[WORDS];

    DEVICE void read(uint64_t state, unsigned mailbox) {
        for (int i = 0; i < WORDS; i++)
            words[i] = load_relaxed(mailbox_word(state, mailbox, i));
    }

    DEVICE bool has(uint32_t tag) const {
        return words[0] >> 32 == tag && words[WORDS - 1] >> 32 == tag;
    }

    DEVICE T total() const {
        return from_bits<T>(words[WORDS - 1] << 32 | static_cast<uint32_t>(words[0]));
    }
};
