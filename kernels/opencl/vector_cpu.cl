/* Vector loads and stores for the CPU-shaped kernels. Their groups have one work-item, which runs long
 * loops over explicit vectors, with no barrier and no local memory. */

#ifndef LANES
#define LANES CPU_LANES
#endif

typedef JOIN(ELEMENT, LANES) vector;

#ifdef __x86_64__
/* PoCL's vloadn and vstoren move a vector in pieces. */
typedef vector __attribute__((aligned(ELEMENT_BYTES))) unaligned_vector;
#define VECTOR_LOAD(space, from) (*(space const unaligned_vector *)(from))
#define VECTOR_STORE(space, to, value) (*(space unaligned_vector *)(to) = (value))
#else
#define VECTOR_LOAD(space, from) JOIN(vload, LANES)(0, from)
#define VECTOR_STORE(space, to, value) JOIN(vstore, LANES)(value, 0, to)
#endif

/* With `streams`, goes past the cache where it can, which saves reading the line first. Such stores are
 * ordered with no others until stream_finish. */
INLINE void vector_store(global element *to, vector value, bool streams) {
#if defined(__x86_64__) && defined(__clang__)
    if (streams && (size_t)to % sizeof(vector) == 0) {
        __builtin_nontemporal_store(value, (global vector *)to);
        /* Keeps the compiler from merging this store with the plain one. */
        __asm__ volatile("");
        return;
    }
#endif
    VECTOR_STORE(global, to, value);
}

INLINE void stream_finish(bool streams) {
#if defined(__x86_64__) && defined(__clang__)
    if (streams)
        __builtin_ia32_sfence();
#endif
}

/* Asks for the memory a page further on, where the hardware's own prefetching stops. It cannot fault. */
INLINE void vector_prefetch(global const element *from) {
#if defined(__x86_64__) && defined(__clang__)
    for (size_t line = 0; line < sizeof(vector); line += 64)
        __builtin_prefetch((const void *)((size_t)from + 4096 + line), 0, 2);
#endif
}

/* The first `count` lanes from memory, and `filler` in any others. */
INLINE vector vector_gather(global const element *from, long stride, long count, element filler) {
    if (stride == 1 && count >= LANES)
        return VECTOR_LOAD(global, from);
    element lanes[LANES];
    VECTOR_STORE(private, lanes, (vector)filler);
    for (long i = 0; i < long_min(count, LANES); i++)
        lanes[i] = from[i * stride];
    return VECTOR_LOAD(private, lanes);
}

INLINE void vector_scatter(global element *to, long stride, long count, vector value, bool streams) {
    if (stride == 1 && count >= LANES) {
        vector_store(to, value, streams);
        return;
    }
    element lanes[LANES];
    VECTOR_STORE(private, lanes, value);
    for (long i = 0; i < long_min(count, LANES); i++)
        to[i * stride] = lanes[i];
}
