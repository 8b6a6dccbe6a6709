/* A temporary folder for one case's files. It and every text returned here last until the case ends. */
#ifndef WEFT_SUITE_FOLDER_H
#define WEFT_SUITE_FOLDER_H

const char *folder_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A name may have folders in it, which these make. Both give the absolute path. */
const char *folder_path(const char *name);
const char *folder_write(const char *name, const char *text);

const char *folder_read(const char *path);

void folder_clear(void);

/* A temporary folder that outlasts the case. The caller frees its path; NULL is a failure, with errno. */
char *folder_create(void);
void folder_remove(const char *path);

#endif
