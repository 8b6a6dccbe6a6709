/* Returns from the calling function if a status is a failure. */
#ifndef COMMON_TRY_H
#define COMMON_TRY_H

#include <weft/status.h>

#define TRY(expression)                                                                                      \
    do {                                                                                                     \
        weft_status tried = (expression);                                                                    \
        if (tried != WEFT_OK)                                                                                \
            return tried;                                                                                    \
    } while (0)

#endif
