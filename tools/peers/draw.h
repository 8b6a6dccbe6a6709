/* Random shapes of products, of the kinds that models and solvers compute. No kernel is tuned on them. */
#ifndef PEERS_DRAW_H
#define PEERS_DRAW_H

#include "tools/bench/work.h"

enum { DRAW_FAMILIES = 9, DRAW_MAX_ELEMENTS = 1 << 26 /* in each operand */ };

/* Gives a seed's index-th shape, in f32, and returns its family's name. The families take turns. The shape
 * depends on nothing else, so a longer draw begins with a shorter one. */
const char *draw_shape(uint32_t seed, size_t index, bench_work *work);

#endif
