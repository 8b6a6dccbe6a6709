#include "tools/bench/program.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int program_usage_error(const char *command, const char *format, ...) {
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vwarnx(format, arguments);
        va_end(arguments);
    }
    fprintf(stderr, "Try '%s --help'.\n", command);
    return EXIT_USAGE;
}

int program_finish(int code) {
    if (fflush(stdout) != 0)
        warn("cannot write to standard output");
    else if (ferror(stdout))
        warnx("cannot write to standard output");
    else
        return code;
    return EXIT_FAILURE;
}
