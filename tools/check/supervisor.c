#include "tools/check/supervisor.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MS = 50, OUTPUT_BYTES = 8192, PIPE_BYTES = 65536, REAP_SECONDS = 10 };

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
static volatile sig_atomic_t caught;

static struct {
    worker_options options;
    worker_board *board;
    double patience;
    pid_t worker; /* or 0; it leads a process group */
    int socket, pipe;
    size_t cases_run;
    char output[OUTPUT_BYTES + PIPE_BYTES];
    size_t output_bytes;
} self;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void keep_signal(int number) {
    caught = number;
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void handle_ending_signals(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (signal(ending_signals[i], handler) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
}

void supervisor_begin(const worker_options *options) {
    self.options = *options;
    self.board = mmap(NULL, sizeof *self.board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self.board == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map memory");
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that it can wait for a dead worker's children */
    signal(SIGCHLD, SIG_DFL);
    handle_ending_signals(keep_signal);
}

int supervisor_signal(void) {
    return caught;
}

void supervisor_set_patience(double seconds) {
    self.patience = seconds;
}

static void fork_worker(void) {
    int sockets[2], pipes[2];
    pid_t parent = getpid();
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 || pipe2(pipes, O_CLOEXEC) != 0 ||
        (self.worker = fork()) < 0)
        err(EXIT_FAILURE, "cannot start a process");
    setpgid(self.worker, 0);
    if (self.worker == 0) {
        handle_ending_signals(SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent || !freopen("/dev/null", "r", stdin) || dup2(pipes[1], STDOUT_FILENO) < 0 ||
            dup2(pipes[1], STDERR_FILENO) < 0)
            _exit(EXIT_FAILURE);
        worker_main(&self.options, self.board, sockets[1]);
    }
    close(sockets[1]);
    close(pipes[1]);
    self.socket = sockets[0];
    self.pipe = pipes[0];
    self.cases_run = 0;
    fcntl(self.pipe, F_SETFL, O_NONBLOCK);
}

/* A process that is stuck inside a kernel driver cannot be killed, so the wait has an end. */
static void stop_worker(void) {
    if (!self.worker)
        return;
    kill(-self.worker, SIGKILL);
    for (double begun = now(); waitpid(-self.worker, NULL, WNOHANG) >= 0 && now() - begun < REAP_SECONDS;)
        poll(NULL, 0, 1);
    close(self.socket);
    close(self.pipe);
    self.worker = 0;
}

void supervisor_end(void) {
    stop_worker();
    handle_ending_signals(SIG_DFL);
}

static void keep_output(void) {
    ssize_t bytes = read(self.pipe, self.output + self.output_bytes, PIPE_BYTES);
    self.output_bytes += bytes > 0 ? (size_t)bytes : 0;
    if (self.output_bytes > OUTPUT_BYTES) {
        memmove(self.output, self.output + self.output_bytes - OUTPUT_BYTES, OUTPUT_BYTES);
        self.output_bytes = OUTPUT_BYTES;
    }
}

typedef enum ending { ENDING_REPLY, ENDING_DEATH, ENDING_SILENCE, ENDING_SIGNAL } ending;

/* Neither descriptor tells of a death, since the plugin's own children may hold them open. */
static ending await(worker_reply *reply, siginfo_t *death) {
    unsigned progress = self.board->progress;
    for (double since = now(); !caught;) {
        struct pollfd watched[] = {{self.socket, POLLIN, 0}, {self.pipe, POLLIN, 0}};
        /* A closed descriptor is always ready, and must not make this loop spin. */
        if (poll(watched, COUNT_OF(watched), TICK_MS) > 0 &&
            (watched[0].revents | watched[1].revents) & POLLHUP)
            poll(NULL, 0, 1);
        waitid(P_PID, (id_t)self.worker, death, WEXITED | WNOHANG | WNOWAIT);
        bool has_replied = recv(self.socket, reply, sizeof *reply, MSG_DONTWAIT) == sizeof *reply;
        keep_output();
        if (has_replied || death->si_pid)
            return has_replied ? ENDING_REPLY : ENDING_DEATH;
        if (progress != self.board->progress) {
            progress = self.board->progress;
            since = now();
        } else if (now() - since > self.patience) {
            return ENDING_SILENCE;
        }
    }
    return ENDING_SIGNAL;
}

static char *describe(ending how, const siginfo_t *death) {
    char cause[100] = "", *text;
    if (how == ENDING_SILENCE)
        snprintf(cause, sizeof cause, "hung: no call returned for %g s\n", self.patience);
    else if (how == ENDING_DEATH && death->si_code == CLD_EXITED)
        snprintf(cause, sizeof cause, "exited with status %d\n", death->si_status);
    else if (how == ENDING_DEATH)
        snprintf(cause, sizeof cause, "crashed with signal %d (%s)\n", death->si_status,
                 strsignal(death->si_status));
    const worker_board *board = self.board;
    bool has_context = cause[0] && board->context[0];
    int length = asprintf(&text, "%.*s%s%s%.*s", (int)sizeof board->message, board->message, cause,
                          has_context ? "  during " : "", has_context ? (int)sizeof board->context : 0,
                          board->context);
    if (length < 0)
        err(EXIT_FAILURE, "cannot keep a message");
    while (length > 0 && text[length - 1] == '\n')
        text[--length] = '\0';
    return text;
}

static void begin_step(void) {
    memset(self.board->message, 0, sizeof self.board->message);
    self.board->context[0] = '\0';
    self.output_bytes = 0;
}

static step_result end_step(const char *name, bool should_exit) {
    double begun = now();
    worker_reply reply = {CHECK_FAILED, true};
    siginfo_t death = {0};
    ending how = await(&reply, &death);
    if (should_exit && how == ENDING_DEATH && death.si_code == CLD_EXITED && death.si_status == 0)
        reply.outcome = CHECK_PASSED;
    if (reply.is_last)
        stop_worker();
    return (step_result){.name = name,
                         .outcome = reply.outcome,
                         .message = describe(how, &death),
                         .output = strndup(self.output, self.output_bytes),
                         .has_hung = how == ENDING_SILENCE,
                         .is_first = self.cases_run <= 1,
                         .seconds = now() - begun};
}

step_result supervisor_start(worker_device *device) {
    begin_step();
    fork_worker();
    step_result result = end_step("start", false);
    if (result.outcome == CHECK_PASSED)
        *device = self.board->device;
    return result;
}

step_result supervisor_run(const check_case *which) {
    const char *name = which ? which->name : "exit";
    if (!self.worker) {
        step_result start = supervisor_start(&(worker_device){0});
        start.name = name;
        if (start.outcome != CHECK_PASSED)
            return start;
        free(start.message);
        free(start.output);
    }
    begin_step();
    self.cases_run++;
    send(self.socket, &which, sizeof(void *), MSG_NOSIGNAL);
    return end_step(name, !which);
}
