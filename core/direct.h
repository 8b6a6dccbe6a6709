/* The usual launch, whose arguments are all in order and need no copy, bound in one short pass.
 *
 * Between a real driver's launches this code takes several times as long as in a loop by itself, probably for
 * want of warm caches, so it is kept short. */
#ifndef CORE_DIRECT_H
#define CORE_DIRECT_H

#include "kernel.h"

/* Takes one argument for each parameter. False leaves the call to the general checks and to binding.h, which
 * give the same arguments wherever this gives any. */
bool direct_bind(const weft_kernel *kernel, const arg *args, weft_argument *out);

#endif
