#include "source.h"

#include <stdlib.h>
#include <string.h>

#include "includes.h"
#include "os.h"

void source_write_origin(FILE *out, const char *name) {
    fputs("\n#line 1 \"", out);
    for (; *name; name++) {
        if (strchr("\"\\?", *name))
            fputc('\\', out);
        fputc((unsigned char)*name < ' ' ? ' ' : *name, out);
    }
    fputs("\"\n", out);
}

/* Compilers differ over a byte-order mark, a bare \r, and a last line with no end. */
static void write_lines(FILE *out, const char *text) {
    for (text = text_skip_mark(text); *text;) {
        size_t length = strcspn(text, "\r\n");
        fwrite(text, 1, length, out);
        fputc('\n', out);
        text += length;
        text += text[0] == '\r';
        text += text[0] == '\n';
    }
}

static weft_status write_text(source *self, const char *text, const char *const *option_list, FILE *out) {
    TRY(options_parse(&self->options, self->shown.language, option_list, out));
    if (self->shown.language != WEFT_PTX)
        source_write_origin(out, self->name);
    write_lines(out, text);
    return WEFT_OK;
}

/* Gives is_traced. */
static bool take_digest(const source *self, char digest[HASH_HEX_BYTES], text_list *included) {
    hasher all = hash_begin();
    bool is_traced = true;
    hash_add(&all, &self->shown.language, sizeof self->shown.language);
    hash_add_text(&all, self->text);
    for (const char *const *flag = self->shown.flags; *flag; flag++) {
        hash_add_text(&all, *flag);
        is_traced &= !strstr(*flag, "include") && !strstr(*flag, "pch");
    }
    if (self->shown.language != WEFT_PTX)
        is_traced &= includes_hash(&all, self->text, self->shown.folders, included);
    if (!is_traced) {
        int64_t now = os_nanoseconds();
        hash_add(&all, &now, sizeof now);
    }
    hash result = hash_end(&all);
    hash_to_hex(&result, digest);
    error_clear();
    return is_traced;
}

bool source_is_unchanged(const source *self) {
    char digest[HASH_HEX_BYTES];
    text_list included = {0};
    bool is_traced = take_digest(self, digest, &included);
    text_list_free(&included);
    return is_traced && strcmp(digest, self->digest) == 0;
}

static weft_status fill(source *self, const char *name, const char *folder, const char *text,
                        const char *const *option_list) {
    static const char *const none[] = {NULL};
    TRY(text_format(&self->name, "%s", name));
    TRY(options_add_folder(&self->options, folder));
    if (self->options.folders.count == 0) /* the working directory has been removed */
        TRY(text_list_add(&self->options.folders, "/"));
    text_writer writer;
    TRY(text_begin(&writer));
    TRY(text_end(&writer, write_text(self, text, option_list, writer.file), &self->text));

    self->shown.name = self->name;
    self->shown.text = self->text;
    self->shown.folders = (const char *const *)self->options.folders.items;
    self->shown.flags = self->options.flags.count ? (const char *const *)self->options.flags.items : none;
    self->shown.digest = self->digest;
    self->is_traced = take_digest(self, self->digest, &self->included);
    return WEFT_OK;
}

static weft_status create(weft_language language, const char *name, const char *folder, const char *text,
                          const char *const *option_list, source **out) {
    source *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_HOST_MEMORY(sizeof *self);
    self->shown.language = language;
    weft_status status = fill(self, name, folder, text, option_list);
    if (status == WEFT_OK)
        *out = self;
    else
        source_free(self);
    return status;
}

weft_status source_from_text(weft_language language, const char *name, const char *text,
                             const char *const *option_list, source **out) {
    if (language != WEFT_OPENCL_C && language != WEFT_CUDA_C && language != WEFT_PTX)
        return FAIL(WEFT_INVALID_ARGUMENT, "the language is %d; use WEFT_OPENCL_C, WEFT_CUDA_C or WEFT_PTX",
                    (int)language);
    if (!text)
        return FAIL_NULL("source");
    if (strnlen(text, SOURCE_BYTES_MAX + 1) > SOURCE_BYTES_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT, "the source is over the limit of %d MiB; make it smaller",
                    SOURCE_BYTES_MAX >> 20);
    /* Whoever starts a privileged process chooses its working directory, and could plant a header there. */
    return create(language, name, os_is_privileged() ? "/" : ".", text, option_list, out);
}

static weft_status language_of(const char *path, weft_language *out) {
    const char *dot = strrchr(path, '.');
    char suffix[sizeof "ptx."] = "";
    for (size_t i = 0; dot && dot[i + 1] && i < sizeof suffix - 1; i++)
        suffix[i] = text_lower(dot[i + 1]);
    if (strcmp(suffix, "cl") == 0)
        *out = WEFT_OPENCL_C;
    else if (strcmp(suffix, "cu") == 0)
        *out = WEFT_CUDA_C;
    else if (strcmp(suffix, "ptx") == 0)
        *out = WEFT_PTX;
    else
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "%s does not end in .cl, .cu or .ptx, so its language is unknown; rename it", path);
    return WEFT_OK;
}

/* NULs at the end are what a program leaves that saves a C string whole. */
static weft_status check_is_text(const char *path, const os_contents *file) {
    for (size_t at = strlen(file->data); at < file->bytes; at++)
        if (file->data[at] != '\0')
            return FAIL(WEFT_INVALID_ARGUMENT,
                        "%s holds NUL bytes, so it is UTF-16 or not text at all; save it as UTF-8", path);
    return WEFT_OK;
}

weft_status source_from_file(const char *path, const char *const *option_list, source **out) {
    if (!path)
        return FAIL_NULL("path");
    weft_language language = WEFT_OPENCL_C;
    os_contents file;
    TRY(os_file_read(path, SOURCE_BYTES_MAX, &file));
    const char *slash = strrchr(path, '/');
    char *folder = NULL;
    weft_status status = language_of(path, &language);
    if (status == WEFT_OK)
        status = check_is_text(path, &file);
    if (status == WEFT_OK)
        status = text_format(&folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (status == WEFT_OK)
        status = create(language, path, folder, file.data, option_list, out);
    free(folder);
    free(file.data);
    return status;
}

void source_free(source *self) {
    if (!self)
        return;
    text_list_free(&self->options.folders);
    text_list_free(&self->options.flags);
    text_list_free(&self->included);
    free(self->name);
    free(self->text);
    free(self);
}
