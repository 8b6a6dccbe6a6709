/* The suite under cmocka, in one process. Unlike `weft check`, it requires every built-in of the device. */
#include "catalog.h"
#include "user.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static const char usage[] =
    "usage: weft-suite SELECTOR [--seed N] [--size tiny|normal|large] [--only PATTERN] [--except PATTERN]\n"
    "                  [--peer SELECTOR] [--required] [--needs FEATURE,...] [--lacks-16-bit]\n"
    "  --size      tiny suits a simulator; large adds cases of many GiB\n"
    "  --only      the cases whose SUBJECT/NAME contains this shell pattern\n"
    "  --except    but not those that contain this one\n"
    "  --peer      the other device, instead of cpu and the backend's next one\n"
    "  --required  fail, instead of exiting with 77, if there is no such device\n"
    "  --needs     fail, instead of skipping cases, without f64, opencl-c, cuda-c, ptx or expressions\n"
    "  --lacks-16-bit  the device must refuse f16 and bf16 products\n";

static struct {
    const char *selector, *only, *except, *peer;
    uint32_t needs;
    bool required, lacks_16_bit;
} options = {.only = ""};

static bool parse_needs(char *list) {
    for (const char *name; (name = strsep(&list, ","));) {
        uint32_t feature = 1;
        while (user_feature_name(feature) && strcmp(name, user_feature_name(feature)) != 0)
            feature <<= 1;
        if (!user_feature_name(feature))
            return false;
        options.needs |= feature;
    }
    return true;
}

static bool parse(int argc, char **argv) {
    static const struct option known[] = {{"seed", required_argument, NULL, 'n'},
                                          {"size", required_argument, NULL, 's'},
                                          {"only", required_argument, NULL, 'o'},
                                          {"peer", required_argument, NULL, 'p'},
                                          {"required", no_argument, NULL, 'r'},
                                          {"needs", required_argument, NULL, 'f'},
                                          {"lacks-16-bit", no_argument, NULL, 'l'},
                                          {"except", required_argument, NULL, 'e'},
                                          {0}};
    bool valid = true;
    for (int option; valid && (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'n': valid = catalog_parse_number(optarg, &suite.seed); break;
        case 's': valid = catalog_parse_size(optarg); break;
        case 'o': options.only = optarg; break;
        case 'e': options.except = optarg; break;
        case 'p': options.peer = optarg; break;
        case 'r': options.required = true; break;
        case 'f': valid = parse_needs(optarg); break;
        case 'l': options.lacks_16_bit = true; break;
        default: valid = false;
        }
    }
    options.selector = argv[optind];
    return valid && optind == argc - 1;
}

static void open_peers(void) {
    if (options.peer)
        CHECK_THAT(suite_add_peer(options.peer), "--peer %s names no other device. %s", options.peer,
                   weft_last_error());
    else
        suite_add_usual_peers();
    for (size_t i = 0; i < suite.peer_count; i++)
        printf("peer: %s\n", weft_device_describe(suite.peers[i].device)->selector);
}

static void after_case(const check_case *which, check_outcome outcome) {
    catalog_clear();
    if (outcome == CHECK_FAILED)
        printf("  repeat with: weft-suite %s --seed %" PRIu64 " --size %s --only %s%s%s%s\n",
               suite.info->selector, suite.seed, catalog_size_name(), which->name,
               options.peer ? " --peer " : "", options.peer ? options.peer : "",
               options.lacks_16_bit ? " --lacks-16-bit" : "");
}

static int run(const check_case *cases, size_t count) {
    printf("device: %s (%s), seed %" PRIu64 ", size %s\n", suite.info->selector, suite.info->name, suite.seed,
           catalog_size_name());
    uint32_t missing = options.needs & ~suite.info->features;
    if (missing) {
        printf("failed: %s lacks %s. %s\n", suite.info->selector, user_feature_name(missing & -missing),
               suite.info->advice ? suite.info->advice : "");
        return EXIT_FAILURE;
    }
    if (options.lacks_16_bit)
        suite.takes[SUITE_MATMUL] &= ~SUITE_16_BIT;
    static const char *command[] = {"weft-suite", NULL, "--required", "--only", NULL};
    command[1] = suite.info->selector;
    suite.command = command;
    open_peers();
    return check_run(cases, count, catalog_run, after_case);
}

int main(int argc, char **argv) {
    if (!parse(argc, argv)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    size_t count;
    const check_case *cases = catalog_choose(options.only, options.except, &count);
    if (count == 0) {
        fprintf(stderr, "no case of size %s matches '%s'\n", catalog_size_name(), options.only);
        return EXIT_USAGE;
    }

    weft_status status = suite_open(options.selector);
    if (status != WEFT_OK) {
        /* A device that is there but does not open is a fault, not an absence. */
        bool skipped = status == WEFT_NOT_FOUND && !options.required;
        printf("%s: %s\n", skipped ? "skipped" : "failed", weft_last_error());
        return skipped ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    int result = run(cases, count);
    suite_close();
    return result;
}
