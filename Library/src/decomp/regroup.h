/* From boxes that the ranks own, however they lie, to whole chunks. */
#ifndef HBLOCK_DECOMP_REGROUP_H
#define HBLOCK_DECOMP_REGROUP_H

#include "base/arena.h"
#include "base/box.h"
#include "base/comm.h"

typedef struct {
    const hblock_comm *comm;
    const int64_t *size, *chunk;
    size_t sample_bytes;
    const box_memory *own; /* With those of the other ranks, they must fill the size once. */
    size_t own_count;
    const int *receiver; /* NULL, or the rank that gets a copy of every chunk, all in `buffer`. */

    box_memory *chunks; /* Those that this rank gets. */
    size_t chunk_count, given;
    void *buffer;
    arena memory;
} regrouping;

/* Collective. It starts with the first seven members set. A chunk goes to the rank with the largest
 * part of it, and is not copied if that is the whole. Free it even after a failure. */
hblock_status regroup(regrouping *work, hblock_error *error);
/* Gives the next of those chunks, or an empty box. The context is the regrouping. */
hblock_status next_regrouped(void *context, box_memory *part, hblock_error *error);
void regrouping_free(regrouping *work);

#endif
