/* Starting a GPU's driver takes far longer than a cached build. So the processes all start at once, and build
 * one at a time after the last has opened its device. */
#include "tools/peers/build_time.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct process {
    bench_trial *trial;
    pid_t id; /* 0 unless it started */
    int socket;
} process;

static char *driver_files;

void build_time_keep_environment(void) {
    const char *files = getenv("OCL_ICD_FILENAMES");
    driver_files = files ? strdup(files) : NULL;
}

/* Returns 0 or an errno. What a driver prints goes to stderr, out of the report's way. */
static int spawn(pid_t *id, int input) {
    char *arguments[] = {program_invocation_name, BUILD_CHILD_OPTION, NULL};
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
        error = posix_spawn(id, "/proc/self/exe", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bench_status start(process *self) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return bench_fail(BENCH_ERROR, "cannot create a socket: %s", strerror(errno));
    pid_t id = 0;
    int error = spawn(&id, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return bench_fail(BENCH_ERROR, "cannot start a process: %s", strerror(error));
    }
    self->id = id;
    self->socket = ends[0];
    return BENCH_OK;
}

static bench_status tell(const process *self, const void *message, size_t bytes) {
    if (send(self->socket, message, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        return bench_fail(BENCH_ERROR, "cannot reach the building process: %s", strerror(errno));
    return BENCH_OK;
}

static bench_status hear(const process *self, double *seconds) {
    build_report report;
    if (recv(self->socket, &report, sizeof report, MSG_WAITALL) != sizeof report)
        return bench_fail(BENCH_ERROR, "the building process ended without an answer");
    *seconds = report.seconds;
    return report.status == BENCH_OK ? BENCH_OK : bench_fail(report.status, "%s", report.message);
}

static void reap(const process *self) {
    int ending = 0;
    bool clean = waitpid(self->id, &ending, 0) == self->id && ending == 0;
    if (!clean && self->trial->status == BENCH_OK)
        bench_trial_step(self->trial,
                         bench_fail(BENCH_ERROR, "the building process ended with wait status %d", ending));
}

void build_time(bench_trial *trials, const build_job *jobs, size_t sides, size_t rounds) {
    process processes[ROW_SIDES * BENCH_MAX_ROUNDS], *end = processes + sides * rounds;
    for (size_t i = 0; i < sides * rounds; i++) {
        process *next = &processes[i];
        *next = (process){.trial = &trials[i % sides]};
        next->trial->rounds = 0;
        if (next->trial->status == BENCH_OK && bench_trial_step(next->trial, start(next)))
            bench_trial_step(next->trial, tell(next, &jobs[i % sides], sizeof *jobs));
    }

    double unused = 0;
    for (process *each = processes; each < end; each++)
        if (each->trial->status == BENCH_OK)
            bench_trial_step(each->trial, hear(each, &unused));
    for (process *each = processes; each < end; each++) {
        bench_trial *trial = each->trial;
        if (trial->status == BENCH_OK && bench_trial_step(trial, tell(each, "", 1)))
            bench_trial_step(trial, hear(each, &trial->samples[trial->rounds++]));
    }

    for (process *each = processes; each < end; each++)
        if (each->id)
            close(each->socket);
    for (process *each = processes; each < end; each++)
        if (each->id)
            reap(each);
    for (size_t side = 0; side < sides; side++)
        bench_trial_summarize(&trials[side]);
}
