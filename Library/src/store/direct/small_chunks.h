/* Gathering small chunks, so that those which are neighbours in the file take one read. */
#ifndef HBLOCK_STORE_DIRECT_SMALL_CHUNKS_H
#define HBLOCK_STORE_DIRECT_SMALL_CHUNKS_H

#include "store/direct/chunk_workers.h"

/* The chunks of one read that are waiting. It starts zeroed. Free its items at the end. */
typedef struct {
    chunk_task *items;
    size_t count, capacity;
} small_chunks;

/* Whether the chunk is better read whole, with its neighbours. */
bool chunk_is_small(const chunk_task *task);
/* This may submit those that are waiting. */
hblock_status small_chunks_add(small_chunks *waiting, const chunk_task *task,
                               chunk_workers *workers, hblock_error *error);
hblock_status small_chunks_submit(small_chunks *waiting, chunk_workers *workers,
                                  hblock_error *error);

#endif
