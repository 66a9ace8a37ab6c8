/* Letter case in ASCII alone. The application may have chosen a locale, such as Turkish, in which I
 * is not i. */
#ifndef HBLOCK_BASE_ASCII_H
#define HBLOCK_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline char ascii_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool is_letter_or_digit(char letter)
{
    return (letter >= '0' && letter <= '9') ||
           (ascii_lower(letter) >= 'a' && ascii_lower(letter) <= 'z');
}

/* Compares at most `length` bytes. */
static inline bool starts_alike(const char *a, const char *b, size_t length)
{
    for (; length > 0 && *a && ascii_lower(*a) == ascii_lower(*b); length--)
        a++, b++;
    return length == 0 || *a == *b;
}

static inline bool is_alike(const char *a, const char *b)
{
    return starts_alike(a, b, SIZE_MAX);
}

#endif
