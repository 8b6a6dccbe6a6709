/* The `weft` command. */
#include "tools/bench/json.h"
#include "tools/bench/program.h"
#include "tools/cli/command.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <weft/base.h>

static const struct command {
    const char *name, *summary;
    command_main *run;
} COMMANDS[] = {
    {"devices", "list the devices, and why a backend has none", command_devices},
    {"bench", "time the built-ins on a device and verify their results", command_bench},
    {"check", "run the conformance suite on a device or a plugin", command_check},
    {"compile", "compile a kernel file to PTX, or just check it, with no GPU", command_compile},
    {NULL, NULL, NULL},
};

static int print_help(void) {
    puts("Usage: weft [--json] COMMAND [OPTION]...\n\nCommands:");
    for (const struct command *command = COMMANDS; command->name; command++)
        printf("  %-13s  %s\n", command->name, command->summary);
    puts("\n"
         "Options:\n"
         "  -j, --json     print JSON\n"
         "  -V, --version  print the library's version\n"
         "  -h, --help     print this help; after a command, that command's\n"
         "\n"
         "Environment:\n"
         "  WEFT_DEVICE        the device to use when none is named\n"
         "  WEFT_BACKEND_PATH  more folders of plugins, separated by colons\n"
         "\n"
         "Exit status: 0 for success, 1 for a failure or a wrong result, 2 for a usage error.");
    return EXIT_SUCCESS;
}

static int print_version(bool json) {
    if (json) {
        json_writer writer = {.out = stdout};
        json_begin_object(&writer, NULL);
        json_string(&writer, "version", weft_version());
        json_end_object(&writer);
    } else {
        printf("weft %s\n", weft_version());
    }
    return EXIT_SUCCESS;
}

static int run_command(int argc, char **argv, bool json) {
    for (const struct command *command = COMMANDS; command->name; command++) {
        if (strcmp(argv[0], command->name) == 0) {
            static char full_name[32];
            snprintf(full_name, sizeof full_name, "weft %s", command->name);
            argv[0] = full_name;
            optind = 0; /* restarts getopt */
            return command->run(argc, argv, json);
        }
    }
    return program_usage_error("weft", "unknown command '%s'", argv[0]);
}

static int run(int argc, char **argv) {
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},
        {"version", no_argument, NULL, 'V'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    bool json = false, version = false;
    for (int option; (option = getopt_long(argc, argv, "+jVh", known, NULL)) != -1;) {
        switch (option) {
        case 'j': json = true; break;
        case 'V': version = true; break;
        case 'h': return print_help();
        default: return program_usage_error("weft", NULL);
        }
    }
    if (version)
        return print_version(json);
    if (optind >= argc)
        return program_usage_error("weft", "no command given");
    return run_command(argc - optind, argv + optind, json);
}

int main(int argc, char **argv) {
    return program_finish(run(argc, argv));
}
