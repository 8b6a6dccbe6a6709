#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os.h"
#include "text.h"

static bool is_private(const struct stat *facts) {
    return facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

weft_status os_descriptor_read(int file, const char *name, size_t limit, os_contents *out) {
    *out = (os_contents){0};
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return FAIL(WEFT_NOT_FOUND, "%s is not a regular file; name one", name);
    size_t bytes = (size_t)facts.st_size, done = 0;
    if (bytes > limit)
        return FAIL(WEFT_INVALID_ARGUMENT, "%s has %zu bytes, over the limit of %zu MiB; make it smaller",
                    name, bytes, limit >> 20);
    char *data = malloc(bytes + 1);
    if (!data)
        return FAIL_HOST_MEMORY(bytes);
    for (ssize_t part = 1; part > 0 && done < bytes; done += (size_t)part) {
        part = TEMP_FAILURE_RETRY(pread(file, data + done, bytes - done, (off_t)done));
        if (part < 0) {
            weft_status status = os_fail_on_path("read", name);
            free(data);
            return status;
        }
    }
    data[done] = '\0';
    *out = (os_contents){data, done, is_private(&facts)};
    return WEFT_OK;
}

weft_status os_file_read(const char *path, size_t limit, os_contents *out) {
    *out = (os_contents){0};
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return os_fail_on_path("read", path);
    weft_status status = os_descriptor_read(file, path, limit, out);
    close(file);
    return status;
}

bool os_descriptor_write(int file, const void *data, size_t bytes) {
    /* A write past this limit would end the process with a signal. */
    struct rlimit limit;
    off_t at = lseek(file, 0, SEEK_CUR);
    if (at >= 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)at + bytes > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < bytes;) {
        ssize_t part = TEMP_FAILURE_RETRY(write(file, (const char *)data + done, bytes - done));
        if (part < 0)
            return false;
        done += (size_t)part;
    }
    return true;
}

static bool write_and_close(int file, const void *data, size_t bytes) {
    bool written = file >= 0 && os_descriptor_write(file, data, bytes);
    return file >= 0 && close(file) == 0 && written;
}

static weft_status replace(const char *path, mode_t mode, const void *data, size_t bytes) {
    char *draft = NULL;
    TRY(text_format(&draft, "%s.%d.%" PRId64, path, gettid(), os_nanoseconds()));
    weft_status status = WEFT_OK;
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (!write_and_close(file, data, bytes) || rename(draft, path) != 0) {
        status = os_fail_on_path("write", path);
        if (file >= 0)
            unlink(draft);
    }
    free(draft);
    return status;
}

static bool is_standard_output(const struct stat *facts) {
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == facts->st_dev &&
           output.st_ino == facts->st_ino;
}

weft_status os_file_write(const char *path, bool privately, const void *data, size_t bytes) {
    struct stat facts;
    if (privately || lstat(path, &facts) != 0)
        return replace(path, privately ? 0600 : 0666, data, bytes);
    /* A pipe, a terminal or a link must stay what it is. */
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC, 0666), data, bytes)
                   ? WEFT_OK
                   : os_fail_on_path("write", path);
    /* /dev/stdout may lead to a file that others write before and after. */
    if (is_standard_output(&facts))
        return os_descriptor_write(STDOUT_FILENO, data, bytes) ? WEFT_OK : os_fail_on_path("write", path);
    char *target = NULL;
    TRY(os_path_resolve(path, &target));
    weft_status status = replace(target, facts.st_mode & 0777, data, bytes);
    free(target);
    return status;
}

bool os_file_exists(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

void os_file_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool os_file_is_same(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool os_folder_is_private(const char *folder) {
    struct stat facts;
    return stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode) && is_private(&facts);
}

void os_folder_make_for(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

typedef struct aged_file {
    const char *name;
    int64_t modified;
    uint64_t bytes;
} aged_file;

static int compare_age(const void *a, const void *b) {
    int64_t first = ((const aged_file *)a)->modified, second = ((const aged_file *)b)->modified;
    return (first > second) - (first < second);
}

static void remove_oldest(int folder, aged_file *files, size_t count, uint64_t limit, uint64_t goal) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        struct stat facts;
        if (fstatat(folder, files[i].name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        files[i].modified = (int64_t)facts.st_mtim.tv_sec * 1000000 + facts.st_mtim.tv_nsec / 1000;
        total += files[i].bytes = (uint64_t)facts.st_size;
    }
    if (total <= limit)
        return;
    qsort(files, count, sizeof *files, compare_age);
    for (size_t i = 0; i < count && total > goal; i++)
        if (unlinkat(folder, files[i].name, 0) == 0 || errno == ENOENT)
            total -= files[i].bytes;
}

void os_folder_shrink(const char *folder, bool (*chosen)(const char *name), uint64_t limit, uint64_t goal) {
    struct dirent **entries = NULL;
    int handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle < 0)
        return;
    int count = scandirat(handle, ".", &entries, NULL, NULL);
    aged_file *files = count > 0 ? calloc((size_t)count, sizeof *files) : NULL;
    if (files) {
        size_t kept = 0;
        for (int i = 0; i < count; i++)
            if (chosen(entries[i]->d_name))
                files[kept++].name = entries[i]->d_name;
        remove_oldest(handle, files, kept, limit, goal);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    free(files);
    close(handle);
}
