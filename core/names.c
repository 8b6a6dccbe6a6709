#include "names.h"

#include "text.h"

enum { NAME_BYTES_MAX = 255 };

static weft_status check_name(name next, const name *earlier, size_t count) {
    if (next.length == 1 && next.start[0] == 'i')
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "names has i, which is the index; give that argument another name");
    if (strncmp(next.start, "weft_", 5) == 0 || strncmp(next.start, "WEFT_", 5) == 0)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "names has %.*s, but those that start with %.5s are Weft's; choose another", next.length,
                    next.start, next.start);
    for (size_t i = 0; i < count; i++)
        if (earlier[i].length == next.length && memcmp(earlier[i].start, next.start, next.length) == 0)
            return FAIL(WEFT_INVALID_ARGUMENT, "names has %.*s twice; give each argument its own",
                        next.length, next.start);
    return WEFT_OK;
}

weft_status names_parse(const char *list, size_t count, name *out) {
    const char *rest = list ? text_skip_mark(list) : "";
    size_t found = 0;
    for (rest += strspn(rest, TEXT_SPACES); *rest; found++) {
        size_t length = text_identifier_span(rest);
        const char *after = rest + length + strspn(rest + length, TEXT_SPACES);
        if (length == 0 || length > NAME_BYTES_MAX || (*after != ',' && *after != '\0'))
            return FAIL(
                WEFT_INVALID_ARGUMENT,
                "names is malformed at \"%.40s\"; write identifiers with commas between, and no types, "
                "such as \"y, s, x\"",
                rest);
        if (found < count) {
            out[found] = (name){rest, (int)length};
            TRY(check_name(out[found], out, found));
        }
        rest = *after ? after + 1 + strspn(after + 1, TEXT_SPACES) : after;
    }
    if (found != count)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "names has %zu names, but there are %zu arguments; give each one name", found, count);
    return WEFT_OK;
}
