/* Opens every program. The launcher defines ELEMENT (a type), BITS (the unsigned type of its size),
 * ELEMENT_BYTES and FLOATING. Signed integers run as unsigned ones, which wrap. */

/* Some drivers print a count of their warnings on stderr. backends/opencl/program.c says why this is not -w.
 */
#pragma clang diagnostic ignored "-Weverything"

#if FLOATING && ELEMENT_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef ELEMENT element;

INLINE long long_min(long a, long b) {
    return a < b ? a : b;
}

INLINE long divide_up(long a, long b) {
    return (a + b - 1) / b;
}

/* Splits a number into mixed-radix digits: returns the lowest, and leaves the rest in *number. */
INLINE long digit_take(long *number, long radix) {
    long rest = (ulong)*number / (ulong)radix, digit = *number - rest * radix;
    *number = rest;
    return digit;
}

INLINE long group_number(long first_group) {
    return first_group + (long)get_group_id(0);
}

INLINE long item_number(long first_group) {
    return group_number(first_group) * (long)get_local_size(0) + (long)get_local_id(0);
}

/* Where the index-th repeat starts. Unrolled, since a variable index would move both structs from
 * registers to memory on a GPU. */
INLINE long operand_at(const kernel_operand *operand, const kernel_axes *axes, long index) {
    long at = operand->offset;
    if (axes->rank > 1) {
        UNROLL for (int axis = KERNEL_MAX_RANK - 1; axis > 0; axis--) {
            if (axis < axes->rank)
                at += digit_take(&index, axes->shape[axis]) * operand->strides[axis];
        }
    }
    return at + index * operand->strides[0];
}
