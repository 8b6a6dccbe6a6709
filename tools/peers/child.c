#include "tools/peers/child.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char *driver_files;

void child_keep_environment(void) {
    const char *files = getenv("OCL_ICD_FILENAMES");
    driver_files = files ? strdup(files) : NULL;
}

/* Returns 0 or an errno. */
static int spawn(pid_t *id, const char *program, char *const *arguments, int input) {
    if (driver_files && setenv("OCL_ICD_FILENAMES", driver_files, 1) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!error)
        error = posix_spawn(id, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bench_status child_start(child_process *self, const char *program, char *const *arguments) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return bench_fail(BENCH_ERROR, "cannot create a socket: %s", strerror(errno));
    pid_t id = 0;
    int error = spawn(&id, program, arguments, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return bench_fail(BENCH_ERROR, "cannot start %s: %s", program, strerror(error));
    }
    self->id = id;
    self->socket = ends[0];
    return BENCH_OK;
}

bench_status child_tell(const child_process *self, const void *message, size_t bytes) {
    if (send(self->socket, message, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        return bench_fail(BENCH_ERROR, "cannot reach the new process: %s", strerror(errno));
    return BENCH_OK;
}

bench_status child_hear(const child_process *self, void *message, size_t bytes) {
    if (recv(self->socket, message, bytes, MSG_WAITALL) != (ssize_t)bytes)
        return bench_fail(BENCH_ERROR, "the new process ended without an answer");
    return BENCH_OK;
}

void child_hang_up(const child_process *self) {
    if (self->id)
        close(self->socket);
}

bench_status child_reap(const child_process *self) {
    int ending = 0;
    if (self->id && (waitpid(self->id, &ending, 0) != self->id || ending != 0))
        return bench_fail(BENCH_ERROR, "the new process ended with wait status %d", ending);
    return BENCH_OK;
}
