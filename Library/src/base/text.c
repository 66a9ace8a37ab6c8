#include "base/text.h"

#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The bytes of the character that starts there, or 0 if it is not to be shown. */
static size_t character_length(iconv_t decoder, const char *at, const char *kept_controls)
{
    wchar_t letter = 0;
    size_t left = strnlen(at, 4), room = sizeof letter;
    char *in = (char *)at, *out = (char *)&letter;
    iconv(decoder, &in, &left, &out, &room);
    const bool is_shown = letter < ' ' ? strchr(kept_controls, *at) != NULL
                                       : letter < 0x7f || (letter >= 0xa0 && letter <= 0x10ffff &&
                                                           (letter | 1) != 0xffff);
    return is_shown ? (size_t)(in - at) : 0;
}

static const char *escaped(arena *memory, const char *text, const char *kept_controls)
{
    const char *at = text;
    while ((*at >= ' ' && *at < 0x7f) || (*at && strchr(kept_controls, *at)))
        at++;
    if (!*at)
        return text;
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return NULL;
    char *made = arena_alloc(memory, strlen(text) + 1, 4), *end = made;
    for (at = text; made && *at;) {
        const size_t length = character_length(decoder, at, kept_controls);
        end = length ? mempcpy(end, at, length) : end + sprintf(end, "\\x%02x", (unsigned char)*at);
        at += length ? length : 1;
    }
    iconv_close(decoder);
    return made;
}

const char *valid_name(arena *memory, const char *name)
{
    return escaped(memory, name, "");
}

const char *valid_text(arena *memory, const char *text)
{
    return escaped(memory, text, "\n\t\r");
}

void mend_message(hblock_error *error)
{
    arena memory = {0};
    const char *valid = error ? valid_text(&memory, error->message) : NULL;
    if (valid && valid != error->message)
        snprintf(error->message, sizeof error->message, "%s", valid);
    arena_free(&memory);
}

char *hblock_harmless_text(const char *text)
{
    arena memory = {0};
    const char *valid = valid_name(&memory, text);
    char *copy = valid ? strdup(valid) : NULL;
    arena_free(&memory);
    return copy;
}

bool texts_add(arena *memory, hblock_texts *list, const char *text)
{
    const char **items =
        text ? arena_grow(memory, (void *)list->items, list->count, sizeof text) : NULL;
    if (items) {
        items[list->count++] = text;
        list->items = items;
    }
    return items != NULL;
}

void name_list_add(name_list *list, const char *name)
{
    enum { ROOM_FOR_COUNT = 40 };
    if (list->unlisted || list->length + strlen(name) + ROOM_FOR_COUNT > sizeof list->text)
        list->unlisted++;
    else
        list->length +=
            (size_t)sprintf(list->text + list->length, "%s%s", list->length ? ", " : "", name);
}

const char *name_list_text(name_list *list)
{
    if (list->unlisted)
        sprintf(list->text + list->length, " and %zu more", list->unlisted);
    return list->text;
}

/* The C locale is a constant, so this allocates nothing. */
double read_decimal(const char *text, char **end)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}
