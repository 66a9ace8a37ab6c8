/* Trying a file in a helper program, whose crash or hang costs the caller nothing. The helper is
 * spawned, because the drivers of some RDMA fabrics do not survive a fork. */
#ifndef HBLOCK_BASE_TRIAL_H
#define HBLOCK_BASE_TRIAL_H

#include <sys/types.h>

#include "haloblock.h"

/* It starts zeroed. One helper serves for many files, until one of them fails. */
typedef struct {
    pid_t helper;
    int line;
    bool has_no_helper;
} trial;

/* Gives the helper's status and message, or FORMAT and `if_it_dies`. If no helper can be started,
 * this succeeds. */
hblock_status trial_ask(trial *trials, const char *path, int64_t cpu_seconds,
                        const char *if_it_dies, hblock_error *error);
void trial_end(trial *trials);

/* The helper's side. It answers until the caller hangs up, and then ends the process. */
__attribute__((noreturn)) void trial_serve(hblock_status (*action)(const char *path,
                                                                   hblock_error *error));

#endif
