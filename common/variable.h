/* A plugin's environment variables, which a privileged process ignores. */
#ifndef COMMON_VARIABLE_H
#define COMMON_VARIABLE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct word {
    const char *text;
    int length;
} word;

/* A variable's value without the spaces around it. Its length is 0 if it is unset. */
static inline word variable_read(const char *name) {
    static const char spaces[] = " \t\n\v\f\r";
    const char *text = secure_getenv(name);
    if (!text)
        return (word){"", 0};
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length && strchr(spaces, text[length - 1]))
        length--;
    return (word){text, (int)length};
}

/* `name` is in lower case. strncasecmp would follow the locale, in some of which I is not i. */
static inline bool word_is(word given, const char *name) {
    for (int i = 0; i < given.length; i++) {
        char letter = given.text[i];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != name[i])
            return false;
    }
    return name[given.length] == '\0';
}

#endif
