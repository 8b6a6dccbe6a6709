#include "tools/peers/options.h"

#include "tools/bench/program.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEED = 1, DEFAULT_DRAWS = 18, MAX_DRAWS = 10000 };
enum { OP = UCHAR_MAX + 1, WITHIN, LENGTH, ROW, MATRIX, OFFSET, SHAPE, CUBE, DRAWS, SEED };
enum { ANY_SET = (1 << SETS) - 1 };

/* Each option, the sets on which it has an effect, and the one that it chooses if none is named. The first
 * option that chooses a set has its way. */
static const struct {
    const char *name;
    int code;
    bool is_flag;
    unsigned sets, chooses;
} KNOWN[] = {
    {"row", ROW, false, 1 << SET_ROWS, 1 << SET_ROWS},
    {"matrix", MATRIX, false, 1 << SET_ROWS, 1 << SET_ROWS},
    {"length", LENGTH, false, SERIES_SETS, 1 << SET_SIZES},
    {"offset", OFFSET, false, OFFSET_SETS, 1 << SET_SIZES},
    {"op", OP, false, SERIES_SETS, 1 << SET_SIZES},
    {"within", WITHIN, false, SERIES_SETS, 1 << SET_SIZES},
    {"shape", SHAPE, false, PRODUCT_SETS, 1 << SET_MATMUL},
    {"cube", CUBE, false, PRODUCT_SETS, 1 << SET_MATMUL},
    {"draws", DRAWS, false, 1 << SET_MATMUL, 1 << SET_MATMUL},
    {"seed", SEED, false, 1 << SET_MATMUL, 1 << SET_MATMUL},
    {"type", 't', false, SERIES_SETS | 1 << SET_MATMUL, 1 << SET_MATMUL},
    {"only", 'o', false, TABLE_SETS, 0},
    {"peer", 'p', false, ANY_SET & ~(DRIVER_SETS | 1 << SET_GROWTH), 0},
    {"device", 'd', false, ANY_SET, 0},
    {"set", 's', false, ANY_SET, 0},
    {"quick", 'q', true, ANY_SET, 0},
    {"json", 'j', true, ANY_SET, 0},
    {"help", 'h', true, ANY_SET, 0},
};
enum { OPTIONS = sizeof KNOWN / sizeof *KNOWN };

const char *options_set_name(unsigned set) {
    static const char *const names[SETS] = {"builtins", "sizes",  "rows",     "host",   "growth",
                                            "calls",    "matmul", "accuracy", "kernels"};
    return names[set];
}

static const char *kind_name(unsigned kind) {
    return bench_kind_name(kind);
}

static const char *type_name(unsigned type) {
    return bench_type_name(type);
}

static const char *op_name(unsigned op) {
    return bench_op_name(op);
}

static int take(options *chosen, int code, const char *text) {
    chosen->own_rows |= code == LENGTH || code == ROW || code == MATRIX || code == OFFSET;
    switch (code) {
    case 's': return value_name(&chosen->sets, "set", text, options_set_name, SETS);
    case 'o': return value_name(&chosen->kinds, "work", text, kind_name, BENCH_KINDS);
    case 't': return value_name(&chosen->types, "type", text, type_name, BENCH_TYPES);
    case OP: return value_name(&chosen->ops, "operator", text, op_name, BENCH_OPS);
    case WITHIN: return value_range(chosen->within, "--within", text);
    case LENGTH: return value_lengths(chosen->lengths, "--length", text);
    case ROW: return value_lengths(chosen->row_lengths, "--row", text);
    case MATRIX: return value_matrix(chosen->matrices, text);
    case OFFSET: return value_offsets(chosen->offsets, text);
    case SHAPE: return value_shape(chosen->shapes, &chosen->shape_count, text);
    case CUBE: return value_cubes(chosen->shapes, &chosen->shape_count, text);
    case DRAWS: return value_number(&chosen->draws, "--draws", text, MAX_DRAWS);
    case SEED: return value_number(&chosen->seed, "--seed", text, UINT32_MAX);
    case 'p':
        chosen->peer = peer_named(text);
        return chosen->peer ? EXIT_SUCCESS : program_usage_error(PROGRAM, "unknown peer '%s'", text);
    case 'd': chosen->selector = text; break;
    case 'q': chosen->quick = true; break;
    case 'j': chosen->json = true; break;
    case 'h': chosen->help = true; break;
    default: return program_usage_error(PROGRAM, NULL);
    }
    return EXIT_SUCCESS;
}

static int refuse_idle(const char *option, unsigned sets) {
    char names[128] = "";
    for (unsigned set = 0; set < SETS; set++) {
        size_t used = strlen(names);
        if (sets >> set & 1)
            snprintf(names + used, sizeof names - used, "%s%s",
                     !used              ? ""
                     : sets >> set == 1 ? " or "
                                        : ", ",
                     options_set_name(set));
    }
    return program_usage_error(PROGRAM, "--%s needs --set %s", option, names);
}

/* Chooses a set if none is named, and refuses an option that would have no effect. */
static int settle(options *chosen, const bool given[OPTIONS]) {
    for (size_t i = 0; i < OPTIONS && !chosen->sets; i++)
        chosen->sets = given[i] ? KNOWN[i].chooses : 0;
    if (!chosen->sets)
        chosen->sets = 1 << SET_BUILTINS;
    for (size_t i = 0; i < OPTIONS; i++)
        if (given[i] && !(chosen->sets & KNOWN[i].sets))
            return refuse_idle(KNOWN[i].name, KNOWN[i].sets);

    unsigned types =
        (chosen->sets & SERIES_SETS ? COPIED_TYPES : 0) | (chosen->sets & PRODUCT_SETS ? PRODUCT_TYPES : 0);
    for (unsigned type = 0; type < BENCH_TYPES; type++)
        if ((chosen->types & ~types) >> type & 1)
            return program_usage_error(PROGRAM, "the type %s needs --set %s", type_name(type),
                                       PRODUCT_TYPES >> type & 1 ? "matmul" : "sizes, rows, host or growth");
    if (chosen->peer && chosen->kinds && !(chosen->peer->kinds & chosen->kinds))
        return program_usage_error(PROGRAM, "%s covers none of the work that --only names",
                                   chosen->peer->name);
    if (chosen->peer && (chosen->sets & PRODUCT_SETS) && !peer_covers(chosen->peer, BENCH_MATMUL))
        return program_usage_error(PROGRAM, "%s has no matmul", chosen->peer->name);
    if (chosen->peer && (chosen->sets >> SET_ROWS & 1) && !chosen->peer->only_copies)
        return program_usage_error(PROGRAM, "--set rows is held against a copy, not %s", chosen->peer->name);
    return EXIT_SUCCESS;
}

int options_parse(int argc, char **argv, options *chosen) {
    struct option long_options[OPTIONS + 1] = {{0}};
    for (size_t i = 0; i < OPTIONS; i++)
        long_options[i] = (struct option){KNOWN[i].name, KNOWN[i].is_flag ? no_argument : required_argument,
                                          NULL, KNOWN[i].code};

    *chosen = (options){.within = {0, SIZE_MAX}, .seed = DEFAULT_SEED, .draws = SIZE_MAX};
    bool given[OPTIONS] = {false};
    for (int option; (option = getopt_long(argc, argv, "d:s:o:t:p:qjh", long_options, NULL)) != -1;) {
        int code = take(chosen, option, optarg);
        if (code != EXIT_SUCCESS)
            return code;
        for (size_t i = 0; i < OPTIONS; i++)
            given[i] |= KNOWN[i].code == option;
    }
    if (optind < argc)
        return program_usage_error(PROGRAM, "unexpected argument '%s'", argv[optind]);
    if (chosen->draws == SIZE_MAX)
        chosen->draws = chosen->shape_count ? 0 : DEFAULT_DRAWS;
    return settle(chosen, given);
}

peer *options_peer(const options *chosen, const weft_device_info *device, bench_kind kind) {
    return chosen->peer ? chosen->peer : peer_default(device, kind);
}
