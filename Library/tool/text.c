/* What the command shows to people. */
#include "tool.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#define BAR_WIDTH 40

hblock_status fail(hblock_error *error, hblock_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return error->status = status;
}

char *escape_text(const char *text, bool escapes_controls)
{
    char *escaped = malloc(4 * strlen(text) + 1), *end = escaped;
    while (escaped && *text) {
        wchar_t letter;
        const int length = (int)mbrtowc(&letter, text, strnlen(text, 4), &(mbstate_t){0});
        if (length > 0 && letter <= 0x10ffff && !(escapes_controls && iswcntrl((wint_t)letter))) {
            end = mempcpy(end, text, (size_t)length);
            text += length;
        } else {
            end += sprintf(end, "\\x%02x", (unsigned char)*text++);
        }
    }
    if (escaped)
        *end = '\0';
    return escaped;
}

void print_text(FILE *stream, const char *text)
{
    char *escaped = escape_text(text, true);
    fputs(escaped ? escaped : "(out of memory)", stream);
    free(escaped);
}

void show_progress(double fraction, void *context)
{
    (void)context;
    if (!isatty(STDERR_FILENO))
        return;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    if (fraction < 1)
        fprintf(stderr, "\r[%s] %3.0f%%", bar, 100 * fraction);
    else
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + 7, "");
}
