#include "folder.h"

#include "check.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_TEXTS 1024
#define MAX_OPEN_FOLDERS 8

static char *texts[MAX_TEXTS];
static size_t text_count;
static const char *root;

static char *keep(char *text) {
    CHECK(text && text_count < MAX_TEXTS);
    return texts[text_count++] = text;
}

const char *folder_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return keep(length < 0 ? NULL : text);
}

char *folder_create(void) {
    const char *parent = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/weft-check-XXXXXX", parent && *parent == '/' ? parent : "/tmp") < 0)
        return NULL;
    if (mkdtemp(path))
        return path;
    free(path);
    return NULL;
}

const char *folder_path(const char *name) {
    if (!root) {
        char *created = folder_create();
        CHECK_THAT(created, "cannot make a temporary folder: %s", strerror(errno));
        root = keep(created);
    }
    char *path = (char *)folder_text("%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        CHECK_THAT(mkdir(path, S_IRWXU) == 0 || errno == EEXIST, "cannot make %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return path;
}

const char *folder_write(const char *name, const char *text) {
    const char *path = folder_path(name);
    FILE *file = fopen(path, "w");
    CHECK_THAT(file, "cannot create %s: %s", path, strerror(errno));
    bool written = fputs(text, file) >= 0;
    CHECK_THAT(fclose(file) == 0 && written, "cannot write %s: %s", path, strerror(errno));
    return path;
}

const char *folder_read(const char *path) {
    struct stat about;
    FILE *file = fopen(path, "r");
    CHECK_THAT(file && fstat(fileno(file), &about) == 0, "cannot open %s: %s", path, strerror(errno));
    char *text = keep(check_calloc(about.st_size + 1, 1));
    size_t length = fread(text, 1, about.st_size, file);
    fclose(file);
    CHECK_EQUAL(length, about.st_size);
    return text;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void folder_clear(void) {
    if (root)
        folder_remove(root);
    root = NULL;
    while (text_count)
        free(texts[--text_count]);
}
