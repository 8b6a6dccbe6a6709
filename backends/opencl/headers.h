/* Makes a driver include the files that weft_source promises.
 *
 * Drivers look in the working directory before any -I folder, and break on a blank in a path. So each file
 * that an #include spells out is found here and copied to memory, and the directive is given the copy's path,
 * /proc/self/fd/N. An #include of a macro is left to the driver, with the folders under such paths too. */
#ifndef BACKENDS_OPENCL_HEADERS_H
#define BACKENDS_OPENCL_HEADERS_H

#include <weft/backend.h>

typedef struct header_set {
    char *text;    /* what to compile in place of the source's */
    char *options; /* to add to the others; each starts with a blank */

    const weft_source *source;
    struct header *files; /* a list of the copies and folders that are open */
} header_set;

/* The caller closes the set, even after a failure. */
weft_status headers_open(const weft_source *source, header_set *out);
void headers_close(header_set *set);

/* The log with the user's own paths, for the caller to free; NULL without memory. */
char *headers_mend_log(const header_set *set, const char *log);

#endif
