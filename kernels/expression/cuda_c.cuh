/* What the templates are written in, for a CUDA C compiler, and the types of OpenCL C. The files after this
 * one add its functions. All lie in a namespace, where they hide CUDA's overloads and so resolve as OpenCL's
 * do. */
#define WEFT_HAS_F64
#define WEFT_HAS_64_BIT_ATOMICS
#define WEFT_HAS_PTX

#define WEFT_KERNEL extern "C" __global__ __launch_bounds__(WEFT_GROUP)
#define WEFT_FUNCTION __device__ __forceinline__
#define WEFT_LOCAL __shared__
#define WEFT_GROUP_ID ((ulong)blockIdx.x)
#define WEFT_LOCAL_ID ((ulong)threadIdx.x)
#define WEFT_BARRIER() __syncthreads()
#define WEFT_GLOBAL_ADDRESS(p) __cvta_generic_to_global((const void *)(p))
#define WEFT_AS_TARGET(p, v) (v)
#define WEFT_END }

#define __global
#define __private
#define __constant const
#define __asm__ asm
#define _Bool bool
#define restrict __restrict__

/* dialect.c renames these words, which C++ or CUDA's own macros use. */
#define weft_word_global
#define weft_word_private
#define weft_word_constant const

namespace weft {

typedef signed char weft_i8;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long intptr_t;
typedef unsigned long uintptr_t;

/* As in OpenCL C, only its pointers are of use. */
class half {
    ushort bits;
};

WEFT_FUNCTION float vload_half(size_t at, const half *from) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(((const ushort *)from)[at]));
    return value;
}

#define WEFT_STORE_HALF(name, mode)                                                                          \
    WEFT_FUNCTION void name(float value, size_t at, half *to) {                                              \
        asm("cvt." mode ".f16.f32 %0, %1;" : "=h"(((ushort *)to)[at]) : "f"(value));                         \
    }                                                                                                        \
    WEFT_FUNCTION void name(double value, size_t at, half *to) {                                             \
        asm("cvt." mode ".f16.f64 %0, %1;" : "=h"(((ushort *)to)[at]) : "d"(value));                         \
    }
WEFT_STORE_HALF(vstore_half, "rn")
WEFT_STORE_HALF(vstore_half_rte, "rn")
WEFT_STORE_HALF(vstore_half_rtz, "rz")
WEFT_STORE_HALF(vstore_half_rtp, "rp")
WEFT_STORE_HALF(vstore_half_rtn, "rm")

/* OpenCL C takes a shift's count modulo the width. dialect.c turns a << b into a << weft_shift() << b, and
 * a <<= b into a <<= weft_shift() = b, which group as the originals do. */
struct weft_shift_count {
    uint count;
};
struct weft_shift {
    WEFT_FUNCTION constexpr weft_shift_count operator=(ulong count) const { return {(uint)count}; }
};
template <class T>
struct weft_shifted {
    T value;
    WEFT_FUNCTION constexpr T operator<<(ulong count) const {
        return sizeof(T) == 4 ? (T)((uint)value << (count & 31)) : (T)((ulong)value << (count & 63));
    }
    WEFT_FUNCTION constexpr T operator>>(ulong count) const {
        return value >> (uint)(count & (8 * sizeof(T) - 1));
    }
};
#define WEFT_SHIFT(op)                                                                                       \
    template <class T>                                                                                       \
    WEFT_FUNCTION constexpr auto operator op(T value, weft_shift) {                                          \
        return weft_shifted<decltype(+value)>{value};                                                        \
    }                                                                                                        \
    template <class T>                                                                                       \
    WEFT_FUNCTION T operator op##=(T &value, weft_shift_count by) {                                          \
        return value = (T)(value op weft_shift() op by.count);                                               \
    }
WEFT_SHIFT(<<)
WEFT_SHIFT(>>)

#define WEFT_ATOMICS(prefix, T, Native, Ordered)                                                             \
    WEFT_FUNCTION T prefix##_add(volatile T *p, T v) { return atomicAdd((Native *)p, (Native)v); }           \
    WEFT_FUNCTION T prefix##_sub(volatile T *p, T v) { return atomicAdd((Native *)p, -(Native)v); }          \
    WEFT_FUNCTION T prefix##_inc(volatile T *p) { return atomicAdd((Native *)p, (Native)1); }                \
    WEFT_FUNCTION T prefix##_dec(volatile T *p) { return atomicAdd((Native *)p, -(Native)1); }               \
    WEFT_FUNCTION T prefix##_xchg(volatile T *p, T v) { return atomicExch((Native *)p, (Native)v); }         \
    WEFT_FUNCTION T prefix##_and(volatile T *p, T v) { return atomicAnd((Native *)p, (Native)v); }           \
    WEFT_FUNCTION T prefix##_or(volatile T *p, T v) { return atomicOr((Native *)p, (Native)v); }             \
    WEFT_FUNCTION T prefix##_xor(volatile T *p, T v) { return atomicXor((Native *)p, (Native)v); }           \
    WEFT_FUNCTION T prefix##_min(volatile T *p, T v) { return atomicMin((Ordered *)p, (Ordered)v); }         \
    WEFT_FUNCTION T prefix##_max(volatile T *p, T v) { return atomicMax((Ordered *)p, (Ordered)v); }         \
    WEFT_FUNCTION T prefix##_cmpxchg(volatile T *p, T expected, T v) {                                       \
        return atomicCAS((Native *)p, (Native)expected, (Native)v);                                          \
    }
WEFT_ATOMICS(atomic, int, uint, int)
WEFT_ATOMICS(atomic, uint, uint, uint)
WEFT_ATOMICS(atom, int, uint, int)
WEFT_ATOMICS(atom, uint, uint, uint)
WEFT_ATOMICS(atom, long, unsigned long long, long long)
WEFT_ATOMICS(atom, ulong, unsigned long long, unsigned long long)
WEFT_FUNCTION float atomic_xchg(volatile float *p, float v) { return atomicExch((float *)p, v); }
