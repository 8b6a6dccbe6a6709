/* The usual launch, whose arguments are all in order and need no copy, bound in one short pass.
 *
 * The driver's launch evicts Weft's code from the processor's caches each time, so the cost of a launch
 * follows the amount of code that it runs. */
#ifndef CORE_DIRECT_H
#define CORE_DIRECT_H

#include "kernel.h"

/* Takes one argument for each parameter. False leaves the call to the general checks and to binding.h, which
 * give the same arguments wherever this gives any. */
bool direct_bind(const weft_kernel *kernel, const arg *args, weft_argument *out);

#endif
