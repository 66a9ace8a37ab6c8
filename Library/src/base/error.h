#ifndef HBLOCK_BASE_ERROR_H
#define HBLOCK_BASE_ERROR_H

#include "haloblock.h"

__attribute__((format(printf, 3, 4))) void error_set(hblock_error *error, hblock_status status,
                                                     const char *format, ...);
/* Puts "<context>: " before the message. */
__attribute__((format(printf, 2, 3))) void error_prefix(hblock_error *error, const char *format,
                                                        ...);

/* The same with a path, unless the message starts with it. */
void error_name_file(hblock_error *error, const char *path);

#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), status)
#define FAIL_MEMORY(error) FAIL(error, HBLOCK_ERROR_MEMORY, "out of memory")

/* Fails as `failure` says, unless that is NULL or no failure. */
static inline hblock_status error_pass_on(const hblock_error *failure, hblock_error *error)
{
    return failure && failure->status ? FAIL(error, failure->status, "%s", failure->message)
                                      : HBLOCK_OK;
}

static inline char axis_letter(int axis)
{
    return "xyz"[axis];
}

/* Only where there is nothing to release, and no rank is left waiting. */
#define TRY(call)                     \
    do {                              \
        hblock_status tried = (call); \
        if (tried != HBLOCK_OK)       \
            return tried;             \
    } while (0)

#endif
