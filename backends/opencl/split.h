/* Plans a scan or a reduce. */
#ifndef BACKENDS_OPENCL_SPLIT_H
#define BACKENDS_OPENCL_SPLIT_H

#include "backends/opencl/plan.h"

typedef struct fold_task {
    bool scans, exclusive, in_place;
    bool short_steps; /* as steps_are_short gave for the whole call */
    size_t element_bytes, length;
    weft_axes rows;
    weft_operand in, out;
} fold_task;

typedef struct split_plan {
    launch_grid grid;
    kernel_split split; /* all but `flip` */
    bool across;        /* neighbouring lanes take neighbouring rows */
} split_plan;

/* Whether the task should have kernels that are built with SHORT_STEPS. */
bool steps_are_short(const device_limits *limits, const fold_task *task);

/* Reorders the task's rows to suit its input. Where it cuts them, parts is at most length / 128. */
split_plan split_choose(const device_limits *limits, fold_task *task);

typedef struct scan_plan {
    split_plan segments; /* what is scanned */
    split_plan totals;   /* what is reduced first, if there are several segments to a row */
    size_t merged;       /* a segment starts at every merged-th of the totals */
} scan_plan;

/* As split_choose. */
scan_plan scan_choose(const device_limits *limits, fold_task *task);

/* The rows of `cut` in tiles, for lookback.cl. False if they do not suit it. */
bool lookback_choose(const device_limits *limits, const fold_task *task, const split_plan *cut,
                     split_plan *tiles);

/* A dense operand with one element for each segment, and no memory yet. */
weft_operand split_totals(const split_plan *plan, const weft_axes *rows);

#endif
