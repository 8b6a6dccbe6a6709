#include "backends/opencl/headers.h"
#include "backends/opencl/driver.h"
#include "backends/opencl/printer.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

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
            return memory_lack("an included file");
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

/* What follows "#include" on the line, or NULL. One in a comment does no harm. */
static const char *include_find(const char *line) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include");
    return line + strspn(line, " \t");
}

/* `folder` holds the file, and is NULL for the source itself. */
static weft_status lines_print(header_set *set, const char *line, const char *folder, FILE *out) {
    weft_status status = WEFT_OK;
    while (*line && !status) {
        const char *end = line + strcspn(line, "\r\n"), *start = include_find(line);
        const char *marks = !start ? NULL : *start == '"' ? "\"\"" : *start == '<' ? "<>" : NULL;
        const char *stop = marks ? memchr(start + 1, marks[1], (size_t)(end - start - 1)) : NULL;
        if (stop && stop - start < PATH_MAX) {
            char name[PATH_MAX];
            snprintf(name, sizeof name, "%.*s", (int)(stop - start - 1), start + 1);
            fwrite(line, 1, (size_t)(start - line), out);
            status = name_print(set, name, marks, *start == '"' ? folder : NULL, out);
            line = stop + 1;
        } else if (memmem(line, (size_t)(end - line), "include", strlen("include"))) {
            for (const char *const *next = set->source->folders; *next && !status; next++)
                status = folder_add(set, *next);
            if (folder && !status)
                status = folder_add(set, folder);
        }
        end += *end != '\0';
        fwrite(line, 1, (size_t)(end - line), out);
        line = end;
    }
    return status;
}

/* Prints a #line that names the file. */
static void origin_print(const char *path, FILE *out) {
    fputs("#line 1 \"", out);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fputs("\"\n", out);
}

/* The caller frees the result, which is NULL after a failure. */
static char *file_read(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *content = NULL;
    size_t room = 0;
    if (getdelim(&content, &room, '\0', file) < 0) {
        free(content);
        content = feof(file) ? strdup("") : NULL;
    }
    fclose(file);
    return content;
}

static weft_status header_copy(header_set *set, const header *file) {
    char *content = file_read(file->path), folder[PATH_MAX];
    printer copy;
    if (!content || !printer_open(&copy)) {
        weft_status status = system_fail(file->path);
        free(content);
        return status;
    }
    snprintf(folder, sizeof folder, "%s", file->path);
    size_t mark = strncmp(content, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    origin_print(file->path, copy.stream);
    weft_status status = lines_print(set, content + mark, dirname(folder), copy.stream);
    char *printed = printer_close(&copy);
    if (!status && (!printed || dprintf(file->descriptor, "%s", printed) < 0))
        status = system_fail(file->path);
    free(printed);
    free(content);
    return status;
}

weft_status headers_open(const weft_source *source, header_set *out) {
    *out = (header_set){.source = source};
    printer body, options;
    if (!printer_open(&body))
        return memory_lack("a program's source");
    weft_status status = lines_print(out, source->text, NULL, body.stream);
    out->text = printer_close(&body);
    for (const header *file = out->files; file && !status; file = file->next)
        status = file->is_folder ? WEFT_OK : header_copy(out, file);
    if (status)
        return status;
    if (!out->text || !printer_open(&options))
        return memory_lack("a program's source");

    /* A driver's own cache may not look at included files. */
    if (out->files)
        fprintf(options.stream, " -DWEFT_DIGEST=x%s", source->digest);
    for (const header *file = out->files; file; file = file->next) {
        if (file->is_folder)
            fprintf(options.stream, " -I" OPEN_FILES "%d", file->descriptor);
    }
    out->options = printer_close(&options);
    return out->options ? WEFT_OK : memory_lack("a build's options");
}

void headers_close(header_set *set) {
    for (header *file = set->files, *next; file; file = next) {
        next = file->next;
        if (file->descriptor >= 0)
            close(file->descriptor);
        free(file);
    }
    free(set->text);
    free(set->options);
}
