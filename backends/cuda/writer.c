#include "backends/cuda/writer.h"

#include <stdarg.h>
#include <stdlib.h>

#include "common/host.h"

weft_status writer_open(text_writer *self) {
    return text_writer_open(self) ? WEFT_OK : no_memory("a text");
}

weft_status writer_close(text_writer *self, char **out) {
    *out = text_writer_close(self);
    return *out ? WEFT_OK : no_memory("a text");
}

weft_status writer_format(char **out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (vasprintf(out, format, values) < 0)
        *out = NULL;
    va_end(values);
    return *out ? WEFT_OK : no_memory("a text");
}
