/* Trying a risky action in a child process, whose crash or hang costs the caller nothing. */
#ifndef HBLOCK_BASE_TRIAL_H
#define HBLOCK_BASE_TRIAL_H

#include "base/error.h"

/*
 * Gives the action's status and message, or FORMAT and `if_it_dies`. What the child prints is not
 * shown. If no child can be started, this succeeds.
 */
hblock_status try_in_child(hblock_status (*action)(void *context, hblock_error *error),
                           void *context, int64_t cpu_seconds, const char *if_it_dies,
                           hblock_error *error);

#endif
