/* Starting a GPU's driver takes far longer than a cached build. So the processes all start at once, and build
 * one at a time after the last has opened its device. */
#include "tools/peers/build_time.h"

#include "tools/peers/child.h"

#include <errno.h>

typedef struct process {
    bench_trial *trial;
    child_process child;
} process;

static bench_status hear(const process *self, double *seconds) {
    build_report report;
    if (child_hear(&self->child, &report, sizeof report) != BENCH_OK)
        return BENCH_ERROR;
    *seconds = report.seconds;
    return report.status == BENCH_OK ? BENCH_OK : bench_fail(report.status, "%s", report.message);
}

static void reap(const process *self) {
    bench_status ending = child_reap(&self->child);
    if (self->trial->status == BENCH_OK)
        bench_trial_step(self->trial, ending);
}

void build_time(bench_trial *trials, const build_job *jobs, size_t sides, size_t rounds) {
    char *arguments[] = {program_invocation_name, BUILD_CHILD_OPTION, NULL};
    process processes[ROW_SIDES * BENCH_MAX_ROUNDS], *end = processes + sides * rounds;
    for (size_t i = 0; i < sides * rounds; i++) {
        process *next = &processes[i];
        *next = (process){.trial = &trials[i % sides]};
        next->trial->rounds = 0;
        if (next->trial->status == BENCH_OK &&
            bench_trial_step(next->trial, child_start(&next->child, "/proc/self/exe", arguments)))
            bench_trial_step(next->trial, child_tell(&next->child, &jobs[i % sides], sizeof *jobs));
    }

    double unused = 0;
    for (process *each = processes; each < end; each++)
        if (each->trial->status == BENCH_OK)
            bench_trial_step(each->trial, hear(each, &unused));
    for (process *each = processes; each < end; each++) {
        bench_trial *trial = each->trial;
        if (trial->status == BENCH_OK && bench_trial_step(trial, child_tell(&each->child, "", 1)))
            bench_trial_step(trial, hear(each, &trial->samples[trial->rounds++]));
    }

    for (process *each = processes; each < end; each++)
        child_hang_up(&each->child);
    for (process *each = processes; each < end; each++)
        reap(each);
    for (size_t side = 0; side < sides; side++)
        bench_trial_summarize(&trials[side]);
}
