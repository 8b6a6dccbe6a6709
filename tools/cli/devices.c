/* weft devices */
#include "tools/bench/program.h"
#include "tools/bench/report.h"
#include "tools/cli/command.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const char HELP[] = "Usage: weft devices [--json]\n"
                           "\n"
                           "Lists every device, best first, and each backend that has none with the reason.\n"
                           "\n"
                           "  -j, --json  print JSON\n"
                           "  -h, --help  print this help\n";

/* A property that the device does not report is empty or 0, and is left out. */
static void print_text(const char *label, const char *text) {
    if (text && text[0])
        printf("  %-15s %s\n", label, text);
}

static void print_count(const char *label, uint32_t count) {
    if (count > 0)
        printf("  %-15s %" PRIu32 "\n", label, count);
}

static void print_bytes(const char *label, uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    while (amount >= 1024) {
        amount /= 1024;
        unit++;
    }
    if (bytes > 0)
        printf("  %-15s %.4g %s\n", label, amount, units[unit]);
}

static void print_device(const weft_device_info *device) {
    printf("%s  %s\n", device->selector, device->name);
    print_text("gpu", device->is_gpu ? "yes" : "no");
    print_text("architecture", device->architecture);
    print_text("driver", device->driver);
    print_count("compute units", device->compute_units);
    print_count("largest group", device->max_group_size);
    print_bytes("memory", device->memory_bytes);
    print_bytes("largest buffer", device->max_buffer_bytes);
    print_bytes("local memory", device->local_memory_bytes);
    printf("  %-15s%s", "features", device->features ? "" : " none");
    for (unsigned bit = 0; bit < 32; bit++)
        if ((device->features >> bit & 1) && report_feature_name(bit))
            printf(" %s", report_feature_name(bit));
    putchar('\n');
    print_text("for more", device->advice);
    print_text("uuid", report_uuid(device).text);
}

static void print_all(void) {
    size_t entries = 0;
    const weft_device_info *device = NULL;
    for (size_t i = 0; (device = weft_device_at(i)) != NULL; i++) {
        if (entries++ > 0)
            putchar('\n');
        print_device(device);
    }
    const weft_backend_info *backend = NULL;
    for (size_t i = 0; (backend = weft_backend_at(i)) != NULL; i++) {
        if (backend->status == WEFT_OK)
            continue;
        printf("%s%s  no device\n", entries++ > 0 ? "\n" : "", backend->name);
        print_text("reason", backend->reason);
        print_text("plugin", backend->path);
    }
    if (entries == 0)
        puts("No plugin was found in weft-backends/ beside libweft, or in $WEFT_BACKEND_PATH.");
}

static void print_json(void) {
    json_writer json = {.out = stdout};
    json_begin_object(&json, NULL);
    json_string(&json, "version", weft_version());

    json_begin_array(&json, "devices");
    const weft_device_info *device = NULL;
    for (size_t i = 0; (device = weft_device_at(i)) != NULL; i++) {
        json_begin_object(&json, NULL);
        report_device_json(&json, device);
        json_end_object(&json);
    }
    json_end_array(&json);

    json_begin_array(&json, "backends");
    const weft_backend_info *backend = NULL;
    for (size_t i = 0; (backend = weft_backend_at(i)) != NULL; i++) {
        json_begin_object(&json, NULL);
        json_string(&json, "name", backend->name);
        json_string(&json, "path", backend->path);
        json_string(&json, "status", weft_status_name(backend->status));
        json_string(&json, "reason", backend->reason);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

int command_devices(int argc, char **argv, bool json) {
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option; (option = getopt_long(argc, argv, "jh", known, NULL)) != -1;) {
        switch (option) {
        case 'j': json = true; break;
        case 'h': fputs(HELP, stdout); return EXIT_SUCCESS;
        default: return program_usage_error(argv[0], NULL);
        }
    }
    if (optind < argc)
        return program_usage_error(argv[0], "unexpected argument '%s'", argv[optind]);

    if (json)
        print_json();
    else
        print_all();
    return EXIT_SUCCESS;
}
