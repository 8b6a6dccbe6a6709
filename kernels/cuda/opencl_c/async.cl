/* The copies that libclc lacks: those of 3-vectors, which OpenCL defines as the copies of 4-vectors. */

#define __WEFT_COPY(type, code, to, to_pointer, from, from_pointer)                                          \
    __WEFT event_t _Z21async_work_group_copy##to_pointer##Dv3_##code##from_pointer##KS_m9ocl_event(          \
        to type##3 * target, const from type##3 * source, size_t count, event_t event) {                     \
        return async_work_group_copy((to type##4 *)target, (const from type##4 *)source, count, event);      \
    }                                                                                                        \
    __WEFT event_t _Z29async_work_group_strided_copy##to_pointer##Dv3_##code##from_pointer##KS_mm9ocl_event( \
        to type##3 * target, const from type##3 * source, size_t count, size_t stride, event_t event) {      \
        return async_work_group_strided_copy((to type##4 *)target, (const from type##4 *)source, count,      \
                                             stride, event);                                                 \
    }

#define __WEFT_COPIES(type, code)                                                                            \
    __WEFT_COPY(type, code, __local, PU3AS3, __global, PU3AS1)                                               \
    __WEFT_COPY(type, code, __global, PU3AS1, __local, PU3AS3)                                               \
    __WEFT void _Z8prefetchPU3AS1KDv3_##code##m(const __global type##3 * source, size_t count) {}
__WEFT_COPIES(char, c)
__WEFT_COPIES(uchar, h)
__WEFT_COPIES(short, s)
__WEFT_COPIES(ushort, t)
__WEFT_COPIES(int, i)
__WEFT_COPIES(uint, j)
__WEFT_COPIES(long, l)
__WEFT_COPIES(ulong, m)
__WEFT_COPIES(float, f)
__WEFT_COPIES(double, d)
