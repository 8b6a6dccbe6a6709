/* weft compile */
#include "tools/bench/json.h"
#include "tools/bench/program.h"
#include "tools/cli/command.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <weft/program.h>

static const char HELP[] =
    "Usage: weft compile FILE --target T [-o OUTPUT] [OPTION]...\n"
    "\n"
    "Compiles OpenCL C (.cl) or CUDA C (.cu) to PTX, with no GPU. weft_program_load runs the output on a\n"
    "machine that has only the driver. Without -o it only checks the file.\n"
    "\n"
    "  -t, --target T       the oldest GPU to run on, such as sm_80\n"
    "  -o, --output OUTPUT  the file to write; to be loaded, its name must end in .ptx\n"
    "  -k, --kernel NAME    include this instance of a template, such as 'scan<int>'; may be repeated\n"
    "  -D NAME[=VALUE]      define a macro\n"
    "  -U NAME              undefine one\n"
    "  -I FOLDER            look there for included files\n"
    "  -X, --option FLAG    pass a flag to the compiler, such as -cl-mad-enable or --use_fast_math\n"
    "  -j, --json           print the outcome as JSON\n"
    "  -h, --help           print this help\n";

/* Each list has room for all the arguments, and ends with NULL. */
typedef struct request {
    const char *path, *target, *output;
    const char **options, **instances;
    bool json, help;
} request;

static int parse(int argc, char **argv, request *out) {
    static const struct option known[] = {
        {"target", required_argument, NULL, 't'},
        {"output", required_argument, NULL, 'o'},
        {"kernel", required_argument, NULL, 'k'},
        {"option", required_argument, NULL, 'X'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    const char **option_end = out->options, **instance_end = out->instances;
    for (int option; (option = getopt_long(argc, argv, "t:o:k:D:U:I:X:jh", known, NULL)) != -1;) {
        switch (option) {
        case 't': out->target = optarg; break;
        case 'o': out->output = optarg; break;
        case 'k': *instance_end++ = optarg; break;
        case 'D':
        case 'U':
        case 'I': *option_end++ = option == 'D' ? "-D" : option == 'U' ? "-U" : "-I"; /* fall through */
        case 'X': *option_end++ = optarg; break;
        case 'j': out->json = true; break;
        case 'h': out->help = true; return EXIT_SUCCESS;
        default: return program_usage_error(argv[0], NULL);
        }
    }
    if (optind >= argc)
        return program_usage_error(argv[0], "no file given");
    if (optind + 1 < argc)
        return program_usage_error(argv[0], "unexpected argument '%s'; compile one file at a time",
                                   argv[optind + 1]);
    if (!out->target)
        return program_usage_error(argv[0], "no target given; add one such as --target sm_80");
    out->path = argv[optind];
    return EXIT_SUCCESS;
}

static int compile(const request *wanted) {
    weft_status status =
        weft_compile(wanted->path, wanted->options, wanted->instances, wanted->target, wanted->output);
    if (wanted->json) {
        json_writer json = {.out = stdout};
        json_begin_object(&json, NULL);
        json_string(&json, "status", weft_status_name(status));
        json_string(&json, "message", status == WEFT_OK ? NULL : weft_last_error());
        json_end_object(&json);
    } else if (status != WEFT_OK) {
        warnx("%s", weft_last_error());
    }
    return status == WEFT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_compile(int argc, char **argv, bool json) {
    const char **lists = calloc((size_t)argc * 3, sizeof *lists);
    if (!lists)
        err(EXIT_FAILURE, "cannot hold the arguments");
    request wanted = {.instances = lists, .options = lists + argc, .json = json};
    int code = parse(argc, argv, &wanted);
    if (wanted.help)
        fputs(HELP, stdout);
    else if (code == EXIT_SUCCESS)
        code = compile(&wanted);
    free(lists);
    return code;
}
