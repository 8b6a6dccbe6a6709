#include "check.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only so that a deadlock fails its own case instead of the whole run. */
#define WATCHDOG_SECONDS 300

void check_fork(void (*function)(void), bool cleans_up) {
    fflush(NULL);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        /* The runner's handlers would carry on with the next case in this process. */
        const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
        for (size_t i = 0; i < COUNT_OF(caught); i++)
            signal(caught[i], SIG_DFL);
        alarm(WATCHDOG_SECONDS);
        function();
        (cleans_up ? exit : _exit)(EXIT_SUCCESS);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK_THAT(!WIFSIGNALED(status), "the child process died: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == EXIT_SKIPPED)
        check_abandon(CHECK_SKIPPED);
    CHECK_THAT(WEXITSTATUS(status) == 0, "the child process exited with status %d", WEXITSTATUS(status));
}
