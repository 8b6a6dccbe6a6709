#include "tools/bench/json.h"

#include <inttypes.h>
#include <math.h>

/* The length of the well-formed UTF-8 sequence that `text` starts with, or 0 (Unicode, table 3-7). */
static size_t utf8_length(const unsigned char *text) {
    unsigned char lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < lowest || text[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static void write_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = utf8_length(at);
        if (length == 0)
            fputs("\\ufffd", out);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else if (*at < 0x20)
            fprintf(out, "\\u%04x", *at);
        else
            fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    fputc('"', out);
}

static void begin_value(json_writer *json, const char *key) {
    if (json->depth > 0)
        fprintf(json->out, "%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    if (key) {
        write_quoted(json->out, key);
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
        write_quoted(json->out, value);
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
