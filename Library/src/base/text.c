#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the character that starts there, or 0 if XML does not allow it. */
static size_t character_length(const unsigned char *at)
{
    if (*at < 0x80)
        return *at >= ' ' || *at == '\n' || *at == '\t' || *at == '\r';
    const size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    unsigned code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_allowed = code >= least[length] && code <= 0x10ffff &&
                            (code < 0xd800 || code > 0xdfff) && (code | 1) != 0xffff;
    return is_allowed ? length : 0;
}

const char *valid_text(arena *memory, const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    while (*at && character_length(at))
        at += character_length(at);
    if (!*at)
        return text;
    char *made = arena_alloc(memory, strlen(text) + 1, 4), *end = made;
    for (at = (const unsigned char *)text; made && *at;) {
        const size_t length = character_length(at);
        if (length)
            end = mempcpy(end, at, length);
        else if (*at < 0xa0)
            end += snprintf(end, 5, "\\x%02x", *at);
        else
            end += snprintf(end, 3, "%c%c", 0xc0 | *at >> 6, 0x80 | (*at & 0x3f));
        at += length ? length : 1;
    }
    return made;
}

const char *const *valid_texts(arena *memory, const char *const texts[], size_t count)
{
    const char **made = ARENA_NEW(memory, const char *, count + 1);
    for (size_t i = 0; made && i < count; i++)
        if (!(made[i] = valid_text(memory, texts[i])))
            return NULL;
    return made;
}
