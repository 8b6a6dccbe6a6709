/* The 64-bit atomics, which libclc lacks. */

#define __WEFT_ATOMIC(name, operation, space, ptx_space, type, pointer, code)                                \
    __WEFT type name##pointer##code##code(volatile space type *p, type value) {                              \
        type old;                                                                                            \
        __asm__ volatile("atom." ptx_space operation " %0, [%1], %2;"                                        \
                         : "=l"(old)                                                                         \
                         : "l"(p), "l"(value)                                                                \
                         : "memory");                                                                        \
        return old;                                                                                          \
    }

#define __WEFT_ATOMICS(space, ptx_space, pointer, type, ptx_type, code)                                      \
    __WEFT_ATOMIC(_Z8atom_add, ".add.u64", space, ptx_space, type, pointer, code)                            \
    __WEFT_ATOMIC(_Z8atom_min, ".min." ptx_type, space, ptx_space, type, pointer, code)                      \
    __WEFT_ATOMIC(_Z8atom_max, ".max." ptx_type, space, ptx_space, type, pointer, code)                      \
    __WEFT_ATOMIC(_Z8atom_and, ".and.b64", space, ptx_space, type, pointer, code)                            \
    __WEFT_ATOMIC(_Z7atom_or, ".or.b64", space, ptx_space, type, pointer, code)                              \
    __WEFT_ATOMIC(_Z8atom_xor, ".xor.b64", space, ptx_space, type, pointer, code)                            \
    __WEFT_ATOMIC(_Z9atom_xchg, ".exch.b64", space, ptx_space, type, pointer, code)                          \
    __WEFT type _Z8atom_sub##pointer##code##code(volatile space type *p, type value) {                       \
        return _Z8atom_add##pointer##code##code(p, -(ulong)value);                                           \
    }                                                                                                        \
    __WEFT type _Z8atom_inc##pointer##code(volatile space type *p) {                                         \
        return _Z8atom_add##pointer##code##code(p, 1);                                                       \
    }                                                                                                        \
    __WEFT type _Z8atom_dec##pointer##code(volatile space type *p) {                                         \
        return _Z8atom_add##pointer##code##code(p, -1);                                                      \
    }                                                                                                        \
    __WEFT type _Z12atom_cmpxchg##pointer##code##code##code(volatile space type *p, type expected,           \
                                                            type value) {                                    \
        type old;                                                                                            \
        __asm__ volatile("atom." ptx_space ".cas.b64 %0, [%1], %2, %3;"                                      \
                         : "=l"(old)                                                                         \
                         : "l"(p), "l"(expected), "l"(value)                                                 \
                         : "memory");                                                                        \
        return old;                                                                                          \
    }
__WEFT_ATOMICS(__global, "global", PU3AS1V, long, "s64", l)
__WEFT_ATOMICS(__global, "global", PU3AS1V, ulong, "u64", m)
__WEFT_ATOMICS(__local, "shared", PU3AS3V, long, "s64", l)
__WEFT_ATOMICS(__local, "shared", PU3AS3V, ulong, "u64", m)
