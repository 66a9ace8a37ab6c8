/* Working on a field brick by brick. The thread that decodes a brick also works on it, while it is
 * in that core's cache. */
#ifndef HBLOCK_READ_BRICKS_H
#define HBLOCK_READ_BRICKS_H

#include "read/reading.h"

/* A lattice of boxes that covers a field's samples. Each is made of whole chunks, if those are
 * compressed. */
typedef struct {
    int64_t counts[3];
    int64_t *cuts[3]; /* One more than the bricks on each axis. They last as the reading does. */
    int64_t most_samples; /* In any brick. */
    int threads;          /* That may carry out tasks at once. */
    int raw_axis; /* If any part of a brick is cheap to read: the slowest in the file. Else -1. */
} bricks;

/* Collective. Cuts the first field into bricks, and finds where all the fields' values lie. */
hblock_status bricks_begin(reading *shared, const sampled_field fields[], size_t count,
                           bricks *made, hblock_error *error);

static inline int64_t brick_count(const bricks *all)
{
    return all->counts[0] * all->counts[1] * all->counts[2];
}

/* Bricks are numbered with x fastest. */
hblock_box brick_box(const bricks *all, int64_t number);

/* `own` is a reading with which this thread may call reading_fill for those fields. */
typedef hblock_status brick_task(reading *own, int thread, int64_t item, void *context,
                                 hblock_error *error);

/* Collective. Carries out this rank's items, from 0 to `items` - 1, on up to `threads` threads,
 * which is 1 or that of the bricks. It shows progress, and stops at a failure or an abort. */
hblock_status bricks_run(reading *shared, int threads, int64_t items, brick_task *task,
                         void *context, hblock_error *error);

#endif
