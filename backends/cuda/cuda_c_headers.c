#include "backends/cuda/cuda_c_headers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/embedded.h"
#include "backends/cuda/writer.h"
#include "common/directive.h"
#include "common/text.h"

#define FROM_LIBCUDACXX(name) "#include <cuda/std/" name ">\nnamespace std { using namespace ::cuda::std; }\n"

static const struct {
    const char *names, *text;
    enum { ALWAYS, WITH_TOOLKIT, WITHOUT_TOOLKIT } when;
} stand_ins[] = {
    {CUDA_C_PRELUDE, embedded_weft_prelude_h, ALWAYS},
    {"weft_libc.h", embedded_weft_libc_h, ALWAYS},
    /* NVRTC defines assert before the source's first line, and so before any -D. */
    {"assert.h cassert",
     "#include <weft_libc.h>\n#ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif\n", ALWAYS},
    {"float.h cfloat inttypes.h cinttypes limits.h climits math.h cmath stdbool.h stddef.h "
     "cstddef stdint.h cstdint stdio.h cstdio stdlib.h cstdlib string.h cstring time.h ctime sys/types.h",
     "#include <weft_libc.h>\n", ALWAYS},
    /* What these declare for device code is built into NVRTC. */
    {"cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h vector_types.h "
     "vector_functions.h",
     "\n", WITHOUT_TOOLKIT},
    {"cub/cub.cuh", embedded_weft_cub_h, WITH_TOOLKIT},
    {"array", FROM_LIBCUDACXX("array"), WITH_TOOLKIT},
    {"limits", FROM_LIBCUDACXX("limits"), WITH_TOOLKIT},
    {"type_traits", FROM_LIBCUDACXX("type_traits"), WITH_TOOLKIT},
};

static bool grow(char ***list, size_t count) {
    char **grown = reallocarray(*list, count + 1, sizeof *grown);
    *list = grown ? grown : *list;
    return grown;
}

/* Takes both strings. One that is NULL is one that there was no memory for. */
static weft_status add(cuda_c_headers *self, char *name, char *text) {
    if (!name || !text || !grow(&self->names, self->count) || !grow(&self->texts, self->count) ||
        !grow(&self->paths, self->count)) {
        free(name);
        free(text);
        return no_memory("a header");
    }
    self->names[self->count] = name;
    self->paths[self->count] = NULL;
    self->texts[self->count++] = text;
    return WEFT_OK;
}

/* Leaves *path NULL unless the folder has such a file. */
static weft_status find_in(const char *folder, size_t folder_length, const char *name, size_t length,
                           char **path) {
    TRY(writer_format(path, "%.*s/%.*s", *name == '/' ? 0 : (int)folder_length, folder, (int)length, name));
    struct stat file;
    if (stat(*path, &file) != 0 || !S_ISREG(file.st_mode)) {
        free(*path);
        *path = NULL;
    }
    return WEFT_OK;
}

static weft_status find(const weft_source *source, const char *name, size_t length, char **path) {
    for (const char *const *folder = source->folders; *folder && !*path; folder++)
        TRY(find_in(*folder, strlen(*folder), name, length, path));
    return WEFT_OK;
}

weft_status cuda_c_headers_add_standard(cuda_c_headers *self, const weft_source *source, bool has_toolkit) {
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++) {
        if (stand_ins[i].when == (has_toolkit ? WITHOUT_TOOLKIT : WITH_TOOLKIT))
            continue;
        for (const char *name = stand_ins[i].names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            /* NVRTC prefers a header in memory to any file. CUB's own is of no use to it, wherever it is. */
            char *own = NULL;
            if (stand_ins[i].text != embedded_weft_cub_h)
                TRY(find(source, name, length, &own));
            if (!own)
                TRY(add(self, strndup(name, length), strdup(stand_ins[i].text)));
            free(own);
            name += length;
        }
    }
    return WEFT_OK;
}

static char *read_text(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = text_stream_read(file);
    fclose(file);
    return text;
}

/* Gives whether the text has changed. */
static bool mend(char *text) {
    const char *start = text_skip_mark(text);
    bool changed = start != text;
    memmove(text, start, strlen(start) + 1);
    for (char *at = text; (at = strchr(at, '\r')); at++) {
        if (at[1] != '\n') {
            *at = '\n';
            changed = true;
        }
    }
    return changed;
}

/* An #include has no escapes, but it has two kinds of quotes. */
static bool can_be_included(const char *path) {
    return !strchr(path, '\n') && !(strchr(path, '"') && strchr(path, '>'));
}

/* Gives the name under which the file is held, or NULL for one that is left to NVRTC. */
static weft_status hold(cuda_c_headers *self, const char *path, const char **name) {
    char *real = realpath(path, NULL), *text = NULL;
    for (size_t i = 0; real && i < self->count && !*name; i++)
        if (strcmp(self->names[i], real) == 0)
            *name = self->names[i];
    if (!real || *name || !can_be_included(real) || !(text = read_text(real))) {
        free(real);
        return WEFT_OK;
    }
    self->has_mended |= mend(text);
    TRY(add(self, real, text));
    *name = real;
    /* What a link includes is looked for beside the link, not beside its target. */
    return writer_format(&self->paths[self->count - 1], "%s", path);
}

/* `includer` is the path of the text, or NULL for the source's own. */
static weft_status write_redirected(cuda_c_headers *self, const weft_source *source, const char *includer,
                                    const char *text, FILE *out) {
    for (const char *line = text, *end = NULL; *line; line = end) {
        const char *open = directive_operand(line, "include"), *name = NULL;
        const char *close = open ? directive_name_end(open) : NULL;
        end = strchrnul(close ? close : line, '\n');
        end += *end == '\n';
        size_t length = close ? (size_t)(close - open - 1) : 0;
        char *path = NULL;
        if (length && includer && *open == '"')
            TRY(find_in(includer, (size_t)(strrchr(includer, '/') - includer), open + 1, length, &path));
        if (length)
            TRY(find(source, open + 1, length, &path));
        weft_status status = path ? hold(self, path, &name) : WEFT_OK;
        free(path);
        TRY(status);
        if (name) {
            fwrite(line, 1, (size_t)(open - line), out);
            fprintf(out, strchr(name, '"') ? "<%s>" : "\"%s\"", name);
            line = close + 1;
        }
        fwrite(line, 1, (size_t)(end - line), out);
    }
    return WEFT_OK;
}

static weft_status redirect(cuda_c_headers *self, const weft_source *source, const char *includer,
                            const char *text, char **out) {
    text_writer stream;
    TRY(writer_open(&stream));
    weft_status written = write_redirected(self, source, includer, text, stream.file);
    TRY(writer_close(&stream, out));
    return written;
}

static void keep_first(cuda_c_headers *self, size_t count) {
    while (self->count > count) {
        free(self->names[--self->count]);
        free(self->texts[self->count]);
        free(self->paths[self->count]);
    }
}

weft_status cuda_c_headers_add_included(cuda_c_headers *self, const weft_source *source, char **text) {
    size_t first = self->count;
    weft_status status = redirect(self, source, NULL, source->text, text);
    for (size_t i = first; status == WEFT_OK && i < self->count; i++) {
        char *redirected = NULL;
        status = redirect(self, source, self->paths[i], self->texts[i], &redirected);
        free(self->texts[i]);
        self->texts[i] = redirected;
    }
    if (!self->has_mended) {
        keep_first(self, first);
        free(*text);
        *text = NULL;
    }
    return status;
}

void cuda_c_headers_destroy(cuda_c_headers *self) {
    keep_first(self, 0);
    free(self->paths);
    free(self->names);
    free(self->texts);
}
