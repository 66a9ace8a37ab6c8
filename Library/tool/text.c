/* What the command shows to people. */
#include "tool.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

hblock_status fail(hblock_error *error, hblock_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return error->status = status;
}

void print_text(FILE *stream, const char *text)
{
    char *escaped = hblock_harmless_text(text);
    fputs(escaped ? escaped : "(out of memory)", stream);
    free(escaped);
}

void complain(const char *kind, const char *text)
{
    fprintf(stderr, "haloblock: %s", kind);
    print_text(stderr, text);
    fputc('\n', stderr);
}

bool is_worth_telling(const char *note)
{
    return strncmp(note, "Not a field", 11) != 0;
}
