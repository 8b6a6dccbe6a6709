/* weft-peers: times Weft and other libraries in turn, on one device and the same data. */
#include "tools/bench/program.h"
#include "tools/bench/report.h"
#include "tools/peers/row.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <strings.h>

#define PROGRAM "weft-peers"

static const char HELP[] =
    "Usage: " PROGRAM " [--device D] [--only WORK] [--peer NAME] [--quick] [--json]\n"
    "\n"
    "Times Weft's built-ins and a peer's in turn, verifies both, and prints the ratio of their speeds.\n"
    "\n"
    "  -d, --device D   cuda, opencl:1, gpu, cpu, ... (default: $WEFT_DEVICE, else the best)\n"
    "  -o, --only WORK  copy, add, reduce, scan or matmul; may be repeated\n"
    "  -p, --peer NAME  use this peer, on the rows that it covers, instead of the usual ones\n"
    "  -q, --quick      small sizes and few rounds: a check, not a measurement\n"
    "  -j, --json       print JSON\n"
    "  -h, --help       print this help\n"
    "\n"
    "The usual peers:   copy           add, reduce, scan  matmul\n"
    "  cuda             cuda-copy      cub                cublas\n"
    "  other GPUs       opencl-copy    boost-compute      clblast\n"
    "  CPUs             threaded-copy  threaded-copy      openblas\n"
    "\n"
    "Each peer is a module, NAME.so, in this program's folder. A copy also covers add, reduce and scan,\n"
    "by bytes moved.\n";

typedef struct options {
    const char *selector;
    unsigned kinds; /* a bit for each bench_kind; 0 for all */
    peer *peer;
    bool quick, json, help;
} options;

static bool add_kind(options *chosen, const char *name) {
    for (unsigned kind = 0; kind < BENCH_KINDS; kind++) {
        if (strcasecmp(name, bench_kind_name(kind)) == 0) {
            chosen->kinds |= 1u << kind;
            return true;
        }
    }
    return false;
}

static int parse(int argc, char **argv, options *chosen) {
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},
        {"only", required_argument, NULL, 'o'},
        {"peer", required_argument, NULL, 'p'},
        {"quick", no_argument, NULL, 'q'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option; (option = getopt_long(argc, argv, "d:o:p:qjh", known, NULL)) != -1;) {
        switch (option) {
        case 'd': chosen->selector = optarg; break;
        case 'o':
            if (!add_kind(chosen, optarg))
                return program_usage_error(PROGRAM, "unknown work '%s'", optarg);
            break;
        case 'p':
            chosen->peer = peer_named(optarg);
            if (!chosen->peer)
                return program_usage_error(PROGRAM, "unknown peer '%s'", optarg);
            break;
        case 'q': chosen->quick = true; break;
        case 'j': chosen->json = true; break;
        case 'h': chosen->help = true; break;
        default: return program_usage_error(PROGRAM, NULL);
        }
    }
    if (optind < argc)
        return program_usage_error(PROGRAM, "unexpected argument '%s'", argv[optind]);
    if (chosen->peer && chosen->kinds && !(chosen->peer->kinds & chosen->kinds))
        return program_usage_error(PROGRAM, "%s covers none of the work that --only names",
                                   chosen->peer->name);
    return EXIT_SUCCESS;
}

/* Chooses the rows and opens their peers. Returns how many there are. */
static size_t plan(const options *chosen, const weft_device_info *device, row rows[BENCH_KINDS]) {
    size_t count = 0;
    for (unsigned kind = 0; kind < BENCH_KINDS; kind++) {
        peer *rival = chosen->peer ? chosen->peer : peer_default(device, kind);
        if ((chosen->kinds && !(chosen->kinds >> kind & 1)) || !peer_covers(rival, kind))
            continue;
        peer_open(rival, device);
        rows[count++] = (row){.work = bench_work_for(kind, device, ROW_SIDES, chosen->quick), .peer = rival};
    }
    return count;
}

static bool first_with_its_peer(const row *rows, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (rows[i].peer == rows[index].peer)
            return false;
    return true;
}

static void print_heading(const weft_device_info *device, const row *rows, size_t count) {
    report_heading(device);
    for (size_t i = 0; i < count; i++) {
        const peer *rival = rows[i].peer;
        if (first_with_its_peer(rows, i))
            printf("%s: %s%s\n", rival->name, rival->ready ? rival->version : "unavailable: ", rival->reason);
    }
    row_print_titles();
}

static void print_json(const weft_device_info *device, const row *rows, size_t count) {
    json_writer json = {.out = stdout};
    json_begin_object(&json, NULL);
    report_heading_json(&json, device);
    json_begin_array(&json, "peers");
    for (size_t i = 0; i < count; i++) {
        const peer *rival = rows[i].peer;
        if (!first_with_its_peer(rows, i))
            continue;
        json_begin_object(&json, NULL);
        json_string(&json, "name", rival->name);
        json_string(&json, "version", rival->ready ? rival->version : NULL);
        json_string(&json, "reason", rival->ready ? NULL : rival->reason);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "results");
    for (size_t i = 0; i < count; i++)
        row_json(&json, &rows[i]);
    json_end_array(&json);
    json_end_object(&json);
}

static int compare(const options *chosen, weft_device *device) {
    const weft_device_info *info = weft_device_describe(device);
    row rows[BENCH_KINDS];
    size_t count = plan(chosen, info, rows);
    if (chosen->peer && !chosen->peer->ready) {
        warnx("%s: %s", chosen->peer->name, chosen->peer->reason);
        return EXIT_FAILURE;
    }

    if (!chosen->json)
        print_heading(info, rows, count);
    bench_data data = {0};
    bool failed = false;
    for (size_t i = 0; i < count; i++) {
        report_progress(&rows[i].work, i, count);
        row_measure(&rows[i], device, &data, chosen->quick);
        report_progress_clear();
        failed |= row_failed(&rows[i]);
        if (!chosen->json)
            row_print(&rows[i]);
    }
    bench_data_free(&data);
    if (chosen->json)
        print_json(info, rows, count);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    options chosen = {0};
    int code = parse(argc, argv, &chosen);
    if (code != EXIT_SUCCESS)
        return code;
    if (chosen.help) {
        fputs(HELP, stdout);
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
