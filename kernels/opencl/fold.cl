/* The operator of a scan or a reduce, on a `value`: an element on a GPU, and a vector on a CPU.
 *
 * A program either sums or, with MINIMUM, takes the least of unsigned integers or of floats. The other
 * orders map onto that one by an xor with `flip`, done after each load and undone before each store.
 *
 * A step of a kernel combines its elements as a balanced tree, and a `running` total joins the steps by
 * Kahan's summation, so a float sum's error is that of the tree. The order is fixed by the plan alone. */

#ifdef LANES
typedef vector value;
#define VALUE_AS(type, x) JOIN(as_, JOIN(type, LANES))(x)
#else
typedef element value;
#define VALUE_AS(type, x) JOIN(as_, type)(x)
#endif

#ifndef MINIMUM
#define IDENTITY ((element)0)
#define COMBINE(a, b) ((a) + (b))
#elif FLOATING
#define IDENTITY ((element)INFINITY)
#define COMBINE(a, b) ((((b) < (a)) | ((b) != (b))) ? (b) : (a))
#else
#define IDENTITY (~(element)0)
#define COMBINE(a, b) ((b) < (a) ? (b) : (a))
#endif

INLINE value combine(value a, value b) {
    return COMBINE(a, b);
}

INLINE value value_flip(value x, kernel_bits flip) {
#ifdef MINIMUM
    return VALUE_AS(ELEMENT, VALUE_AS(BITS, x) ^ (BITS)flip);
#else
    return x;
#endif
}

/* The element in memory that loads as IDENTITY. */
INLINE element identity_stored(kernel_bits flip) {
    return JOIN(as_, ELEMENT)(JOIN(as_, BITS)(IDENTITY) ^ (BITS)flip);
}

typedef struct running {
    value total;
    value lost; /* to rounding, so far */
} running;

INLINE void running_start(running *sum, value first) {
    sum->total = first;
    sum->lost = (value)0;
}

INLINE void running_add(running *sum, value x) {
#if FLOATING && !defined(MINIMUM)
    value term = x + sum->lost, total = sum->total + term;
    value lost = term - (total - sum->total);
    /* An infinite total makes `lost` infinite or NaN, which would turn the next total into NaN. */
    sum->lost = lost - lost == (value)0 ? lost : (value)0;
    sum->total = total;
#else
    sum->total = combine(sum->total, x);
#endif
}
