/* A product of any size that is cheap to check in full. a repeats a few rows and b a few columns, so c
 * repeats a small table; the matrices are built on the device, with poison in every gap. Periods should be
 * primes, or whole sides, so that no tile size hides a misplaced row. There is one such product at a time.
 *
 * tiled_begin, write the lines, tiled_upload, tiled_multiply, tiled_verify or read the result, tiled_clear.
 */
#ifndef WEFT_SUITE_TILED_H
#define WEFT_SUITE_TILED_H

#include "product.h"

/* How an input's matrices are dealt to the batches. SHUFFLED needs 8, and makes three axes of them. */
typedef enum batch_order { BATCH_FORWARD, BATCH_SHARED, BATCH_BACKWARD, BATCH_SHUFFLED } batch_order;

/* a's rows or b's columns. Line i of matrix t is lines[(i + t) % period]. */
typedef struct tiled_input {
    size_t period;
    float *lines; /* period x k, at first all zeros */
    batch_order order;
} tiled_input;

typedef struct tiled {
    product_form form;
    tiled_input a, b;
    bool spaced; /* c has a gap after each element */
    double alpha, beta;
    double *sums; /* a.period x b.period: the products of the lines */
} tiled;

/* With alpha 1 and beta 0. */
tiled *tiled_begin(product_form form, size_t a_period, size_t b_period);

/* Whole numbers from low to high, times 2^exponent. */
void tiled_draw(tiled_input *input, ptrdiff_t low, ptrdiff_t high, int exponent);

/* Works out the sums, in f64. */
void tiled_sum(void);

void tiled_upload(void);
void tiled_multiply(void);

/* c's whole allocation, on the host until the next call. */
weft_view tiled_download(void);

/* Every result is what the sums give, rounded once, and the rest of c's allocation is untouched. */
void tiled_verify(void);

/* Uploads, multiplies, verifies and clears. */
void tiled_check(void);

void tiled_clear(void);

#endif
