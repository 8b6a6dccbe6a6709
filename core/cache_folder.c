/* An entry is the file KEY.weft: a header, then the plugin's bytes. It appears by a rename, so processes
 * need no lock, and one that is killed leaves only a draft, which ages out like an entry. */
#include "cache_folder.h"

#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "os.h"
#include "text.h"

#define SUFFIX ".weft"
#define FORMAT "weft cache 1\n"

enum { ENTRY_BYTES_MAX = CACHE_FOLDER_BYTES_MAX / 4 };

typedef struct header {
    char format[16];
    hash checksum; /* of the key and the bytes, so an entry under another's name fails it too */
} header;

static header make_header(const hash *key, const void *data, size_t bytes) {
    hasher checksum = hash_begin();
    hash_add(&checksum, key, sizeof *key);
    hash_add(&checksum, data, bytes);
    return (header){FORMAT, hash_end(&checksum)};
}

/* NULL if there is no folder. The XDG specification says to pass over a path that is not absolute. */
static char *entry_path(const hash *key) {
    const char *chosen = os_variable("WEFT_CACHE_DIR"), *xdg = os_variable("XDG_CACHE_HOME");
    const char *home = os_variable("HOME");
    char name[HASH_HEX_BYTES], *path = NULL;
    hash_to_hex(key, name);
    if (chosen && chosen[0])
        (void)text_format(&path, "%s/%s" SUFFIX, chosen, name);
    else if (xdg && xdg[0] == '/')
        (void)text_format(&path, "%s/weft/%s" SUFFIX, xdg, name);
    else if (home && home[0] == '/')
        (void)text_format(&path, "%s/.cache/weft/%s" SUFFIX, home, name);
    return path;
}

/* An entry is code that will run, so none is trusted that another user could have made, replaced or linked.
 */
static bool is_in_private_folder(char *path) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool is_private = os_folder_is_private(path);
    *slash = '/';
    return is_private;
}

static bool is_sound(const os_contents *file, const hash *key) {
    if (!file->is_private || file->bytes < sizeof(header))
        return false;
    header wanted = make_header(key, file->data + sizeof wanted, file->bytes - sizeof wanted);
    return memcmp(file->data, &wanted, sizeof wanted) == 0;
}

void *cache_folder_read(const hash *key, size_t *bytes) {
    char *path = entry_path(key);
    os_contents file = {0};
    if (path && is_in_private_folder(path) && os_file_read(path, ENTRY_BYTES_MAX, &file) == WEFT_OK &&
        is_sound(&file, key)) {
        os_file_touch(path);
        *bytes = file.bytes - sizeof(header);
        memmove(file.data, file.data + sizeof(header), *bytes + 1);
    } else {
        free(file.data);
        file.data = NULL;
    }
    free(path);
    return file.data;
}

/* The user may have named a folder that holds other things too. */
static bool is_entry_or_draft(const char *name) {
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == HASH_HEX_BYTES - 1 && strncmp(name + digits, SUFFIX, strlen(SUFFIX)) == 0;
}

void cache_folder_write(const hash *key, const void *data, size_t bytes) {
    char *path = entry_path(key);
    if (!path)
        return;
    os_folder_make_for(path);
    bool is_private = is_in_private_folder(path);
    if (!is_private && log_is_on()) {
        error_set("%s is not written: its folder must be this user's, and writable by no other", path);
        log_pending();
    }
    header *file =
        is_private && bytes <= ENTRY_BYTES_MAX - sizeof *file ? malloc(sizeof *file + bytes) : NULL;
    if (file) {
        *file = make_header(key, data, bytes);
        memcpy(file + 1, data, bytes);
        (void)os_file_write(path, true, file, sizeof *file + bytes);
        *strrchr(path, '/') = '\0';
        os_folder_shrink(path, is_entry_or_draft, CACHE_FOLDER_BYTES_MAX,
                         (uint64_t)CACHE_FOLDER_BYTES_MAX / 4 * 3);
    }
    free(file);
    free(path);
}
