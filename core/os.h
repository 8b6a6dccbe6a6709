/* Every call that the core makes to the operating system. The other os_*.c files have the last parts. */
#ifndef CORE_OS_H
#define CORE_OS_H

#include <pthread.h>
#include <weft/backend_program.h>

#include "common/thread.h"

typedef pthread_mutex_t os_lock;
#define OS_LOCK_INIT PTHREAD_MUTEX_INITIALIZER

/* Also frees a lock whose holder a fork left behind. */
static inline void os_lock_reset(os_lock *lock) {
    pthread_mutex_init(lock, NULL);
}

/* For a free lock that is to have another place in the order of locks, which a deadlock detector must be
 * told. */
static inline void os_lock_renew(os_lock *lock) {
    pthread_mutex_destroy(lock);
    os_lock_reset(lock);
}

static inline void os_lock_take(os_lock *lock) {
    pthread_mutex_lock(lock);
}

static inline bool os_lock_try(os_lock *lock) {
    return pthread_mutex_trylock(lock) == 0;
}

static inline void os_lock_drop(os_lock *lock) {
    pthread_mutex_unlock(lock);
}

void os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Monotonic. */
int64_t os_nanoseconds(void);

int os_process_id(void);

/* Setuid, say. */
bool os_is_privileged(void);

/* NULL if unset, and in a privileged process. */
const char *os_variable(const char *name);

/* The folder that holds libweft, or "" if it is unknown. */
const char *os_own_folder(void);

/* The absolute path of an existing file, without links. The caller frees it. */
weft_status os_path_resolve(const char *path, char **out);

/* Visits the path of each shared library in a folder, in the order of their names, until one fails. */
weft_status os_folder_libraries(const char *folder, weft_status (*visit)(const char *path));

/* Refuses a file that would hang or crash the dynamic loader: a pipe, say, or a half-copied library. */
weft_status os_library_check(const char *path);
weft_status os_library_open(const char *name, void **out);
void (*os_library_function(void *library, const char *name))(void);

/* Fails with the cause that errno holds: WEFT_OUT_OF_MEMORY for a shortage that may pass, else
 * WEFT_NOT_FOUND. */
weft_status os_fail_on_path(const char *verb, const char *path);

/* ---- Threads */

typedef pthread_t os_thread;
typedef pthread_cond_t os_bell;
#define OS_BELL_INIT PTHREAD_COND_INITIALIZER

/* Sleeps without the lock until the bell rings, or for no reason. */
static inline void os_bell_await(os_bell *bell, os_lock *lock) {
    pthread_cond_wait(bell, lock);
}

static inline void os_bell_ring(os_bell *bell) {
    pthread_cond_broadcast(bell);
}

/* How many cores the calling thread and those that it starts can keep busy. At least 1. */
size_t os_cores(void);

/* The thread takes no signal but its own faults. False if the system has none to spare. */
bool os_thread_start(void *(*run)(void *), void *argument, os_thread *out);
void os_thread_join(os_thread thread);

/* Sets whether the calling thread can be cancelled, and gives what it was. */
bool os_thread_allow_cancel(bool allowed);

/* One turn of a busy wait. */
static inline void os_thread_pause(void) {
    thread_pause();
}

void os_thread_yield(void);

/* ---- Files */

typedef struct os_contents {
    char *data; /* with a NUL after it; the caller frees it */
    size_t bytes;
    bool is_private; /* the file is this process's user's, and no other can write it */
} os_contents;

/* WEFT_NOT_FOUND unless it is a regular file that can be read; WEFT_INVALID_ARGUMENT past `limit` bytes. */
weft_status os_file_read(const char *path, size_t limit, os_contents *out);
weft_status os_descriptor_read(int file, const char *name, size_t limit, os_contents *out);

/* Readers see the old file or the whole new one. Its draft's name starts with the file's. */
weft_status os_file_write(const char *path, bool privately, const void *data, size_t bytes);
/* False, with errno set, if it fails. */
bool os_descriptor_write(int file, const void *data, size_t bytes);

bool os_file_exists(const char *path); /* and is not a folder */
void os_file_touch(const char *path);
bool os_file_is_same(const char *path, const char *other);

/* Whether the folder is this process's user's, and no other can write it. */
bool os_folder_is_private(const char *folder);

/* Makes the folders, private to the user, that a file's path lacks. A failure shows when it is written. */
void os_folder_make_for(char *path);

/* If the files whose names are `chosen` take more than `limit` bytes, removes the oldest down to `goal`. */
void os_folder_shrink(const char *folder, bool (*chosen)(const char *name), uint64_t limit, uint64_t goal);

/* ---- Other programs */

/* weft_host.file_find and process_run */
weft_status os_file_find(const char *name, weft_file_kind kind, char **path, char **stamp);
weft_status os_process_run(const char *const *arguments, const char *folder, const char *input,
                           weft_process_result *out);

/* file_find's stamp for the library that holds `address`. */
weft_status os_library_stamp(const void *address, char **stamp);

#endif
