/* weft check */
#include "tools/bench/program.h"
#include "tools/check/run.h"
#include "tools/cli/command.h"

#include <getopt.h>
#include <stdlib.h>

static const char HELP[] =
    "Usage: weft check [--device D] [--plugin FILE] [--seed N] [--json] [OPTION]...\n"
    "\n"
    "Runs the conformance suite on a device, in a process of its own, so that a crash or a hang fails\n"
    "one case. A case that needs what the device does not offer is unsupported. Exits with 1 if a case\n"
    "failed or none passed.\n"
    "\n"
    "  -d, --device D        cuda, opencl:1, gpu, cpu, ... (default: $WEFT_DEVICE, else the best)\n"
    "  -p, --plugin FILE     check this plugin's best device, or the one that --device names; it\n"
    "                        replaces any other plugin of its name\n"
    "  -s, --seed N          for the shapes, strides and values (default: 1)\n"
    "      --size S          tiny, for a simulator; normal; or large, with cases of many GiB\n"
    "      --only PATTERN    the cases whose SUBJECT/NAME contains this shell pattern\n"
    "      --except PATTERN  but not those that contain this one\n"
    "      --timeout N       a case has hung when no call returns for N seconds (default: 60, or 600\n"
    "                        at --size large; a tenth of that after the first hang)\n"
    "  -j, --json            print JSON, and the progress to stderr\n"
    "  -h, --help            print this help\n";

/* Gives what the option takes, if the text is not that. */
static const char *parse_value(int option, const char *text, run_options *options) {
    switch (option) {
    case 'd': options->device = text; return text[0] ? NULL : "--device takes a selector";
    case 'p': options->plugin = text; return text[0] ? NULL : "--plugin takes a file";
    case 's':
        return catalog_parse_number(text, &suite.seed) ? NULL : "--seed takes a whole number below 2^64";
    case 'z': return catalog_parse_size(text) ? NULL : "--size takes tiny, normal or large";
    case 'o': options->only = text; return NULL;
    case 'e': options->except = text; return NULL;
    default:
        return catalog_parse_number(text, &options->timeout) && options->timeout
                   ? NULL
                   : "--timeout takes whole seconds, from 1";
    }
}

int command_check(int argc, char **argv, bool json) {
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},  {"plugin", required_argument, NULL, 'p'},
        {"seed", required_argument, NULL, 's'},    {"size", required_argument, NULL, 'z'},
        {"only", required_argument, NULL, 'o'},    {"except", required_argument, NULL, 'e'},
        {"timeout", required_argument, NULL, 't'}, {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0},
    };
    run_options options = {.json = json};
    for (int option; (option = getopt_long(argc, argv, "d:p:s:jh", known, NULL)) != -1;) {
        const char *complaint = NULL;
        switch (option) {
        case 'j': options.json = true; break;
        case 'h': fputs(HELP, stdout); return EXIT_SUCCESS;
        case '?': return program_usage_error(argv[0], NULL);
        default: complaint = parse_value(option, optarg, &options);
        }
        if (complaint)
            return program_usage_error(argv[0], "%s, not '%s'", complaint, optarg);
    }
    if (optind < argc)
        return program_usage_error(argv[0], "unexpected argument '%s'", argv[optind]);

    size_t count = 0;
    const check_case *cases = catalog_choose(options.only, options.except, &count);
    if (count == 0)
        return program_usage_error(argv[0], "no case of size %s matches --only '%s'%s", catalog_size_name(),
                                   options.only ? options.only : "",
                                   options.except ? " and not --except" : "");
    return run_cases(&options, cases, count);
}
