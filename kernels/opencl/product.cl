/* What the matmul kernels of both shapes share. */

#ifdef UNFUSED
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#else
#define MULTIPLY_ADD fma
#endif

INLINE element element_of_bits(kernel_bits bits) {
    return JOIN(as_, ELEMENT)((BITS)bits);
}

/* Where beta is 0, c is not read. */
INLINE void result_store(global element *c, element sum, const kernel_product *product) {
    element alpha = element_of_bits(product->alpha), beta = element_of_bits(product->beta);
    *c = beta == 0 ? alpha * sum : MULTIPLY_ADD(alpha, sum, beta * *c);
}

INLINE element dot_product(global const element *a, long a_stride, global const element *b, long b_stride,
                           long count) {
    element sum = 0;
    for (long i = 0; i < count; i++)
        sum = MULTIPLY_ADD(a[i * a_stride], b[i * b_stride], sum);
    return sum;
}
