/* weft-peers: times Weft and other libraries in turn, on one device and the same data. */
#include "tools/bench/program.h"
#include "tools/bench/report.h"
#include "tools/peers/build_child.h"
#include "tools/peers/child.h"
#include "tools/peers/set.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

typedef struct rivals {
    peer *list[PEERS];
    size_t count;
} rivals;

static void enlist(rivals *opened, peer *rival, const weft_device_info *device) {
    if (rival && !rival->tried) {
        peer_open(rival, device);
        opened->list[opened->count++] = rival;
    }
}

/* Opens the peers that the sets call for, and lists each once. */
static rivals open_peers(const set_context *run) {
    const weft_device_info *device = weft_device_describe(run->device);
    rivals opened = {0};
    for (const plan *each = run->plans; each < run->plans + SETS; each++)
        for (size_t i = 0; i < each->count; i++)
            enlist(&opened, each->rows[i].peer, device);
    if (run->chosen->sets & PRODUCT_SETS)
        enlist(&opened, options_peer(run->chosen, device, BENCH_MATMUL), device);
    if (run->chosen->sets & DRIVER_SETS)
        enlist(&opened, peer_driver(device), device);
    return opened;
}

static int run_sets(set_context *run) {
    static set_main *const sets[SETS] = {
        [SET_BUILTINS] = table_set, [SET_SIZES] = table_set,       [SET_ROWS] = table_set,
        [SET_HOST] = table_set,     [SET_GROWTH] = growth_set,     [SET_CALLS] = calls_set,
        [SET_MATMUL] = matmul_set,  [SET_ACCURACY] = accuracy_set, [SET_KERNELS] = kernels_set,
    };
    /* Elsewhere, the rows are too few or too small to repay the pinning. */
    if (weft_device_describe(run->device)->is_gpu && (run->chosen->sets & OFFSET_SETS))
        run->data.pinner = run->device;
    bool passed = true;
    for (run->set = 0; run->set < SETS; run->set++)
        if (run->chosen->sets >> run->set & 1)
            passed &= sets[run->set](run);
    bench_data_free(&run->data);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int report_text(set_context *run, const rivals *opened) {
    report_heading(weft_device_describe(run->device));
    for (size_t i = 0; i < opened->count; i++) {
        const peer *rival = opened->list[i];
        printf("%s: %s%s\n", rival->name, rival->ready ? rival->version : "unavailable: ", rival->reason);
    }
    return run_sets(run);
}

/* The document is held back until it is whole, so that the progress line cannot overwrite a part of it. */
static int report_json(set_context *run, const rivals *opened) {
    char *text = NULL;
    size_t length = 0;
    json_writer json = {.out = open_memstream(&text, &length)};
    if (!json.out) {
        warn("cannot hold the report");
        return EXIT_FAILURE;
    }
    json_begin_object(&json, NULL);
    report_heading_json(&json, weft_device_describe(run->device));
    json_bool(&json, "quick", run->chosen->quick);
    json_begin_array(&json, "peers");
    for (size_t i = 0; i < opened->count; i++) {
        const peer *rival = opened->list[i];
        json_begin_object(&json, NULL);
        json_string(&json, "name", rival->name);
        json_string(&json, "version", rival->ready ? rival->version : NULL);
        json_string(&json, "reason", rival->ready ? NULL : rival->reason);
        json_end_object(&json);
    }
    json_end_array(&json);
    run->json = &json;
    int code = run_sets(run);
    run->json = NULL;
    json_end_object(&json);
    if (fclose(json.out) == 0) {
        fwrite(text, 1, length, stdout);
    } else {
        warn("cannot hold the report");
        code = EXIT_FAILURE;
    }
    free(text);
    return code;
}

static int plan_and_report(set_context *run) {
    const options *chosen = run->chosen;
    for (unsigned set = 0; set < SETS; set++) {
        if (!((chosen->sets & TABLE_SETS) >> set & 1))
            continue;
        run->plans[set] = plan_set(set, chosen, weft_device_describe(run->device));
        if (run->plans[set].count == 0)
            return program_usage_error(PROGRAM, "the options leave no row of --set %s",
                                       options_set_name(set));
    }
    rivals opened = open_peers(run);
    if (chosen->peer && !chosen->peer->ready) {
        warnx("%s: %s", chosen->peer->name, chosen->peer->reason);
        return EXIT_FAILURE;
    }
    return (chosen->json ? report_json : report_text)(run, &opened);
}

static int compare(const options *chosen, weft_device *device) {
    set_context run = {.chosen = chosen, .device = device};
    int code = plan_and_report(&run);
    for (unsigned set = 0; set < SETS; set++)
        free(run.plans[set].rows);
    return code;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], BUILD_CHILD_OPTION) == 0)
        return build_child_main();

    child_keep_environment();
    options chosen;
    int code = options_parse(argc, argv, &chosen);
    if (code != EXIT_SUCCESS)
        return code;
    if (chosen.help) {
        fputs(OPTIONS_HELP, stdout);
        return program_finish(EXIT_SUCCESS);
    }

    weft_device *device = NULL;
    if (weft_device_open(chosen.selector, 0, &device) != WEFT_OK) {
        warnx("%s", weft_last_error());
        return EXIT_FAILURE;
    }
    code = program_finish(compare(&chosen, device));
    peers_close();
    weft_device_release(device);
    return code;
}
