/* Asking a helper program, whose crash or hang costs the caller nothing. The helper is spawned,
 * because the drivers of some RDMA fabrics do not survive a fork. */
#ifndef HBLOCK_BASE_TRIAL_H
#define HBLOCK_BASE_TRIAL_H

#include <sys/types.h>

#include "base/wire.h"

/* It starts zeroed, but for what the caller wants. One helper serves for many files. */
typedef struct {
    const struct run_settings
        *settings;      /* If set, the helper reads what a catalog will need, too. */
    hblock_texts lists; /* Or it reads these datasets, for a sidecar. */
    bool is_helper;     /* This process is the helper, and asks no other. */

    const char *program, *missing_program;
    pid_t helper;
    int line;
} trial;

typedef enum {
    TRIAL_DONE,
    TRIAL_NO_HELPER,
    TRIAL_NO_MEMORY,
    TRIAL_TOO_LARGE,
    TRIAL_CRASHED,
    TRIAL_STALLED
} trial_outcome;

/* The exit status of a helper that has made no progress for too long. */
#define TRIAL_STALLED_STATUS 124

/* Sends the question, and unpacks the answer into `memory`. */
trial_outcome trial_ask(trial *trials, const char *program, wire_message question,
                        wire_message answer, arena *memory);
void trial_end(trial *trials);

/* For the helper, whose line is its standard input. It starts with the greeting. */
bool trial_greet(int line);
trial_outcome trial_send(int line, wire_message message);
trial_outcome trial_receive(int line, wire_message message, arena *memory);

#endif
