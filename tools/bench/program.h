/* How the tools end: 0 for success, 1 for a failure, 2 for a mistake on the command line. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

enum { EXIT_USAGE = 2 };

/* Prints the message, unless it is NULL, and points to `command --help`. Returns EXIT_USAGE. */
int program_usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns `code`, or says why and returns EXIT_FAILURE if any output was lost. */
int program_finish(int code);

#endif
