#include "tools/bench/json.h"

#include "common/json_quote.h"

#include <inttypes.h>
#include <math.h>

static void begin_value(json_writer *json, const char *key) {
    if (json->depth > 0)
        fprintf(json->out, "%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    if (key) {
        json_quote(json->out, key);
        fputs(": ", json->out);
    }
    json->after_value = true;
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->after_value = false;
}

static void end_container(json_writer *json, char bracket) {
    json->depth--;
    if (json->after_value)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    fprintf(json->out, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->after_value = true;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_container(json, ']');
}

void json_string(json_writer *json, const char *key, const char *value) {
    begin_value(json, key);
    if (value)
        json_quote(json->out, value);
    else
        fputs("null", json->out);
}

void json_number(json_writer *json, const char *key, double value) {
    begin_value(json, key);
    if (isfinite(value))
        fprintf(json->out, "%.6g", value);
    else
        fputs("null", json->out);
}

void json_integer(json_writer *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->out, "%" PRIu64, value);
}

void json_bool(json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void json_null(json_writer *json, const char *key) {
    json_string(json, key, NULL);
}
