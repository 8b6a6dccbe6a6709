/* Whether checked, non-empty views share a byte. */
#ifndef CORE_OVERLAP_H
#define CORE_OVERLAP_H

#include <weft/view.h>

/* The question is NP-hard in general, so the search gives up on contrived strides. */
typedef enum overlap { OVERLAP_NO, OVERLAP_YES, OVERLAP_UNKNOWN } overlap;

overlap overlap_within(const weft_view *view);
overlap overlap_between(const weft_view *a, const weft_view *b);

/* Whether two views of one shape and type put each element in the same place, and a backend can tell. */
bool overlap_is_exact(const weft_view *a, const weft_view *b);

#endif
