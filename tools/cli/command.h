/* The subcommands of `weft`. Each parses its own arguments and returns the exit code. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>

/* argv[0] is the command's name, as in "weft bench". `json` says that --json came before it. */
typedef int command_main(int argc, char **argv, bool json);

command_main command_devices, command_bench, command_check, command_compile;

#endif
