/* What the core makes of a plugin's table and offers: missing slots, growth, and its own host table. */
#include "layout.h"
#include "rig.h"

#include <string.h>

#define COUNT ((size_t)36)

static void check_only_copies(const char *selector) {
    weft_device *device;
    CHECK_OK(weft_device_open(selector, 0, &device));
    weft_queue *queue = rig_queue(device);
    weft_view x = rig_keep(rig_counting(device, COUNT, 1)),
              y = rig_keep(rig_counting_pinned(device, COUNT, 0, NULL));
    weft_view square = weft_matrix(x.buffer, WEFT_F32, 6, 6);
    weft_device_release(device);

    weft_event *start, *end;
    bool done = false;
    double seconds = -1;
    CHECK_OK(weft_event_record(queue, &start));
    CHECK_OK(weft_copy(queue, layout_reverse(x, 0), x));
    CHECK_OK(weft_fill(queue, weft_index(x, 0, 1), y));
    CHECK_OK(weft_event_record(queue, &end));
    CHECK_OK(weft_queue_wait(queue, end));
    CHECK_OK(weft_event_poll(end, &done));
    CHECK_OK(weft_event_elapsed(start, end, &seconds));
    CHECK(done && seconds >= 0);
    weft_event_release(start);
    weft_event_release(end);

    CHECK_FAILS(weft_add(queue, x, x, x), WEFT_UNSUPPORTED, "add", selector);
    CHECK_FAILS(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, x, x), WEFT_UNSUPPORTED, "scan", selector);
    CHECK_FAILS(weft_reduce(queue, WEFT_SUM, x, weft_index(y, 0, 0)), WEFT_UNSUPPORTED, "reduce", selector);
    CHECK_FAILS(weft_matmul(queue, square, square, square), WEFT_UNSUPPORTED, "matmul", selector);
    CHECK_FAILS(weft_convert(queue, square, weft_matrix(y.buffer, WEFT_F16, 6, 6)), WEFT_UNSUPPORTED,
                "convert", selector);
    rig_expect(queue, x, COUNT, -1);
    rig_expect(queue, y, COUNT - 1, 0);
    rig_close();
}

static void the_required_slots_are_enough(void) {
    scenario_plugin("bare", 0);
    check_only_copies("bare:0");
}

static minimal_control *offer_every_type(minimal_control *plugin) {
    weft_offer *offer = &plugin->offers[0];
    offer->add_dtypes = offer->scan_dtypes = offer->reduce_dtypes = offer->matmul_dtypes = UINT64_MAX;
    offer->convert_dtypes = UINT64_MAX;
    return plugin;
}

static void a_type_without_its_slot_is_unsupported(void) {
    offer_every_type(scenario_plugin("bare", 0));
    check_only_copies("bare:0");
}

static void what_an_older_plugin_lacks_counts_as_zero(void) {
    minimal_control *plugin = offer_every_type(scenario_plugin("older", 0));
    plugin->table.size = offsetof(weft_backend, upload);
    memset((char *)&plugin->table + plugin->table.size, 0xA5, sizeof plugin->table - plugin->table.size);
    plugin->offers[0].size = offsetof(weft_offer, local_memory_bytes);
    plugin->offers[0].local_memory_bytes = 123;
    check_only_copies("older:0");
    CHECK_EQUAL(weft_device_at(0)->local_memory_bytes, 0);
}

static void what_a_newer_plugin_adds_is_ignored(void) {
    minimal_control *plugin = scenario_plugin("newer", 0);
    plugin->table.size += sizeof plugin->later_slots;
    memset(plugin->later_slots, 0xA5, sizeof plugin->later_slots);
    plugin->offers[0].size += sizeof plugin->offers[1];
    memset(&plugin->offers[1], 0xA5, sizeof plugin->offers[1]);
    check_only_copies("newer:0");
}

static void an_offer_is_copied_to_the_description(void) {
    char name[] = "Name", architecture[] = "arch", driver[] = "1.2";
    minimal_control *plugin = scenario_plugin("full", 0);
    plugin->offers[0] = (weft_offer){.size = sizeof(weft_offer),
                                     .ordinal = 3,
                                     .flags = WEFT_OFFER_HOST_MEMORY | WEFT_OFFER_GPU,
                                     .name = name,
                                     .architecture = architecture,
                                     .driver = driver,
                                     .features = WEFT_FEATURE_F64,
                                     .compute_units = 5,
                                     .max_group_size = 48,
                                     .memory_bytes = UINT64_C(1) << 40,
                                     .max_buffer_bytes = UINT64_C(1) << 35,
                                     .local_memory_bytes = 700,
                                     .uuid = {1, [15] = 2}};
    const weft_device_info *info = weft_device_at(0);
    name[0] = architecture[0] = driver[0] = '?';
    memset(plugin->offers, 0, sizeof plugin->offers);
    CHECK(info != NULL);
    CHECK_TEXT(info->selector, "full:3");
    CHECK_TEXT(info->backend, "full");
    CHECK_TEXT(info->name, "Name");
    CHECK_TEXT(info->architecture, "arch");
    CHECK_TEXT(info->driver, "1.2");
    CHECK(info->is_gpu && info->features == WEFT_FEATURE_F64 && info->compute_units == 5);
    CHECK(info->max_group_size == 48 && info->local_memory_bytes == 700);
    CHECK(info->memory_bytes == UINT64_C(1) << 40 && info->max_buffer_bytes == UINT64_C(1) << 35);
    CHECK(info->uuid[0] == 1 && info->uuid[15] == 2);
}

static void check_reason(const char *name, const char *word) {
    const weft_backend_info *info = scenario_backend(name);
    CHECK(info && info->status != WEFT_OK && info->reason);
    CHECK_THAT(strstr(info->reason, word), "the reason does not mention \"%s\": %s", word, info->reason);
}

static void a_driver_that_fails_or_offers_nonsense_has_no_device(void) {
    scenario_plugin("failing", 0)->failure = "the driver is 100% broken";
    scenario_plugin("barren", 0)->offer_count = 0;
    scenario_plugin("nameless", 0)->offers[0].name = NULL;
    scenario_plugin("sizeless", 0)->offers[0].size = 0;
    scenario_plugin("proud", 0)->offers[0].rank = 1;
    scenario_plugin("remote", 0)->offers[0].flags = 0;
    minimal_control *twice = scenario_plugin("repeating", 0);
    twice->offers[1] = twice->offers[0];
    twice->offer_count = 2;
    CHECK(!weft_device_at(0));
    check_reason("failing", "the driver is 100% broken");
    check_reason("barren", "no device");
    check_reason("nameless", "a name");
    check_reason("sizeless", "a size");
    check_reason("proud", "best_rank");
    check_reason("remote", "upload");
    check_reason("repeating", "twice");
}

static void the_host_table_loads_libraries(void) {
    const minimal_control *plugin = scenario_plugin("curious", 0);
    CHECK(weft_device_at(0) != NULL);
    const weft_host *host = plugin->host;
    CHECK(host->abi == WEFT_BACKEND_ABI && host->size == sizeof *host);
    CHECK_EQUAL(host->dtype_size(WEFT_BF16), 2);
    CHECK_TEXT(host->dtype_name(WEFT_BF16), "bf16");
    void *library;
    CHECK_EQUAL(host->library_open("libweft-absent.so.1", &library), WEFT_NOT_FOUND);
    CHECK_EQUAL(host->library_open(PLUGIN_FOLDER "/libunrelated.lib", &library), WEFT_OK);
    CHECK(host->library_function(library, "unrelated_function") &&
          !host->library_function(library, "absent"));
}

static void timing_needs_a_timer_and_one_device(void) {
    rig_driver()->has_no_timer = true;
    rig_open();
    weft_event *here, *there;
    double seconds;
    CHECK_OK(weft_event_record(rig.queue, &here));
    CHECK_OK(weft_event_record(rig_queue(rig.other), &there));
    CHECK_FAILS(weft_event_elapsed(here, here, &seconds), WEFT_UNSUPPORTED, "async:0");
    CHECK_INVALID(weft_event_elapsed(here, there, &seconds), "async:0", "async:1");
    weft_event_release(here);
    weft_event_release(there);
    rig_close();
}

const check_case plugin_cases[] = {
    CASE(the_required_slots_are_enough),
    CASE(a_type_without_its_slot_is_unsupported),
    CASE(what_an_older_plugin_lacks_counts_as_zero),
    CASE(what_a_newer_plugin_adds_is_ignored),
    CASE(an_offer_is_copied_to_the_description),
    CASE(a_driver_that_fails_or_offers_nonsense_has_no_device),
    CASE(the_host_table_loads_libraries),
    CASE(timing_needs_a_timer_and_one_device),
    {0},
};
