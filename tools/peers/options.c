#include "tools/peers/options.h"

#include "tools/bench/program.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "weft-peers"

enum { DEFAULT_SEED = 1, DEFAULT_DRAWS = 18 };

const char OPTIONS_HELP[] =
    "Usage: " PROGRAM " [--device D] [--set SET] [OPTION]...\n"
    "\n"
    "Times Weft's built-ins and a peer's in turn, verifies both, and prints the ratio of their speeds.\n"
    "\n"
    "  -d, --device D   cuda, opencl:1, gpu, cpu, ... (default: $WEFT_DEVICE, else the best)\n"
    "  -s, --set SET    builtins (the default): one large f32 row for each\n"
    "                   matmul: the benchmark shapes in every type, then a random draw of others\n"
    "                   accuracy: the errors of Weft's f32 product and the peer's, against f64\n"
    "                   kernels: launches and cached builds of the user's kernels against the driver's own,\n"
    "                   and weft_for and weft_aggregate against the built-ins\n"
    "  -o, --only WORK  builtins: copy, add, reduce, scan or matmul\n"
    "  -t, --type TYPE  matmul: f32, ieee, tf32, bf16, f16 or f64 (default: all; the draw, f32 and bf16)\n"
    "      --shape S    matmul, accuracy: M,N,K[,BATCH][,NN|NT|TN|TT] instead of the usual shapes\n"
    "      --draws N    matmul: how many shapes to draw (default: 18, or 0 with --shape)\n"
    "      --seed N     matmul: which draw (default: 1)\n"
    "  -p, --peer NAME  use this peer, on the rows that it covers, instead of the usual ones\n"
    "  -q, --quick      small sizes and few rounds: a check, not a measurement\n"
    "  -j, --json       print JSON\n"
    "  -h, --help       print this help\n"
    "\n"
    "--set, --only, --type and --shape may be repeated. With no --set, an option of matmul chooses that\n"
    "set. The types ieee and tf32 are f32 at those precisions. T is an input stored column by column.\n"
    "\n"
    "The usual peers:   copy           add, reduce, scan  matmul\n"
    "  cuda             cuda-copy      cub                cublas\n"
    "  other GPUs       opencl-copy    boost-compute      clblast\n"
    "  CPUs             threaded-copy  threaded-copy      openblas\n"
    "\n"
    "Each peer is a module, NAME.so, in this program's folder. A copy also covers add, reduce and scan,\n"
    "by bytes moved.\n";

static const unsigned PRODUCT_SETS = 1u << SET_MATMUL | 1u << SET_ACCURACY;

static const char *set_name(unsigned set) {
    static const char *const names[SETS] = {"builtins", "matmul", "accuracy", "kernels"};
    return names[set];
}

static const char *kind_name(unsigned kind) {
    return bench_kind_name(kind);
}

static const char *type_name(unsigned type) {
    return bench_type_name(type);
}

/* Sets the bit of the one among `count` things that is called `name`. */
static int add_named(unsigned *bits, const char *what, const char *name, const char *(*name_of)(unsigned),
                     unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (strcasecmp(name, name_of(i)) == 0) {
            *bits |= 1u << i;
            return EXIT_SUCCESS;
        }
    }
    return program_usage_error(PROGRAM, "unknown %s '%s'", what, name);
}

/* Reads a decimal number up to `most`, and returns what follows it, or NULL. */
static const char *read_number(const char *text, size_t most, size_t *out) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    *out = strtoul(text, &end, 10);
    return *out <= most ? end : NULL;
}

static int set_number(size_t *out, const char *option, const char *text, size_t most) {
    const char *rest = read_number(text, most, out);
    if (!rest || *rest)
        return program_usage_error(PROGRAM, "%s takes a number from 0 to %zu, not '%s'", option, most, text);
    return EXIT_SUCCESS;
}

/* BLAS takes each size as an int. */
static bool read_shape(const char *text, bench_work *work) {
    *work = (bench_work){.kind = BENCH_MATMUL, .batch = 1};
    size_t *const sizes[] = {&work->m, &work->n, &work->k, &work->batch};
    for (size_t i = 0; i < 4 && (i < 3 || isdigit((unsigned char)*text)); i++) {
        text = read_number(text, INT_MAX, sizes[i]);
        if (!text || *sizes[i] == 0)
            return false;
        if (*text == '\0')
            return i >= 2;
        if (*text++ != ',')
            return false;
    }
    if (strlen(text) != 2 || strspn(text, "NTnt") != 2)
        return false;
    work->transpose_a = toupper(text[0]) == 'T';
    work->transpose_b = toupper(text[1]) == 'T';
    return true;
}

static int add_shape(options *chosen, const char *text) {
    bench_work work;
    if (!read_shape(text, &work))
        return program_usage_error(
            PROGRAM, "--shape takes M,N,K[,BATCH][,NN|NT|TN|TT], each size from 1 to %d, not '%s'", INT_MAX,
            text);
    /* Far past any memory, and far from overflowing a count of bytes. */
    double m = (double)work.m, n = (double)work.n, k = (double)work.k;
    if ((double)work.batch * (m * k + k * n + m * n) > 0x1p50)
        return program_usage_error(PROGRAM, "the shape '%s' is too large", text);
    if (chosen->shape_count == MAX_SHAPES)
        return program_usage_error(PROGRAM, "more than %d shapes", MAX_SHAPES);
    chosen->shapes[chosen->shape_count++] = work;
    return EXIT_SUCCESS;
}

/* Fills in the defaults, and refuses an option that would have no effect. */
static int settle(options *chosen, bool seed_given, bool draws_given) {
    const unsigned builtins = 1u << SET_BUILTINS, matmul = 1u << SET_MATMUL;
    bool about_matmul = chosen->types || seed_given || draws_given;
    if (!chosen->sets)
        chosen->sets = about_matmul || chosen->shape_count ? matmul : builtins;
    if (!draws_given)
        chosen->draws = chosen->shape_count ? 0 : DEFAULT_DRAWS;

    if (chosen->kinds && !(chosen->sets & builtins))
        return program_usage_error(PROGRAM, "--only needs --set builtins");
    if (about_matmul && !(chosen->sets & matmul))
        return program_usage_error(PROGRAM, "--type, --seed and --draws need --set matmul");
    if (chosen->shape_count && !(chosen->sets & PRODUCT_SETS))
        return program_usage_error(PROGRAM, "--shape needs --set matmul or --set accuracy");
    if (chosen->peer && chosen->sets == 1u << SET_KERNELS)
        return program_usage_error(PROGRAM, "--set kernels takes no --peer");
    if (chosen->peer && chosen->kinds && !(chosen->peer->kinds & chosen->kinds))
        return program_usage_error(PROGRAM, "%s covers none of the work that --only names",
                                   chosen->peer->name);
    if (chosen->peer && (chosen->sets & PRODUCT_SETS) && !peer_covers(chosen->peer, BENCH_MATMUL))
        return program_usage_error(PROGRAM, "%s has no matmul", chosen->peer->name);
    return EXIT_SUCCESS;
}

int options_parse(int argc, char **argv, options *chosen) {
    enum { SHAPE = UCHAR_MAX + 1, DRAWS, SEED };
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'},  {"set", required_argument, NULL, 's'},
        {"only", required_argument, NULL, 'o'},    {"type", required_argument, NULL, 't'},
        {"shape", required_argument, NULL, SHAPE}, {"draws", required_argument, NULL, DRAWS},
        {"seed", required_argument, NULL, SEED},   {"peer", required_argument, NULL, 'p'},
        {"quick", no_argument, NULL, 'q'},         {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0},
    };
    *chosen = (options){.seed = DEFAULT_SEED};
    bool seed_given = false, draws_given = false;
    for (int option; (option = getopt_long(argc, argv, "d:s:o:t:p:qjh", known, NULL)) != -1;) {
        int code = EXIT_SUCCESS;
        switch (option) {
        case 'd': chosen->selector = optarg; break;
        case 's': code = add_named(&chosen->sets, "set", optarg, set_name, SETS); break;
        case 'o': code = add_named(&chosen->kinds, "work", optarg, kind_name, BENCH_KINDS); break;
        case 't': code = add_named(&chosen->types, "type", optarg, type_name, BENCH_TYPES); break;
        case SHAPE: code = add_shape(chosen, optarg); break;
        case DRAWS: code = set_number(&chosen->draws, "--draws", optarg, MAX_DRAWS); break;
        case SEED: code = set_number(&chosen->seed, "--seed", optarg, UINT32_MAX); break;
        case 'p':
            chosen->peer = peer_named(optarg);
            if (!chosen->peer)
                code = program_usage_error(PROGRAM, "unknown peer '%s'", optarg);
            break;
        case 'q': chosen->quick = true; break;
        case 'j': chosen->json = true; break;
        case 'h': chosen->help = true; break;
        default: code = program_usage_error(PROGRAM, NULL);
        }
        if (code != EXIT_SUCCESS)
            return code;
        seed_given |= option == SEED;
        draws_given |= option == DRAWS;
    }
    if (optind < argc)
        return program_usage_error(PROGRAM, "unexpected argument '%s'", argv[optind]);
    return settle(chosen, seed_given, draws_given);
}

peer *options_peer(const options *chosen, const weft_device_info *device, bench_kind kind) {
    unsigned kinds = chosen->sets >> SET_BUILTINS & 1 ? (chosen->kinds ? chosen->kinds : ~0u) : 0;
    if (chosen->sets & PRODUCT_SETS)
        kinds |= 1u << BENCH_MATMUL;
    peer *rival = chosen->peer ? chosen->peer : peer_default(device, kind);
    return (kinds >> kind & 1) && peer_covers(rival, kind) ? rival : NULL;
}
