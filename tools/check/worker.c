#include "tools/check/worker.h"

#include "catalog.h"
#include "tools/check/probe.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    worker_board *board;
    int socket;
    pthread_t thread;
    jmp_buf skipped;
} self;

static void reply(check_outcome outcome, bool is_last) {
    fflush(stdout);
    worker_reply message = {outcome, is_last};
    if (write(self.socket, &message, sizeof message) != sizeof message || is_last)
        _exit(EXIT_FAILURE);
}

void check_abandon(check_outcome outcome) {
    if (outcome == CHECK_SKIPPED && pthread_equal(pthread_self(), self.thread))
        longjmp(self.skipped, 1);
    reply(outcome, true);
    abort();
}

static void note_progress(const char *context) {
    if (context)
        snprintf(self.board->context, sizeof self.board->context, "%s", context);
    self.board->progress++;
}

/* The case stops in its midst, perhaps on one of several threads, and so takes the process with it. */
static void excuse(weft_status status) {
    if (probe_excuses(status)) {
        check_say("%s\n", weft_last_error());
        reply(CHECK_SKIPPED, true);
    }
}

static void require(bool condition, const char *message) {
    if (!condition) {
        check_say("%s\n", message);
        check_abandon(CHECK_FAILED);
    }
}

/* The first plugin found with a name keeps it, so this one is made the first. */
static void put_first(const char *path, const char *folder) {
    const char *others = getenv("WEFT_BACKEND_PATH");
    char *link, *folders;
    CHECK(asprintf(&link, "%s/plugin.so", folder) >= 0);
    CHECK(asprintf(&folders, "%s:%s", folder, others ? others : "") >= 0);
    CHECK(symlink(path, link) == 0 || errno == EEXIST);
    CHECK(setenv("WEFT_BACKEND_PATH", folders, 1) == 0);
    free(link);
    free(folders);
}

/* Gives the plugin's name. */
static const char *load(const char *file, const char *folder) {
    check_context("the loading of %s", file);
    char *path = realpath(file, NULL);
    if (path)
        put_first(path, folder);
    weft_status status = weft_backend_load(file);
    require(status == WEFT_OK, weft_last_error());
    check_context("the discovery of its devices");
    const weft_backend_info *backend;
    for (size_t i = 0; (backend = weft_backend_at(i)) && path && strcmp(backend->path, path) != 0;)
        i++;
    free(path);
    CHECK(backend);
    return backend->name;
}

static void open_device(const worker_options *options) {
    const char *backend = options->plugin ? load(options->plugin, options->folder) : NULL;
    check_context("the opening of the device");
    weft_status status = suite_open(options->device ? options->device : backend);
    require(status == WEFT_OK, weft_last_error());
    if (backend && strcmp(backend, suite.info->backend) != 0) {
        check_say("%s is no device of %s, which is named %s; leave out --device, or give it that name\n",
                  suite.info->selector, options->plugin, backend);
        check_abandon(CHECK_FAILED);
    }
    worker_device *device = &self.board->device;
    snprintf(device->selector, sizeof device->selector, "%s", suite.info->selector);
    snprintf(device->name, sizeof device->name, "%s", suite.info->name);
    snprintf(device->driver, sizeof device->driver, "%s", suite.info->driver);
    probe_builtins();
    check_context("the opening of other devices");
    suite_add_usual_peers();

    /* The new process finds the plugin through this one's environment. */
    static const char *command[] = {"weft", "check", "--device", NULL, "--only", NULL};
    command[3] = suite.info->selector;
    suite.command = command;
}

static check_outcome run_case(const check_case *which) {
    if (setjmp(self.skipped))
        return CHECK_SKIPPED;
    catalog_run(which);
    return CHECK_PASSED;
}

void worker_main(const worker_options *options, worker_board *board, int socket) {
    self.board = board;
    self.socket = socket;
    self.thread = pthread_self();
    check_hooks.progress = note_progress;
    check_hooks.log = fmemopen(board->message, sizeof board->message - 1, "w");
    CHECK(check_hooks.log && setenv("TMPDIR", options->folder, 1) == 0);
    setvbuf(check_hooks.log, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IONBF, 0);
    open_device(options);
    check_hooks.surprise = excuse;
    reply(CHECK_PASSED, false);

    const check_case *which;
    while (TEMP_FAILURE_RETRY(read(socket, &which, sizeof(void *))) > 0 && which) {
        rewind(check_hooks.log);
        check_context("%s", "");
        check_outcome outcome = run_case(which);
        catalog_clear();
        reply(outcome, false);
    }
    check_context("the closing of the device");
    suite_close();
    check_context("the process's exit");
    exit(EXIT_SUCCESS);
}
