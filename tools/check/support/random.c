#include "random.h"

static _Thread_local uint64_t state;

void random_seed(uint64_t seed, const char *name) {
    state = seed;
    for (; *name; name++)
        state = random_bits() ^ (unsigned char)*name;
}

uint64_t random_bits(void) {
    uint64_t bits = state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

size_t random_below(size_t limit) {
    if (limit <= UINT32_MAX) /* spares a division for each element of a large input */
        return (random_bits() >> 32) * limit >> 32;
    return random_bits() % limit;
}

ptrdiff_t random_between(ptrdiff_t low, ptrdiff_t high) {
    return low + (ptrdiff_t)random_below((size_t)(high - low) + 1);
}

bool random_one_in(size_t chances) {
    return random_below(chances) == 0;
}

double random_unit(void) {
    return (double)(random_bits() >> 11) * 0x1p-53;
}

size_t random_size(size_t limit) {
    size_t octaves = 1;
    while (limit >> octaves)
        octaves++;
    size_t low = (size_t)1 << random_below(octaves);
    size_t high = 2 * low - 1 < limit ? 2 * low - 1 : limit;
    return low + random_below(high - low + 1);
}
