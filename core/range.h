/* A launch's work-items, cut into groups that the kernel can run. */
#ifndef CORE_RANGE_H
#define CORE_RANGE_H

#include <weft/backend_program.h>
#include <weft/launch.h>

/* Sets the task's rank, groups and local. An empty range is checked too, and has 0 groups along an axis. */
weft_status range_plan(const weft_range *range, const weft_kernel_facts *facts, weft_launch_task *task);

#endif
