#include "backends/opencl/headers.h"
#include "backends/opencl/driver.h"
#include "common/directive.h"
#include "common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static weft_status system_fail(const char *path) {
    return host->fail(
        errno == ENOMEM ? WEFT_OUT_OF_MEMORY : WEFT_COMPILE_FAILED,
        "opencl: cannot hand %s to the compiler (%s); check that it can be read, and the limit on "
        "open files",
        path, strerror(errno));
}

/* A file gets one entry however it is reached, so that #pragma once holds and a cycle ends. A new file's copy
 * is empty until headers_open comes to it. */
static weft_status header_add(header_set *set, const char *path, const struct stat *facts, int *descriptor) {
    header **link = &set->files;
    while (*link && ((*link)->device != facts->st_dev || (*link)->inode != facts->st_ino))
        link = &(*link)->next;
    if (!*link) {
        header *added = malloc(sizeof *added + strlen(path) + 1);
        if (!added)
            return no_memory("an included file");
        *added =
            (header){.is_folder = S_ISDIR(facts->st_mode), .device = facts->st_dev, .inode = facts->st_ino};
        memcpy(added->path, path, strlen(path) + 1);
        *link = added;
        added->descriptor =
            added->is_folder ? open(path, O_PATH | O_CLOEXEC) : memfd_create("weft-header", MFD_CLOEXEC);
    }
    *descriptor = (*link)->descriptor;
    return *descriptor < 0 ? system_fail(path) : WEFT_OK;
}

static weft_status folder_add(header_set *set, const char *path) {
    struct stat facts;
    int descriptor = -1;
    return stat(path, &facts) == 0 ? header_add(set, path, &facts, &descriptor) : system_fail(path);
}

static bool file_try(const char *folder, const char *name, char path[PATH_MAX], struct stat *facts) {
    int length =
        *name == '/' ? snprintf(path, PATH_MAX, "%s", name) : snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return length < PATH_MAX && stat(path, facts) == 0 && S_ISREG(facts->st_mode);
}

/* Prints what stands for `name`, which was written between the `marks`. `beside` is searched first, or NULL.
 */
static weft_status name_print(header_set *set, const char *name, const char *marks, const char *beside,
                              FILE *out) {
    char path[PATH_MAX];
    struct stat facts;
    bool found = beside && file_try(beside, name, path, &facts);
    for (const char *const *folder = set->source->folders; *folder && !found; folder++)
        found = file_try(*folder, name, path, &facts);
    if (!found) {
        /* It may be one of the driver's own, but must not come from the working directory. */
        bool strays = file_try(".", name, path, &facts);
        fprintf(out, "%c%s%s%c", marks[0], strays ? NO_FOLDER : "", name, marks[1]);
        return WEFT_OK;
    }
    int descriptor = -1;
    weft_status status = header_add(set, path, &facts, &descriptor);
    fprintf(out, "\"" OPEN_FILES "%d\"", descriptor);
    return status;
}

/* Prints the text up to the end of the name at `start`, and moves *rest there, if the name is spelt out. */
static weft_status literal_print(header_set *set, const char **rest, const char *start, const char *folder,
                                 FILE *out) {
    const char *stop = directive_name_end(start);
    if (!stop || stop - start >= PATH_MAX) {
        set->has_computed_name = true;
        return WEFT_OK;
    }
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(stop - start - 1), start + 1);
    fwrite(*rest, 1, (size_t)(start - *rest), out);
    *rest = stop + 1;
    return name_print(set, name, (char[]){*start, *stop}, *start == '"' ? folder : NULL, out);
}

static weft_status folders_add(header_set *set, const char *folder) {
    weft_status status = WEFT_OK;
    for (const char *const *next = set->source->folders; *next && !status; next++)
        status = folder_add(set, *next);
    return folder && !status ? folder_add(set, folder) : status;
}

/* `folder` holds the file, and is NULL for the source itself. A directive in a comment does no harm. */
static weft_status lines_print(header_set *set, const char *line, const char *folder, FILE *out) {
    weft_status status = WEFT_OK;
    while (*line && !status) {
        const char *rest = line, *start = directive_operand(line, "include");
        if (start)
            status = literal_print(set, &rest, start, folder, out);
        const char *end = rest + strcspn(rest, "\r\n");
        if (!status && rest == line && memmem(line, (size_t)(end - line), "include", strlen("include")))
            status = folders_add(set, folder);
        for (start = line; !status && (start = directive_query(start < rest ? rest : start));)
            status = literal_print(set, &rest, start, folder, out);
        end = rest + strcspn(rest, "\r\n");
        end += *end != '\0';
        fwrite(rest, 1, (size_t)(end - rest), out);
        line = end;
    }
    return status;
}

/* Refuses a word of a macro that names one file to the driver, and another in the source's folders. */
static weft_status macros_check(const weft_source *source, const char *text) {
    char name[NAME_MAX + 1], path[PATH_MAX];
    struct stat stray, wanted;
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        const char *word = directive_operand(line, "define");
        word = word ? word : directive_operand(line, "include");
        line += strcspn(line, "\r\n");
        for (size_t length = 0; word && word < line; word += length + 1) {
            length = strcspn(word, " \t\r\n\"<>(),");
            snprintf(name, sizeof name, "%.*s", (int)length, word);
            if (!strchr(name, '.') || !file_try(".", name, path, &stray))
                continue;
            const char *const *folder = source->folders;
            while (*folder && !file_try(*folder, name, path, &wanted))
                folder++;
            if (*folder && (stray.st_dev != wanted.st_dev || stray.st_ino != wanted.st_ino))
                return host->fail(
                    WEFT_COMPILE_FAILED,
                    "opencl: %s includes a file through a macro, and the driver would take %s from "
                    "the working directory instead of %s; spell the name out in the #include, or "
                    "rename one of them",
                    source->name, name, path);
        }
    }
    return WEFT_OK;
}

static weft_status strays_check(const header_set *set) {
    weft_status status = macros_check(set->source, set->text);
    for (const header *file = set->files; file && !status; file = file->next)
        status = file->text ? macros_check(set->source, file->text) : WEFT_OK;
    return status;
}

/* Prints a #line that names the file. */
static void origin_print(const char *path, FILE *out) {
    fputs("#line 1 \"", out);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fputs("\"\n", out);
}

/* The caller frees *out. */
static weft_status file_read(const char *path, char **out) {
    FILE *file = fopen(path, "re");
    if (!file)
        return system_fail(path);
    *out = text_stream_read(file);
    weft_status status = *out ? WEFT_OK : system_fail(path);
    int next = 0;
    while (!status && next == 0)
        next = fgetc(file);
    fclose(file);
    /* A directive, since the #include may lie in a branch that is not taken. */
    if (!status && next != EOF) {
        free(*out);
        *out = strdup(
            "#error this file holds NUL bytes, so it is UTF-16 or not text at all; save it as UTF-8\n");
        status = *out ? WEFT_OK : system_fail(path);
    }
    return status;
}

static weft_status header_copy(header_set *set, header *file) {
    char *content = NULL, folder[PATH_MAX];
    text_writer copy;
    weft_status status = file_read(file->path, &content);
    if (!content || !text_writer_open(&copy)) {
        free(content);
        return status ? status : no_memory("an included file");
    }
    snprintf(folder, sizeof folder, "%s", file->path);
    origin_print(file->path, copy.file);
    status = lines_print(set, text_skip_mark(content), dirname(folder), copy.file);
    file->text = text_writer_close(&copy);
    if (!status && (!file->text || dprintf(file->descriptor, "%s", file->text) < 0))
        status = system_fail(file->path);
    free(content);
    return status;
}

weft_status headers_open(const weft_source *source, header_set *out) {
    *out = (header_set){.source = source};
    text_writer body, options;
    if (!text_writer_open(&body))
        return no_memory("a program's source");
    weft_status status = lines_print(out, source->text, NULL, body.file);
    out->text = text_writer_close(&body);
    for (header *file = out->files; file && !status; file = file->next)
        status = file->is_folder ? WEFT_OK : header_copy(out, file);
    if (!status && out->text && out->has_computed_name)
        status = strays_check(out);
    if (status)
        return status;
    if (!out->text || !text_writer_open(&options))
        return no_memory("a program's source");

    /* A driver's own cache may not look at included files. */
    if (out->files)
        fprintf(options.file, " -DWEFT_DIGEST=x%s", source->digest);
    for (const header *file = out->files; file; file = file->next) {
        if (file->is_folder)
            fprintf(options.file, " -I" OPEN_FILES "%d", file->descriptor);
    }
    out->options = text_writer_close(&options);
    return out->options ? WEFT_OK : no_memory("a build's options");
}

void headers_close(header_set *set) {
    for (header *file = set->files, *next; file; file = next) {
        next = file->next;
        if (file->descriptor >= 0)
            close(file->descriptor);
        free(file->text);
        free(file);
    }
    free(set->text);
    free(set->options);
}
