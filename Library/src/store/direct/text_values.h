/* Values that a file holds as text. */
#ifndef HBLOCK_STORE_DIRECT_TEXT_VALUES_H
#define HBLOCK_STORE_DIRECT_TEXT_VALUES_H

#include "base/error.h"

static inline bool is_blank(int letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/* False unless all of the word is a number that the type holds. */
bool parse_value(const char *word, hblock_type type, void *value);
/* The text must be exactly `count` numbers, with blanks or commas between. */
hblock_status parse_values(const char *text, size_t size, hblock_type type, char *values,
                           size_t count, hblock_error *error);

#endif
