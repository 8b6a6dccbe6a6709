/* One copy of each __device__ variable for a program, however many modules it has.
 *
 * Every module is compiled from the whole source, and declares the variables again. The first that uses one
 * holds it. A later one drops its declaration, and each function that names the variable gets a register of
 * that name, with the first copy's address. PTX takes a register wherever a compiler puts a variable. */
#ifndef BACKENDS_CUDA_UNIT_BIND_H
#define BACKENDS_CUDA_UNIT_BIND_H

#include "backends/cuda/unit.h"

/* The PTX to load, which the caller frees, or NULL if the unit shares nothing with the earlier ones. */
weft_status unit_bind(weft_backend_device *device, unit *self, unit *earlier, char **out);

#endif
