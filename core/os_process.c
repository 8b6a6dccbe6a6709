#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "error.h"
#include "os.h"

enum { OUTPUT_BYTES_MAX = 1 << 30, STREAMS = 3 };

/* The cache's key would not cover what these variables bring in. */
static bool changes_compiling(const char *entry) {
    static const char *const names[] = {
        "CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH=", "CCC_OVERRIDE_OPTIONS="};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(entry, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

/* Gives an errno. A privileged process passes on no variable at all. */
static int spawn(const char *const *arguments, const char *folder, const int streams[STREAMS], pid_t *child) {
    size_t count = 0, kept = 0;
    while (!os_is_privileged() && environ && environ[count])
        count++;
    char **variables = calloc(count + 1, sizeof *variables);
    posix_spawn_file_actions_t actions;
    if (!variables || posix_spawn_file_actions_init(&actions) != 0) {
        free(variables);
        return ENOMEM;
    }
    for (size_t i = 0; i < count; i++)
        if (!changes_compiling(environ[i]))
            variables[kept++] = environ[i];
    int cause = folder ? posix_spawn_file_actions_addchdir_np(&actions, folder) : 0;
    for (int i = 0; i < STREAMS && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    /* A compiler waits for programs of its own, which it could not if it inherited an ignored SIGCHLD. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    if (!cause)
        cause = posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(variables);
    return cause;
}

static weft_status run(const char *const *arguments, const char *folder, const char *input,
                       const int streams[STREAMS], weft_process_result *out) {
    if (!os_descriptor_write(streams[0], input, strlen(input)) || lseek(streams[0], 0, SEEK_SET) != 0)
        return os_fail_on_path("feed", arguments[0]);
    pid_t child = 0;
    errno = spawn(arguments, folder, streams, &child);
    if (errno != 0)
        return os_fail_on_path("run", arguments[0]);
    int exit_status = 0;
    bool is_known = TEMP_FAILURE_RETRY(waitpid(child, &exit_status, 0)) == child;

    os_contents output, errors;
    TRY(os_descriptor_read(streams[1], "the compiler's output", OUTPUT_BYTES_MAX, &output));
    weft_status status = os_descriptor_read(streams[2], "the compiler's log", OUTPUT_BYTES_MAX, &errors);
    if (status != WEFT_OK) {
        free(output.data);
        return status;
    }
    /* A program that ignores SIGCHLD, or reaps every child itself, has taken the exit status away. */
    bool succeeded = is_known ? exit_status == 0 : output.bytes > 0 && !strstr(errors.data, "error: ");
    *out = (weft_process_result){succeeded, output.data, errors.data};
    return WEFT_OK;
}

/* The streams are files in memory: unlike pipes they cannot fill, and leave nothing behind. */
weft_status os_process_run(const char *const *arguments, const char *folder, const char *input,
                           weft_process_result *out) {
    *out = (weft_process_result){0};
    int streams[STREAMS], count = 0;
    while (count < STREAMS && (streams[count] = memfd_create("weft", MFD_CLOEXEC)) >= 0)
        count++;
    weft_status status = count == STREAMS ? run(arguments, folder, input ? input : "", streams, out)
                                          : os_fail_on_path("run", arguments[0]);
    while (count > 0)
        close(streams[--count]);
    return status;
}
