/* The command line: chooses the device and the cases, and says how to repeat a failure. */
#include "quirk.h"
#include "tiled.h"
#include "user.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2
#define MAX_CASES 512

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

static const char *const size_names[] = {"tiny", "normal", "large"};

static const struct {
    const char *name;
    const check_case *cases;
    suite_size smallest;
    uint32_t feature; /* without which its cases are skipped */
} subjects[] = {
    {"device", device_cases, SUITE_TINY, 0},
    {"copy", copy_cases, SUITE_TINY, 0},
    {"convert", convert_cases, SUITE_TINY, 0},
    {"add", add_cases, SUITE_TINY, 0},
    {"scan", scan_cases, SUITE_TINY, 0},
    {"reduce", reduce_cases, SUITE_TINY, 0},
    {"matmul", matmul_cases, SUITE_TINY, 0},
    {"gemm", gemm_cases, SUITE_TINY, 0},
    {"accuracy", accuracy_cases, SUITE_TINY, 0},
    {"queue", queue_cases, SUITE_TINY, 0},
    {"busy", busy_cases, SUITE_NORMAL, 0},
    {"buffer", buffer_cases, SUITE_TINY, 0},
    {"thread", thread_cases, SUITE_TINY, 0},
    {"refusal", refusal_cases, SUITE_TINY, 0},
    {"tensor", tensor_cases, SUITE_TINY, 0},
    {"half", half_cases, SUITE_TINY, 0},
    {"split", split_cases, SUITE_TINY, 0},
    {"rounding", rounding_cases, SUITE_TINY, 0},
    {"host", host_cases, SUITE_NORMAL, 0},
    {"host", host_float_cases, SUITE_NORMAL, 0},
    {"large", large_cases, SUITE_LARGE, 0},
    {"workspace", workspace_cases, SUITE_LARGE, 0},
    {"cl-numeric", cl_numeric_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-local", cl_local_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-language", cl_language_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-launch", launch_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-sharing", sharing_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-misuse", misuse_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cl-source", source_cases, SUITE_TINY, WEFT_FEATURE_OPENCL_C},
    {"cu-language", cu_language_cases, SUITE_TINY, WEFT_FEATURE_CUDA_C},
    {"cu-launch", launch_cases, SUITE_TINY, WEFT_FEATURE_CUDA_C},
    {"cu-sharing", sharing_cases, SUITE_TINY, WEFT_FEATURE_CUDA_C},
    {"cu-misuse", misuse_cases, SUITE_TINY, WEFT_FEATURE_CUDA_C},
    {"cu-source", source_cases, SUITE_TINY, WEFT_FEATURE_CUDA_C},
    {"ptx", ptx_cases, SUITE_TINY, WEFT_FEATURE_PTX},
    {"expression-for", for_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"expression-vast", vast_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"expression-body", body_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"expression-aggregate", aggregate_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"expression-sharing", expression_sharing_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"expression-mistake", mistake_cases, SUITE_TINY, WEFT_FEATURE_EXPRESSIONS},
    {"lack", lack_cases, SUITE_TINY, 0},
};

static struct {
    const char *selector, *only, *except, *peer;
    uint64_t seed;
    uint32_t needs;
    bool required;
} options = {.only = "", .seed = 1};

static check_case chosen[MAX_CASES];
static uint32_t chosen_features[MAX_CASES];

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

static bool parse_size(const char *text) {
    for (size_t i = 0; i < COUNT_OF(size_names); i++) {
        suite.size = (suite_size)i;
        if (strcmp(text, size_names[i]) == 0)
            return true;
    }
    return false;
}

static bool parse_seed(const char *text) {
    char *end;
    errno = 0;
    options.seed = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno;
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
    suite.size = SUITE_NORMAL;
    bool valid = true;
    for (int option; valid && (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'n': valid = parse_seed(optarg); break;
        case 's': valid = parse_size(optarg); break;
        case 'o': options.only = optarg; break;
        case 'e': options.except = optarg; break;
        case 'p': options.peer = optarg; break;
        case 'r': options.required = true; break;
        case 'f': valid = parse_needs(optarg); break;
        case 'l': suite.lacks_16_bit = true; break;
        default: valid = false;
        }
    }
    options.selector = argv[optind];
    return valid && optind == argc - 1;
}

static bool contains(const char *name, const char *part) {
    char pattern[200];
    snprintf(pattern, sizeof pattern, "*%s*", part);
    return fnmatch(pattern, name, 0) == 0;
}

static bool is_wanted(const char *name) {
    return contains(name, options.only) && !(options.except && contains(name, options.except));
}

static size_t choose_cases(void) {
    static char names[MAX_CASES][100];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        for (const check_case *each = subjects[i].cases; each->name; each++) {
            CHECK(count < MAX_CASES);
            snprintf(names[count], sizeof names[count], "%s/%s", subjects[i].name, each->name);
            chosen[count] = (check_case){names[count], each->run};
            chosen_features[count] = subjects[i].feature;
            count += suite.size >= subjects[i].smallest && is_wanted(names[count]);
        }
    }
    return count;
}

static void add_peer(const char *selector) {
    suite_target *peer = &suite.peers[suite.peer_count];
    if (weft_device_open(selector, 0, &peer->device) != WEFT_OK)
        return;
    if (peer->device == suite.device) {
        weft_device_release(peer->device);
        return;
    }
    CHECK_OK(weft_queue_create(peer->device, &peer->queue));
    printf("peer: %s\n", weft_device_describe(peer->device)->selector);
    suite.peer_count++;
}

static void open_peers(void) {
    if (options.peer) {
        add_peer(options.peer);
        CHECK_THAT(suite.peer_count, "--peer %s names no other device. %s", options.peer, weft_last_error());
        return;
    }
    char sibling[64];
    bool is_first = strcmp(suite.info->selector + strlen(suite.info->backend), ":0") == 0;
    snprintf(sibling, sizeof sibling, "%s:%d", suite.info->backend, is_first ? 1 : 0);
    add_peer(sibling);
    add_peer("cpu");
}

static void run_case(const check_case *which) {
    uint32_t feature = chosen_features[which - chosen];
    user_need(feature);
    quirk_begin(which->name);
    suite.language = (weft_language)feature;
    random_seed(options.seed, which->name);
    expect_take_failures();
    which->run();
    size_t failures = expect_take_failures();
    CHECK_THAT(failures == 0, "%zu of the case's checks failed", failures);
    quirk_end();
}

static void after_case(const check_case *which, check_outcome outcome) {
    scene_clear();
    tiled_clear();
    user_clear();
    folder_clear();
    if (outcome == CHECK_FAILED)
        printf("  repeat with: weft-suite %s --seed %" PRIu64 " --size %s --only %s%s%s%s\n",
               suite.info->selector, options.seed, size_names[suite.size], which->name,
               options.peer ? " --peer " : "", options.peer ? options.peer : "",
               suite.lacks_16_bit ? " --lacks-16-bit" : "");
}

int main(int argc, char **argv) {
    if (!parse(argc, argv)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    size_t count = choose_cases();
    if (count == 0) {
        fprintf(stderr, "no case of size %s matches '%s'\n", size_names[suite.size], options.only);
        return EXIT_USAGE;
    }

    weft_status status = weft_device_open(options.selector, 0, &suite.device);
    if (status != WEFT_OK) {
        /* A device that is there but does not open is a fault, not an absence. */
        bool skipped = status == WEFT_NOT_FOUND && !options.required;
        printf("%s: %s\n", skipped ? "skipped" : "failed", weft_last_error());
        return skipped ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    suite.info = weft_device_describe(suite.device);
    printf("device: %s (%s), seed %" PRIu64 ", size %s\n", suite.info->selector, suite.info->name,
           options.seed, size_names[suite.size]);
    uint32_t missing = options.needs & ~suite.info->features;
    if (missing) {
        printf("failed: %s lacks %s. %s\n", suite.info->selector, user_feature_name(missing & -missing),
               suite.info->advice ? suite.info->advice : "");
        weft_device_release(suite.device);
        return EXIT_FAILURE;
    }
    CHECK_OK(weft_queue_create(suite.device, &suite.queue));
    open_peers();

    int result = check_run(chosen, count, run_case, after_case);

    for (size_t i = 0; i < suite.peer_count; i++) {
        weft_queue_release(suite.peers[i].queue);
        weft_device_release(suite.peers[i].device);
    }
    weft_queue_release(suite.queue);
    weft_device_release(suite.device);
    return result;
}
