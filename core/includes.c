/* This is no preprocessor. It takes in comments and dead branches too, and each name from every folder that
 * has it, so it may hash too much, which costs a build, but never too little. */
#include "includes.h"

#include <limits.h>
#include <stdlib.h>

#include "common/directive.h"
#include "os.h"
#include "source.h"

enum { FILES_MAX = 4096, LOOKS_MAX = 1 << 17, TOTAL_BYTES_MAX = 64 << 20 };

typedef struct walk {
    hasher *all;
    const char *const *folders;
    text_list files; /* each as a folder without links, and the name in it */
    size_t looks;
} walk;

/* Joins the lines that end in a backslash, and hides NULs from the string functions. */
static void splice(char *text, size_t length) {
    char *to = text;
    for (const char *from = text; from < text + length;) {
        size_t mark = *from == '\\' ? 1 : strncmp(from, "?\?/", 3) == 0 ? 3 : 0;
        const char *end = mark ? from + mark + strspn(from + mark, " \t") : from;
        if (mark && (*end == '\r' || *end == '\n')) {
            from = end + 1 + (end[0] == '\r' && end[1] == '\n');
        } else {
            *to++ = (char)(*from ? *from : ' ');
            from++;
        }
    }
    *to = '\0';
}

static bool look_in(walk *self, const char *folder, const char *name, size_t length) {
    char path[PATH_MAX];
    if (++self->looks > LOOKS_MAX)
        return false;
    if (snprintf(path, sizeof path, "%s/%.*s", *name == '/' ? "" : folder, (int)length, name) >= PATH_MAX ||
        !os_file_exists(path))
        return true;
    /* Each place where a name is found counts, since a file that is known already may come to hide another.
     */
    hash_add(self->all, &self->looks, sizeof self->looks);
    char *slash = strrchr(path, '/'), *resolved = NULL, *file = NULL;
    *slash = '\0';
    bool is_known = os_path_resolve(path[0] ? path : "/", &resolved) == WEFT_OK &&
                    text_format(&file, "%s/%s", resolved, slash + 1) == WEFT_OK &&
                    (text_list_has(&self->files, file) ||
                     (self->files.count < FILES_MAX && text_list_add(&self->files, file) == WEFT_OK));
    if (is_known)
        hash_add_text(self->all, file);
    free(resolved);
    free(file);
    return is_known;
}

/* Some drivers look in the working directory unasked. */
static bool look_up(walk *self, const char *folder, const char *name, size_t length) {
    bool is_known = look_in(self, folder, name, length) && look_in(self, ".", name, length);
    for (const char *const *each = self->folders; is_known && *each; each++)
        is_known = look_in(self, *each, name, length);
    return is_known;
}

static bool ends_with(const char *start, const char *end, const char *suffix) {
    size_t length = strlen(suffix);
    return (size_t)(end - start) >= length && memcmp(end - length, suffix, length) == 0;
}

/* Whether the word at `word` could be a directive's: a comment may stand between it and the #. */
static bool follows_hash(const char *text, const char *word) {
    while (word > text && strchr(" \t\v\f", word[-1]))
        word--;
    return ends_with(text, word, "#") || ends_with(text, word, "%:") || ends_with(text, word, "?\?=") ||
           ends_with(text, word, "*/");
}

static bool scan_for(walk *self, const char *folder, const char *text, const char *keyword) {
    for (const char *word = text; (word = strstr(word, keyword)); word++) {
        const char *after = word + strlen(keyword);
        after += strncmp(after, "_next", 5) == 0 ? 5 : 0;
        if (text_identifier_span(after) > 0)
            continue;
        after += strspn(after, " \t");
        bool is_query = *after == '(' && ends_with(text, word, "__has_");
        after += is_query ? 1 + strspn(after + 1, " \t") : 0;
        if (!is_query && !follows_hash(text, word))
            continue;
        const char *end = directive_name_end(after);
        if (!end || end - after > PATH_MAX || !look_up(self, folder, after + 1, (size_t)(end - after - 1)))
            return false;
    }
    return true;
}

static bool scan(walk *self, const char *folder, char *text, size_t length) {
    splice(text, length);
    return scan_for(self, folder, text, "include") && scan_for(self, folder, text, "import") &&
           scan_for(self, folder, text, "embed");
}

static bool visit(walk *self, const char *path, size_t *total) {
    os_contents file;
    char *folder = NULL;
    if (os_file_read(path, SOURCE_BYTES_MAX, &file) != WEFT_OK)
        return false;
    hash_add(self->all, &file.bytes, sizeof file.bytes);
    hash_add(self->all, file.data, file.bytes);
    bool is_known = (*total += file.bytes) <= TOTAL_BYTES_MAX &&
                    text_format(&folder, "%.*s", (int)(strrchr(path, '/') - path), path) == WEFT_OK &&
                    scan(self, folder, file.data, file.bytes);
    free(folder);
    free(file.data);
    return is_known;
}

bool includes_hash(hasher *all, const char *text, const char *const *folders, text_list *files) {
    walk self = {.all = all, .folders = folders};
    char *copy = strdup(text);
    bool is_known = copy && scan(&self, folders[0], copy, strlen(copy));
    free(copy);
    for (size_t i = 0, total = 0; is_known && i < self.files.count; i++)
        is_known = visit(&self, self.files.items[i], &total);
    *files = self.files;
    return is_known;
}
