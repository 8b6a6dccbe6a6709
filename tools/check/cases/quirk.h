/* What an OpenCL driver is known to get wrong, or is allowed to leave out. Each such check is skipped with
 * its reason, on that driver alone. tests/opencl/driver_bugs.c shows the bugs without Weft. */
#ifndef WEFT_SUITE_QUIRK_H
#define WEFT_SUITE_QUIRK_H

#include <stdbool.h>

/* Skips the case of that SUBJECT/NAME, if the device cannot run it. */
void quirk_begin(const char *name);

/* Whether to leave out one check of the running case, which goes on with the others. */
bool quirk_excuses(const char *check);

/* Ends the case as skipped if a check was left out. */
void quirk_end(void);

#endif
