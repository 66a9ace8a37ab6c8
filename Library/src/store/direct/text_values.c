#include "store/direct/text_values.h"

#include "base/text.h"
#include "base/types.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORD_BYTES 400

/* A double would round the long ones. */
static bool parse_integer(const char *word, hblock_type type, void *value)
{
    char *end;
    errno = 0;
    const uint64_t bits =
        *word == '-' ? (uint64_t)strtoll(word, &end, 10) : strtoull(word, &end, 10);
    return end > word && !*end && errno == 0 &&
           change_type(*word == '-' ? HBLOCK_INT64 : HBLOCK_UINT64, &bits, 1, type, value);
}

bool parse_value(const char *word, hblock_type type, void *value)
{
    if (!type_is_float(type) && parse_integer(word, type, value))
        return true;
    char *end, mended[MAX_WORD_BYTES];
    double number = read_decimal(word, &end);
    if (end > word && (*end == 'D' || *end == 'd')) { /* Fortran's exponent. */
        snprintf(mended, sizeof mended, "%.*se%s", (int)(end - word), word, end + 1);
        number = read_decimal(word = mended, &end);
    }
    if (type != HBLOCK_FLOAT32)
        return end > word && !*end && change_type(HBLOCK_FLOAT64, &number, 1, type, value);
    *(float *)value = (float)number; /* The largest float is printed as a little more. */
    return end > word && !*end;
}

static bool is_separator(char letter)
{
    return is_blank(letter) || letter == ',';
}

hblock_status parse_values(const char *text, size_t size, hblock_type type, char *values,
                           size_t count, hblock_error *error)
{
    size_t found = 0;
    for (const char *end = text + size; text < end; text++) {
        char word[MAX_WORD_BYTES];
        size_t length = 0;
        while (text < end && !is_separator(*text) && length + 1 < sizeof word)
            word[length++] = *text++;
        word[length] = '\0';
        if (length && found++ < count &&
            (strlen(word) != length || length + 1 == sizeof word ||
             !parse_value(word, type, values + (found - 1) * hblock_type_size(type))))
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "its text has \"%.40s\", which is no number of type %s", word,
                        hblock_type_name(type));
        if (text == end)
            break;
    }
    return found == count ? HBLOCK_OK
                          : FAIL(error, HBLOCK_ERROR_FORMAT, "its text has %zu numbers, not %zu",
                                 found, count);
}
