#include "os_journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "os.h"

weft_status os_journal_open(const char *path, os_journal *out, bool *is_taken) {
    *is_taken = false;
    int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    if (file < 0)
        return os_fail_on_path("write", path);
    *is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    weft_status status = *is_taken || ftruncate(file, 0) == 0 ? WEFT_OK : os_fail_on_path("write", path);
    if (*is_taken || status != WEFT_OK)
        close(file);
    else
        *out = (os_journal){.file = file};
    return status;
}

static bool write_at_end(const os_journal *self, const char *text) {
    return lseek(self->file, (off_t)self->length, SEEK_SET) >= 0 &&
           os_descriptor_write(self->file, text, strlen(text));
}

weft_status os_journal_add(os_journal *self, const char *path, const char *text, const char *ending) {
    if (write_at_end(self, text)) {
        self->length += strlen(text) - strlen(ending);
        return WEFT_OK;
    }
    weft_status status = os_fail_on_path("write", path);
    if (self->length > 0 && ftruncate(self->file, (off_t)(self->length + strlen(ending))) == 0)
        write_at_end(self, ending);
    return status;
}

void os_journal_close(os_journal *self) {
    close(self->file);
}
