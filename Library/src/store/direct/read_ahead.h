/* Asking the system, in the background, to bring bytes into its cache before they are read. */
#ifndef HBLOCK_STORE_DIRECT_READ_AHEAD_H
#define HBLOCK_STORE_DIRECT_READ_AHEAD_H

#include <pthread.h>
#include <stdatomic.h>

#include "store/direct/dataset_map.h"

typedef struct {
    const char *path;
    int64_t address, size;
} byte_range;

/* It starts zeroed. */
typedef struct {
    arena memory;
    const char *path; /* Of the ranges that are being added. */
    byte_range *ranges;
    size_t count;
    int64_t bytes;
    pthread_t thread;
    bool is_running;
    atomic_bool must_stop;
} read_ahead;

/* Lists the bytes that the direct path would read. What memory has no room for is left out. */
void read_ahead_add(read_ahead *ahead, const char *path, const dataset_map *map,
                    const hyperslab_read *wanted);
void read_ahead_start(read_ahead *ahead);
/* Gives up on what has not been asked for yet, and empties the list. */
void read_ahead_stop(read_ahead *ahead);

#endif
