/* weft bench */
#include "tools/bench/program.h"
#include "tools/bench/report.h"
#include "tools/bench/weft_runner.h"
#include "tools/cli/command.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>

#define COLUMNS "%-6s  %-14s  %12s  %16s  %s\n"

static const char HELP[] =
    "Usage: weft bench [--device D] [--quick] [--json]\n"
    "\n"
    "Times add, reduce, scan and matmul on random f32 data, beside a copy as the yardstick, and verifies\n"
    "each result. GB/s counts the bytes read and written. Exits with 1 on a wrong result or an error.\n"
    "\n"
    "  -d, --device D  cuda, opencl:1, gpu, cpu, ... (default: $WEFT_DEVICE, else the best)\n"
    "  -q, --quick     small sizes and few rounds: a check, not a measurement\n"
    "  -j, --json      print JSON\n"
    "  -h, --help      print this help\n";

static void print_row(const bench_trial *trial) {
    printf(COLUMNS, bench_kind_name(trial->work.kind), report_size(&trial->work).text,
           report_number("%.3f ms", trial->seconds * 1e3).text, report_speed(trial).text,
           bench_status_name(trial->status));
    if (trial->status != BENCH_OK)
        printf("        %s\n", trial->message);
}

static void print_json(const weft_device_info *device, const bench_trial trials[BENCH_BUILTINS]) {
    json_writer json = {.out = stdout};
    json_begin_object(&json, NULL);
    report_heading_json(&json, device);
    json_begin_array(&json, "results");
    for (size_t i = 0; i < BENCH_BUILTINS; i++) {
        json_begin_object(&json, NULL);
        report_work_json(&json, &trials[i].work);
        report_trial_json(&json, &trials[i]);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

static int benchmark(weft_device *device, bool quick, bool json) {
    const weft_device_info *info = weft_device_describe(device);
    if (!json) {
        report_heading(info);
        printf("\n" COLUMNS, "work", "size (f32)", "time", "speed", "result");
    }

    bench_trial trials[BENCH_BUILTINS];
    bench_data data = {0};
    bool failed = false;
    for (unsigned kind = 0; kind < BENCH_BUILTINS; kind++) {
        bench_trial *trial = &trials[kind];
        bench_work work = bench_work_for(kind, info, 1, quick);
        report_progress(&work, kind, BENCH_BUILTINS);
        bench_status generated = bench_data_generate(&data, &work);
        bench_trial_begin(trial, bench_weft_runner(device), &work, &data, generated);
        bench_trials_time(trial, 1, info, quick ? BENCH_QUICK : BENCH_FULL);
        bench_trial_end(trial, &data);
        report_progress_clear();
        failed |= bench_trial_failed(trial);
        if (!json)
            print_row(trial);
    }
    bench_data_free(&data);

    if (json)
        print_json(info, trials);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_bench(int argc, char **argv, bool json) {
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},
        {"quick", no_argument, NULL, 'q'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    const char *selector = NULL;
    bool quick = false;
    for (int option; (option = getopt_long(argc, argv, "d:qjh", known, NULL)) != -1;) {
        switch (option) {
        case 'd': selector = optarg; break;
        case 'q': quick = true; break;
        case 'j': json = true; break;
        case 'h': fputs(HELP, stdout); return EXIT_SUCCESS;
        default: return program_usage_error(argv[0], NULL);
        }
    }
    if (optind < argc)
        return program_usage_error(argv[0], "unexpected argument '%s'", argv[optind]);

    weft_device *device = NULL;
    if (weft_device_open(selector, 0, &device) != WEFT_OK) {
        warnx("%s", weft_last_error());
        return EXIT_FAILURE;
    }
    int code = benchmark(device, quick, json);
    weft_device_release(device);
    return code;
}
