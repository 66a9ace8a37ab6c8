#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(hblock_error *error, hblock_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_prefix(hblock_error *error, const char *format, ...)
{
    if (!error)
        return;
    const hblock_error cause = *error;
    char context[sizeof cause.message / 2]; /* A long path must leave room for the cause. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", context, cause.message);
}

void error_name_file(hblock_error *error, const char *path)
{
    if (error && strncmp(error->message, path, strlen(path)) != 0)
        error_prefix(error, "%s", path);
}
