/* Writes one JSON document, indented. `key` names a member of an object, and is NULL anywhere else. */
#ifndef BENCH_JSON_H
#define BENCH_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts zeroed, but for `out`. */
typedef struct json_writer {
    FILE *out;
    int depth;
    bool after_value;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* NULL becomes null, and each byte that is not UTF-8 becomes U+FFFD. */
void json_string(json_writer *json, const char *key, const char *value);
/* NaN and the infinities become null. */
void json_number(json_writer *json, const char *key, double value);
void json_integer(json_writer *json, const char *key, uint64_t value);
void json_bool(json_writer *json, const char *key, bool value);
void json_null(json_writer *json, const char *key);

#endif
