/* A scan whose groups wait for each other must end, with the right result, on a GPU that others keep busy. */
#include "job.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RIVALS = 3, MAX_ARGUMENTS = 16, SIDE = 2048 };

#define RIVAL_CASE "queue/two_queues_scan_at_once"

/* Scans on a queue of its own. Each result is added to a total on the device, so that every run counts. */
typedef struct scanner {
    weft_queue *queue;
    job work;
    weft_view total;
    size_t rows;
} scanner;

static scanner scanner_create(size_t rows, size_t length) {
    scanner self = {.work = job_create(rows * length), .rows = rows};
    uint32_t *zeros = check_calloc(self.work.count, sizeof *zeros);
    self.total = suite_upload(zeros, self.work.count);
    free(zeros);
    for (size_t i = self.work.count - 1; i >= length; i--)
        self.work.want[i] -= self.work.want[i / length * length - 1];
    CHECK_OK(weft_queue_create(suite.device, &self.queue));
    return self;
}

static void scanner_run(const scanner *self) {
    const job *work = &self->work;
    weft_view rows = weft_matrix(work->out.buffer, WEFT_U32, self->rows, work->count / self->rows);
    CHECK_OK(weft_copy(self->queue, work->in, work->out));
    CHECK_OK(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, rows, rows));
    CHECK_OK(weft_add(self->queue, self->total, work->out, self->total));
}

static void scanner_end(scanner *self, uint32_t runs) {
    for (size_t i = 0; i < self->work.count; i++)
        self->work.want[i] *= runs;
    suite_expect(self->queue, self->total, self->work.want);
    weft_queue_release(self->queue);
    weft_buffer_release(self->total.buffer);
    job_destroy(&self->work);
}

/* Another process, which scans too. */
static pid_t start_rival(void) {
    char *arguments[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (; suite.command[count]; count++)
        arguments[count] = (char *)suite.command[count];
    arguments[count] = RIVAL_CASE;
    posix_spawn_file_actions_t quiet;
    CHECK(posix_spawn_file_actions_init(&quiet) == 0);
    CHECK(posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0);
    pid_t rival = 0;
    CHECK(posix_spawn(&rival, "/proc/self/exe", &quiet, NULL, arguments, environ) == 0);
    posix_spawn_file_actions_destroy(&quiet);
    return rival;
}

static bool has_passed(pid_t rival) {
    int status = 0;
    pid_t ended = waitpid(rival, &status, WNOHANG);
    CHECK_THAT(ended == 0 || (ended == rival && status == 0), "%s failed in another process", RIVAL_CASE);
    return ended != 0;
}

static void scans_end_beside_other_queues_and_processes(void) {
    if (!suite.info->is_gpu)
        check_skip("only a GPU is shared in this way");
    scanner scanners[] = {scanner_create(1, 300007), scanner_create(1, 20000003), scanner_create(50, 100003),
                          scanner_create(300, 30011)};
    weft_buffer *matrices;
    const float half = 0.5F;
    CHECK_OK(weft_buffer_create(suite.device, sizeof half * 2 * SIDE * SIDE, &matrices));
    weft_view both = weft_matrix(matrices, WEFT_F32, (size_t)2 * SIDE, SIDE);
    weft_view a = weft_slice(both, 0, 0, SIDE), c = weft_slice(both, 0, SIDE, SIDE);
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&half, WEFT_F32), a));

    pid_t rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++)
        rivals[i] = start_rival();
    uint32_t runs = 0;
    for (size_t passed = 0; passed < RIVALS; runs++) {
        CHECK_OK(weft_matmul(suite.queue, a, a, c));
        for (size_t i = 0; i < COUNT_OF(scanners); i++)
            scanner_run(&scanners[i]);
        passed += has_passed(rivals[passed]);
    }
    for (size_t i = 0; i < COUNT_OF(scanners); i++)
        scanner_end(&scanners[i], runs);
    weft_buffer_release(matrices);
}

const check_case busy_cases[] = {
    CASE(scans_end_beside_other_queues_and_processes),
    {0},
};
