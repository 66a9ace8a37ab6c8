/* Reading one array: each rank's share from the file, and the rest from its neighbours. */
#ifndef HBLOCK_READ_READ_H
#define HBLOCK_READ_READ_H

#include "decomp/exchange.h"
#include "read/reading.h"
#include "view/sampling.h"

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

/* All samples of the array with that name. */
hblock_status find_whole_array(const hblock_file *file, int step, const char *name,
                               sampled_field *field, hblock_error *error);
/* Fails if the catalog has found a problem with the field. */
hblock_status check_readable(const sampled_field *field, hblock_error *error);
/* Where the borders of the field's chunks fall among its samples. */
hblock_status look_at_chunks(reading *shared, const sampled_field *field, chunking chunks[3],
                             hblock_error *error);
/* The same, and how its first dataset is stored. */
hblock_status describe_field(reading *shared, const sampled_field *field, chunking chunks[3],
                             storage *stored, hblock_error *error);
/* Reads one box, with no other rank's help. The field must be readable. */
hblock_status read_box_alone(reading *shared, const sampled_field *field, box_memory place,
                             hblock_error *error);
/* Collective. As hblock_read. */
hblock_status read_by_name(const hblock_comm *comm, reading *shared, const hblock_file *file,
                           int step, const char *name, const hblock_layout *layout,
                           const hblock_ghosts *ghosts, void *const blocks[], hblock_error *error);
/* Collective. If `comm` has fewer ranks than the layout, the ghosts come from the file. */
hblock_status read_array(const hblock_comm *comm, const array_read *read, reading *shared,
                         hblock_error *error);
/* Collective. Fails, naming the file, unless all ranks give the same fingerprint. */
hblock_status require_same_contents(const hblock_comm *comm, const char *path, uint64_t fingerprint,
                                    hblock_error *error);
/* Collective. Fails unless all ranks see the same array and the same samples of it. */
hblock_status require_same_array(const hblock_comm *comm, const sampled_field *field,
                                 hblock_error *error);

#endif
