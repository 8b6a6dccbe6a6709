/* Every call that the core makes to the operating system. */
#ifndef CORE_OS_H
#define CORE_OS_H

#include <pthread.h>
#include <weft/status.h>

typedef pthread_mutex_t os_lock;
#define OS_LOCK_INIT PTHREAD_MUTEX_INITIALIZER

/* Also frees a lock whose holder a fork left behind. */
static inline void os_lock_reset(os_lock *lock) {
    pthread_mutex_init(lock, NULL);
}

static inline void os_lock_take(os_lock *lock) {
    pthread_mutex_lock(lock);
}

static inline void os_lock_drop(os_lock *lock) {
    pthread_mutex_unlock(lock);
}

void os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Monotonic. */
int64_t os_nanoseconds(void);

/* NULL if unset, and in a privileged process. */
const char *os_variable(const char *name);

/* The folder that holds libweft, or "" if it is unknown. */
const char *os_own_folder(void);

/* The absolute path of an existing file, without links. The caller frees it. */
weft_status os_path_resolve(const char *path, char **out);

/* Visits the path of each shared library in a folder, in the order of their names. */
weft_status os_folder_libraries(const char *folder, void (*visit)(const char *path));

/* Refuses a file that would hang or crash the dynamic loader: a pipe, say, or a half-copied library. */
weft_status os_library_check(const char *path);
weft_status os_library_open(const char *name, void **out);
void (*os_library_function(void *library, const char *name))(void);

#endif
