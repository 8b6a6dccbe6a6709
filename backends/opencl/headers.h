/* Makes a driver include the files that weft_source promises.
 *
 * Drivers look in the working directory before any -I folder, and break on a blank in a path. So each file
 * that an #include or __has_include spells out is found here and copied to memory, and the directive is given
 * the copy's path, /proc/self/fd/N. A name that a macro gives is left to the driver, with the folders under
 * such paths too, unless the working directory is seen to hide the right file. */
#ifndef BACKENDS_OPENCL_HEADERS_H
#define BACKENDS_OPENCL_HEADERS_H

#include <sys/types.h>
#include <weft/backend.h>

#define OPEN_FILES "/proc/self/fd/"
#define NO_FOLDER OPEN_FILES "none/"

/* A folder, or the copy of a file, which is one #line and then the file's lines. */
typedef struct header {
    struct header *next;
    int descriptor;
    bool is_folder;
    dev_t device;
    ino_t inode;
    char *text; /* of a copy */
    char path[];
} header;

typedef struct header_set {
    char *text;    /* what to compile in place of the source's */
    char *options; /* to add to the others; each starts with a blank */

    const weft_source *source;
    header *files;
    bool has_computed_name;
} header_set;

/* The caller closes the set, even after a failure. */
weft_status headers_open(const weft_source *source, header_set *out);
void headers_close(header_set *set);

/* The log with the user's own paths and lines, for the caller to free; NULL without memory. The compiler read
 * `lines_before` lines ahead of the set's text. */
char *log_mend(const char *log, const header_set *set, size_t lines_before);

#endif
