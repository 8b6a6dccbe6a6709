/* A build's options. -D and -U become directives in the text, so that no compiler has to unquote them. */
#ifndef CORE_OPTIONS_H
#define CORE_OPTIONS_H

#include <weft/backend_program.h>

#include "text.h"

typedef struct options {
    text_list folders, flags; /* as in weft_source */
} options;

/* Like a compiler, passes over a folder that does not exist. */
weft_status options_add_folder(options *self, const char *folder);

/* `list` may be NULL. */
weft_status options_parse(options *self, weft_language language, const char *const *list, FILE *directives);

#endif
