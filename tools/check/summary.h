/* What `weft check` prints. */
#ifndef CHECK_SUMMARY_H
#define CHECK_SUMMARY_H

#include "tools/check/run.h"

/* While it runs: the device, and the end of each case's line. */
void summary_heading(FILE *out, const run_record *record);
void summary_line(FILE *out, const step_result *result);

/* At its end, to stdout. */
void summary_text(const run_record *record);
void summary_json(const run_record *record);

/* It ran to its end, nothing failed, and something passed. */
bool summary_is_success(const run_record *record);

#endif
