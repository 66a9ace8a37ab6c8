/* What the command shows to people. */
#include "tool.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#define BAR_WIDTH 40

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
