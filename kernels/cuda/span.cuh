/* Reading and writing a row a pack at a time, with narrow accesses where it is unaligned or strided. */
#pragma once

#include "memory.cuh"

/* How many elements lie before this one in its aligned piece of memory. */
template <int BYTES = CACHE_LINE_BYTES, class T>
DEVICE int lead_of(const T *element) {
    return reinterpret_cast<uintptr_t>(element) % BYTES / sizeof(T);
}

/* Elements begin to end, `step` apart. Element 0 is at `base`. */
template <class T, class Index = int64_t>
struct Span {
    static constexpr int N = Pack<T>::size;
    T *base;
    Index step, begin, end;

    /* A dense row, numbered from `lead`. With the lead of its first element, its packs are aligned. Narrow
     * stores cost far more than narrow loads, so an input takes its output's lead. */
    static DEVICE Span dense(T *first, Index length, int lead) {
        return {first - lead, 1, lead, lead + length};
    }

    DEVICE bool holds(Index at, Index count = 1) const {
        return at >= begin && at + count <= end;
    }

    /* Whether packs can cover these elements whole. `at` is a multiple of N. */
    DEVICE bool is_packed(Index at, Index count) const {
        return step == 1 && is_pack_aligned(base) && holds(at, count);
    }

    DEVICE Pack<T> load(Index at, T padding) const {
        if (is_packed(at, N))
            return pack_at(base + at);
        Pack<T> pack;
        for (int i = 0; i < N; i++)
            pack.at[i] = holds(at + i) ? base[(at + i) * step] : padding;
        return pack;
    }

    DEVICE void store(Index at, const Pack<T> &pack) const {
        if (is_packed(at, N)) {
            pack_at(base + at) = pack;
            return;
        }
        for (int i = 0; i < N; i++)
            if (holds(at + i))
                base[(at + i) * step] = pack.at[i];
    }

    /* Packs `apart` elements from each other, with all their loads in flight together. */
    template <int COUNT>
    DEVICE void load_packs(Pack<T> (&packs)[COUNT], Index at, int apart, T padding) const {
        if (is_packed(at, (COUNT - 1) * apart + N)) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                packs[i] = pack_at(base + at + i * apart);
        } else {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                packs[i] = load(at + i * apart, padding);
        }
    }
};
