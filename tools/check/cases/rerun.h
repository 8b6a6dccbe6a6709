/* Runs of the kernels that are tested both from source and precompiled. */
#ifndef WEFT_SUITE_RERUN_H
#define WEFT_SUITE_RERUN_H

#include "user.h"

/* These take a program of tiles.cl, */
void rerun_summaries(weft_program *program);
void rerun_required_size(weft_program *program);

/* this one of work_items.cl, */
void rerun_work_items(weft_program *program, weft_range range);

/* and these of templates.cu. `name` is the instance of scan for that type. */
void rerun_scan(weft_program *program, const char *name, weft_dtype dtype);
void rerun_product(weft_program *program);

#endif
