/* One runner's attempt at one row: begin, time, end. After a step fails, the later ones only clean up. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "tools/bench/runner.h"

enum { BENCH_MAX_ROUNDS = 11 };

/* How long a row is timed for: in full, briefly for a long table, shorter still for a GPU's steady calls of
 * under a millisecond or of microseconds, or just enough for a check. */
typedef enum bench_pace { BENCH_FULL, BENCH_BRIEF, BENCH_SHORT, BENCH_SHORTEST, BENCH_QUICK } bench_pace;

typedef struct bench_trial {
    const bench_runner *runner;
    bench_work work;
    bench_status status;
    char message[BENCH_MESSAGE_BYTES]; /* unless the status is BENCH_OK */
    size_t calls;                      /* in each sample */
    size_t burst; /* if not 0, wait after this many calls, and time only the calls, not the waits */
    size_t rounds;
    double samples[BENCH_MAX_ROUNDS]; /* seconds for one call */
    double seconds, spread;           /* their median, and their interquartile range over it; or NaN */
} bench_trial;

/* Loads the operands and does the work once, so that kernels are built and pages touched. `generated` is
 * what bench_data_generate returned. */
void bench_trial_begin(bench_trial *trial, const bench_runner *runner, const bench_work *work,
                       const bench_data *data, bench_status generated);

/* Keeps a step's failure, with its message. Returns whether the step succeeded. */
bool bench_trial_step(bench_trial *trial, bench_status status);

/* Does the work `calls` times and waits for it. Returns the seconds that took. */
double bench_trial_run(bench_trial *trial, size_t calls);

/* Takes a sample of each trial in turn, round after round, so that all see the same temperature and
 * the same load from other programs. */
void bench_trials_time(bench_trial *trials, size_t count, const weft_device_info *device, bench_pace pace);

/* Finds seconds and spread from the samples. bench_trials_time does so itself. */
void bench_trial_summarize(bench_trial *trial);

/* Poisons the output, does the work once more and reads the result into data. Returns whether it did. */
bool bench_trial_fetch(bench_trial *trial, bench_data *data);

/* Fetches the result, verifies it and frees the operands. */
void bench_trial_end(bench_trial *trial, bench_data *data);

/* After the end of a trial that sums floats: does the work twice more on terms whose sums round, and gives
 * BENCH_WRONG unless both results have the same bits. Overwrites data's inputs. */
void bench_trial_repeat(bench_trial *trial, bench_data *data);

/* NaN if the trial was not timed. */
double bench_trial_speed(const bench_trial *trial);

/* A wrong result or an error; being unsupported is no failure. */
bool bench_trial_failed(const bench_trial *trial);

#endif
