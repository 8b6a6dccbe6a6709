/* Choosing a device, and starting no more drivers than that takes. */
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

#define CHECK_CHOICE(selector, needs, want) CHECK_TEXT(scenario_choice(selector, needs), want)

static minimal_control *native, *portable, *host;

/* A uuid of 0 is an unknown one. */
static weft_offer *offer_gpu(minimal_control *plugin, uint32_t index, uint8_t uuid) {
    weft_offer *offer = &plugin->offers[index];
    *offer = plugin->offers[0];
    offer->ordinal = index;
    offer->flags |= WEFT_OFFER_GPU;
    offer->uuid[15] = uuid;
    plugin->offer_count = index + 1;
    return offer;
}

/* Two GPUs under `native`. `portable` has the same two the other way round, a third, and a CPU. The
 * files' order is not the ranks'. */
static void build_machine(void) {
    host = scenario_plugin("host", WEFT_RANK_HOST);
    native = scenario_plugin("native", WEFT_RANK_NATIVE_GPU);
    portable = scenario_plugin("portable", WEFT_RANK_PORTABLE_GPU);
    offer_gpu(native, 0, 1);
    offer_gpu(native, 1, 2)->features = WEFT_FEATURE_F64;
    offer_gpu(portable, 0, 2)->features = WEFT_FEATURE_OPENCL_C;
    offer_gpu(portable, 1, 1);
    offer_gpu(portable, 2, 3);
    weft_offer *cpu = offer_gpu(portable, 3, 0);
    cpu->flags &= ~WEFT_OFFER_GPU;
    cpu->rank = WEFT_RANK_CPU_DRIVER;
    cpu->features |= WEFT_FEATURE_F64;
    host->offers[0].features = WEFT_FEATURE_EXPRESSIONS;
}

static void check_refused(const char *selector, uint32_t needs, weft_status status, const char *word) {
    weft_device *device = (weft_device *)&device;
    check_context("opening \"%s\"", selector ? selector : "(null)");
    CHECK_FAILS(weft_device_open(selector, needs, &device), status, word);
    CHECK(!device);
}

static void devices_are_listed_best_first(void) {
    static const char *const order[] = {"native:0",   "native:1",   "portable:0", "portable:1",
                                        "portable:2", "portable:3", "host:0"};
    build_machine();
    CHECK_CHOICE("host", 0, "host:0");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        CHECK(weft_device_at(i) != NULL);
        CHECK_TEXT(weft_device_at(i)->selector, order[i]);
        CHECK_CHOICE(order[i], 0, order[i]);
    }
    CHECK(!weft_device_at(COUNT_OF(order)) && !weft_device_at(SIZE_MAX));
}

static void case_and_surrounding_spaces_are_ignored(void) {
    build_machine();
    CHECK_CHOICE("PORTABLE", 0, "portable:0");
    CHECK_CHOICE(" \tPortable:2\r\n", 0, "portable:2");
    CHECK_CHOICE(" GPU:1 ", 0, "native:1");
    CHECK_CHOICE("  ", 0, "native:0");
}

static void the_environment_fills_in_for_no_selector(void) {
    build_machine();
    CHECK_CHOICE(NULL, 0, "native:0");
    setenv("WEFT_DEVICE", " Portable:1 ", 1);
    CHECK_CHOICE(NULL, 0, "portable:1");
    CHECK_CHOICE("", 0, "portable:1");
    CHECK_CHOICE("host", 0, "host:0");
    check_refused(NULL, WEFT_FEATURE_F64, WEFT_NOT_FOUND, "WEFT_DEVICE");
    setenv("WEFT_DEVICE", "", 1);
    CHECK_CHOICE(NULL, 0, "native:0");
    setenv("WEFT_DEVICE", "missing", 1);
    check_refused(NULL, 0, WEFT_NOT_FOUND, "missing");
    setenv("WEFT_DEVICE", "native:x", 1);
    check_refused(NULL, 0, WEFT_INVALID_ARGUMENT, "WEFT_DEVICE");
}

static void malformed_selectors_are_refused(void) {
    static const char *const selectors[] = {":",
                                            ":0",
                                            "native:",
                                            "native:x",
                                            "native:-1",
                                            "native:+1",
                                            "native:0x1",
                                            "native:1x",
                                            "native:0:0",
                                            "native: 0",
                                            "native host",
                                            "gpu:",
                                            "native,host",
                                            "../native",
                                            "%s%n",
                                            "native:4294967296",
                                            "gpu:18446744073709551616"};
    build_machine();
    for (size_t i = 0; i < COUNT_OF(selectors); i++)
        check_refused(selectors[i], 0, WEFT_INVALID_ARGUMENT, selectors[i]);
    static char endless[100000];
    memset(endless, 'n', sizeof endless - 1);
    check_refused(endless, 0, WEFT_INVALID_ARGUMENT, "nnnn");
}

static void no_match_never_gives_another_device(void) {
    build_machine();
    check_refused("nativ", 0, WEFT_NOT_FOUND, "portable");
    check_refused("natives", 0, WEFT_NOT_FOUND, "natives");
    check_refused("native:2", 0, WEFT_NOT_FOUND, "native:1");
    check_refused("host", WEFT_FEATURE_F64, WEFT_NOT_FOUND, "F64");
    check_refused("gpu", WEFT_FEATURE_EXPRESSIONS, WEFT_NOT_FOUND, "EXPRESSIONS");
    check_refused(NULL, WEFT_FEATURE_PTX, WEFT_NOT_FOUND, "PTX");
    check_refused(NULL, 1U << 31, WEFT_NOT_FOUND, "80000000");
}

static void needs_pick_the_best_device_that_has_them_all(void) {
    build_machine();
    CHECK_CHOICE(NULL, WEFT_FEATURE_F64, "native:1");
    CHECK_CHOICE(NULL, WEFT_FEATURE_OPENCL_C, "portable:0");
    CHECK_CHOICE(NULL, WEFT_FEATURE_OPENCL_C | WEFT_FEATURE_F64, "portable:3");
    CHECK_CHOICE(NULL, WEFT_FEATURE_EXPRESSIONS, "host:0");
    CHECK_CHOICE("portable", WEFT_FEATURE_F64, "portable:3");
}

static void gpu_counts_each_physical_gpu_once(void) {
    build_machine();
    CHECK_CHOICE("gpu", 0, "native:0");
    CHECK_CHOICE("gpu:0", 0, "native:0");
    CHECK_CHOICE("gpu:1", 0, "native:1");
    CHECK_CHOICE("gpu:2", 0, "portable:2");
    check_refused("gpu:3", 0, WEFT_NOT_FOUND, "gpu:3");
    /* A need changes the way to a GPU, and never which GPU it is. */
    CHECK_CHOICE("gpu:0", WEFT_FEATURE_OPENCL_C, "portable:1");
    CHECK_CHOICE("gpu:1", WEFT_FEATURE_OPENCL_C, "portable:0");
    check_refused("gpu:0", WEFT_FEATURE_F64, WEFT_NOT_FOUND, "F64");
}

static void four_gpus_of_one_name_are_four(void) {
    minimal_control *plugin = scenario_plugin("twins", WEFT_RANK_NATIVE_GPU);
    for (uint32_t i = 0; i < 4; i++)
        offer_gpu(plugin, i, i < 2 ? 0 : (uint8_t)i);
    CHECK_CHOICE("gpu:0", 0, "twins:0");
    CHECK_CHOICE("gpu:1", 0, "twins:1");
    CHECK_CHOICE("gpu:2", 0, "twins:2");
    CHECK_CHOICE("gpu:3", 0, "twins:3");
    check_refused("gpu:4", 0, WEFT_NOT_FOUND, "gpu:4");
}

static void an_index_is_the_ordinal_that_the_driver_gave(void) {
    scenario_plugin("sparse", 0)->offers[0].ordinal = 5;
    CHECK_CHOICE("sparse", 0, "sparse:5");
    CHECK_CHOICE("sparse:5", 0, "sparse:5");
    check_refused("sparse:0", 0, WEFT_NOT_FOUND, "sparse:5");
    check_refused("gpu", 0, WEFT_NOT_FOUND, "gpu");
}

static void naming_a_backend_starts_only_its_driver(void) {
    build_machine();
    check_refused("missing", 0, WEFT_NOT_FOUND, "missing");
    CHECK(native->starts + portable->starts + host->starts == 0);
    CHECK_CHOICE("host", 0, "host:0");
    CHECK_CHOICE("host", 0, "host:0");
    CHECK(native->starts == 0 && portable->starts == 0 && host->starts == 1);
}

static void a_search_stops_when_no_other_driver_can_win(void) {
    build_machine();
    CHECK_CHOICE(NULL, 0, "native:0");
    CHECK_CHOICE("gpu:1", 0, "native:1");
    CHECK(native->starts == 1 && portable->starts == 0 && host->starts == 0);
    CHECK_CHOICE(NULL, WEFT_FEATURE_OPENCL_C, "portable:0");
    CHECK(native->starts == 1 && portable->starts == 1 && host->starts == 0);
}

static void a_search_goes_on_past_a_driver_that_disappoints(void) {
    minimal_control *broken = scenario_plugin("broken", WEFT_RANK_NATIVE_GPU);
    broken->failure = "the driver is a stub";
    scenario_plugin("boastful", WEFT_RANK_PORTABLE_GPU)->offers[0].rank = WEFT_RANK_LAST;
    scenario_plugin("modest", WEFT_RANK_HOST);
    CHECK_CHOICE(NULL, 0, "modest:0");
    CHECK_TEXT(weft_last_error(), "");
    check_refused("broken", 0, WEFT_NOT_FOUND, "the driver is a stub");
    CHECK_EQUAL(broken->starts, 1);
}

static void with_no_plugin_there_is_no_device(void) {
    CHECK(!weft_device_at(0));
    check_refused(NULL, 0, WEFT_NOT_FOUND, "weft-backends");
}

const check_case selector_cases[] = {
    CASE(devices_are_listed_best_first),
    CASE(case_and_surrounding_spaces_are_ignored),
    CASE(the_environment_fills_in_for_no_selector),
    CASE(malformed_selectors_are_refused),
    CASE(no_match_never_gives_another_device),
    CASE(needs_pick_the_best_device_that_has_them_all),
    CASE(gpu_counts_each_physical_gpu_once),
    CASE(four_gpus_of_one_name_are_four),
    CASE(an_index_is_the_ordinal_that_the_driver_gave),
    CASE(naming_a_backend_starts_only_its_driver),
    CASE(a_search_stops_when_no_other_driver_can_win),
    CASE(a_search_goes_on_past_a_driver_that_disappoints),
    CASE(with_no_plugin_there_is_no_device),
    {0},
};
