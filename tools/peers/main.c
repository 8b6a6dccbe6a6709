/* weft-peers: times Weft and other libraries in turn, on one device and the same data. */
#include "tools/bench/program.h"
#include "tools/bench/report.h"
#include "tools/peers/build_time.h"
#include "tools/peers/set.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RIVALS = BENCH_KINDS + 1 };

/* Opens the peers that the options call for, and lists each once. Returns how many there are. */
static size_t open_peers(const options *chosen, const weft_device_info *device, peer *rivals[MAX_RIVALS]) {
    size_t count = 0;
    for (unsigned kind = 0; kind < BENCH_KINDS; kind++) {
        peer *rival = options_peer(chosen, device, kind);
        if (rival && !rival->tried) {
            peer_open(rival, device);
            rivals[count++] = rival;
        }
    }
    if (chosen->sets >> SET_KERNELS & 1) {
        rivals[count] = peer_driver(device);
        peer_open(rivals[count++], device);
    }
    return count;
}

static int run_sets(const options *chosen, weft_device *device, json_writer *json) {
    static set_main *const sets[SETS] = {builtins_set, matmul_set, accuracy_set, kernels_set};
    set_context run = {.chosen = chosen, .device = device, .json = json};
    bool passed = true;
    for (unsigned set = 0; set < SETS; set++)
        if (chosen->sets >> set & 1)
            passed &= sets[set](&run);
    bench_data_free(&run.data);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int report_text(const options *chosen, weft_device *device, peer *const *rivals, size_t count) {
    report_heading(weft_device_describe(device));
    for (size_t i = 0; i < count; i++) {
        const peer *rival = rivals[i];
        printf("%s: %s%s\n", rival->name, rival->ready ? rival->version : "unavailable: ", rival->reason);
    }
    return run_sets(chosen, device, NULL);
}

/* The document is held back until it is whole, so that the progress line cannot overwrite a part of it. */
static int report_json(const options *chosen, weft_device *device, peer *const *rivals, size_t count) {
    char *text = NULL;
    size_t length = 0;
    json_writer json = {.out = open_memstream(&text, &length)};
    if (!json.out) {
        warn("cannot hold the report");
        return EXIT_FAILURE;
    }
    json_begin_object(&json, NULL);
    report_heading_json(&json, weft_device_describe(device));
    json_bool(&json, "quick", chosen->quick);
    json_begin_array(&json, "peers");
    for (size_t i = 0; i < count; i++) {
        const peer *rival = rivals[i];
        json_begin_object(&json, NULL);
        json_string(&json, "name", rival->name);
        json_string(&json, "version", rival->ready ? rival->version : NULL);
        json_string(&json, "reason", rival->ready ? NULL : rival->reason);
        json_end_object(&json);
    }
    json_end_array(&json);
    int code = run_sets(chosen, device, &json);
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

static int compare(const options *chosen, weft_device *device) {
    peer *rivals[MAX_RIVALS];
    size_t count = open_peers(chosen, weft_device_describe(device), rivals);
    if (chosen->peer && !chosen->peer->ready) {
        warnx("%s: %s", chosen->peer->name, chosen->peer->reason);
        return EXIT_FAILURE;
    }
    return (chosen->json ? report_json : report_text)(chosen, device, rivals, count);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], BUILD_CHILD_OPTION) == 0)
        return build_child_main();

    build_time_keep_environment();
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
