/* Reading one array: each rank's share from the file, and the rest from its neighbours. */
#ifndef HBLOCK_READ_READ_H
#define HBLOCK_READ_READ_H

#include "decomp/exchange.h"
#include "read/sampling.h"

/* Keeps a plan from one read to the next. It starts zeroed. */
typedef struct {
    exchange *exchange;
    uint64_t fingerprint;
} plan_cache;

typedef struct {
    sampled_field field;
    array_shape shape;
    int rank;
    void *const *blocks;
    plan_cache *plan;
} array_read;

/* `sharers` ranks use this rank's cores. `options` may be NULL. */
read_job job_of(const hblock_read_options *options, int sharers);
/* Opens the file for a moment, to see how the array is chunked. */
hblock_status look_at_chunks(const sampled_field *field, chunking chunks[3], hblock_error *error);
/* Reads some samples alone. */
hblock_status read_box_alone(const sampled_field *field, box_memory place, read_job *job,
                             hblock_error *error);
/* Collective. If `comm` has fewer ranks than the layout, the ghosts come from the file. */
hblock_status read_array(const hblock_comm *comm, const array_read *read, read_job *job,
                         hblock_error *error);
/* Collective. Fails, naming the file, unless all ranks give the same fingerprint. */
hblock_status require_same_contents(const hblock_comm *comm, const char *path, uint64_t fingerprint,
                                    hblock_error *error);
/* Collective. Fails unless all ranks see the same array and the same samples of it. */
hblock_status require_same_array(const hblock_comm *comm, const sampled_field *field,
                                 hblock_error *error);

#endif
