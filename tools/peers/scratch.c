#include "tools/peers/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16 };

static bench_status failure(const char *verb, const scratch_path *path) {
    return bench_fail(BENCH_ERROR, "cannot %s %s: %s", verb, path->text, strerror(errno));
}

bench_status scratch_create(scratch_path *folder) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder->text, sizeof folder->text, "%s/weft-peers-XXXXXX",
             parent && *parent ? parent : P_tmpdir);
    return mkdtemp(folder->text) ? BENCH_OK : failure("create", folder);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void scratch_remove(const scratch_path *folder) {
    nftw(folder->text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

scratch_path scratch_join(const scratch_path *folder, const char *name) {
    scratch_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

bench_status scratch_beside_program(const char *name, scratch_path *out) {
    scratch_path folder;
    if (!realpath("/proc/self/exe", folder.text))
        return bench_fail(BENCH_ERROR, "cannot find the program's folder: %s", strerror(errno));
    *strrchr(folder.text, '/') = '\0';
    *out = scratch_join(&folder, name);
    return BENCH_OK;
}

bench_status scratch_write(const scratch_path *file, const void *data, size_t bytes) {
    FILE *stream = fopen(file->text, "wb");
    if (!stream)
        return failure("create", file);
    bool whole = fwrite(data, 1, bytes, stream) == bytes;
    return fclose(stream) == 0 && whole ? BENCH_OK : failure("write", file);
}

bench_status scratch_read(const scratch_path *file, char **data, size_t *bytes) {
    *data = NULL;
    struct stat facts;
    FILE *stream = stat(file->text, &facts) == 0 ? fopen(file->text, "rb") : NULL;
    if (!stream)
        return failure("open", file);
    *bytes = (size_t)facts.st_size;
    *data = calloc(*bytes + 1, 1);
    bench_status status =
        *data && fread(*data, 1, *bytes, stream) == *bytes ? BENCH_OK : failure("read", file);
    fclose(stream);
    return status;
}
