#include "backends/cuda/writer.h"

#include <stdarg.h>
#include <stdlib.h>

#include "backends/cuda/driver.h"
#include "common/text_stream.h"

weft_status writer_open(writer *self) {
    *self = (writer){0};
    self->file = text_stream_open(&self->text, &self->bytes);
    return self->file ? WEFT_OK : no_memory("a text");
}

weft_status writer_close(writer *self, char **out) {
    bool is_whole = text_stream_finish(self->file, &self->text);
    *out = self->text;
    return is_whole ? WEFT_OK : no_memory("a text");
}

weft_status writer_format(char **out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (vasprintf(out, format, values) < 0)
        *out = NULL;
    va_end(values);
    return *out ? WEFT_OK : no_memory("a text");
}
