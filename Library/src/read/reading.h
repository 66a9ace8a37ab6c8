/* One request to read. It owns the open files, the maps and the progress, so that each file and
 * dataset is opened once. */
#ifndef HBLOCK_READ_READING_H
#define HBLOCK_READ_READING_H

#include "base/comm.h"
#include "decomp/exchange.h"
#include "read/changes.h"
#include "store/datasets.h"
#include "store/direct/chunk_cache.h"
#include "view/view.h"

/* What one rank has found out about a dataset at one step, for all. */
typedef struct {
    storage stored;
    bool is_mapped;
    dataset_map map;
} known_dataset;

typedef struct {
    const hblock_comm *comm;
    const view *view;
    open_files files;
    read_job job;
    arena memory;
    table known;
    seen_files seen;
    bool trusts_scans;      /* They have just been made, of files that only grow. */
    const bool *is_aborted; /* NULL, or what the progress callback sets to stop work on bricks. */
} reading;

#define ABORTED "the work was aborted"

/* ---- reading.c ------------------------------------------------------------------------------- */

/* `options` may be NULL. */
reading reading_begin(const hblock_comm *comm, const view *chosen, chunk_cache *cache,
                      const hblock_read_options *options);
/* Closes the files, and forgets the datasets. Reading may go on afterwards. */
void reading_end(reading *shared);
/* Collective. As comm_use_file. Where ranks take turns, each closes its files after its turn. */
hblock_status reading_turn(reading *shared,
                           hblock_status (*use)(void *context, hblock_error *error), void *context,
                           hblock_error *error);
/* Collective. Fails if `status` is a failure on any rank, or if their fingerprints differ. */
hblock_status reading_agree(const reading *shared, hblock_status status, uint64_t fingerprint,
                            hblock_error *error);
/* As require_described. `run` may be NULL, if the file is checked for another block. */
hblock_status reading_check(reading *shared, const catalog *run, const stored_block *block,
                            hblock_error *error);

/* ---- maps.c: finding where values lie, once for all ranks and for all their blocks ----------- */

/* Collective. Rank 0 describes and maps each component that is one dataset, and tells the others.
 * `parts` has the samples of each field that will be read, or is NULL for all. */
hblock_status share_maps(reading *shared, const sampled_field fields[], const hblock_box parts[],
                         size_t count, hblock_error *error);
/* NULL if nothing has been shared about the block's dataset at the field's step. */
const known_dataset *find_known(const reading *shared, const sampled_field *field,
                                const stored_block *block);

/* ---- boxes.c: reading with no other rank's help ---------------------------------------------- */

/* Where the borders of the field's chunks fall among its samples, and how it is stored. */
hblock_status describe_field(reading *shared, const sampled_field *field, chunking chunks[3],
                             storage *stored, hblock_error *error);
/* Fills a list of boxes, which lie within `around`. Each chunk in that is decoded once. */
hblock_status reading_fill(reading *shared, const sampled_field *field, hblock_box around,
                           const box_memory places[], size_t count, hblock_error *error);
/* The same for a refined field, with boxes that are each at a level of their own. */
struct canvas;
hblock_status reading_fill_canvases(reading *shared, const sampled_field *field,
                                    struct canvas *canvases, size_t count, hblock_error *error);
/* The blocks of the first component that is not a constant, or NULL. */
const block_list *first_stored_blocks(const stored_field *field);

/* ---- arrays.c: each rank's share from the file, and the rest from its neighbours ------------- */

/* Keeps a plan from one read to the next. It starts zeroed. */
typedef struct {
    exchange *exchange;
    uint64_t fingerprint;
    uint64_t cuts; /* Of the parts that the ranks read. All must have the same. */
} plan_cache;

typedef struct {
    sampled_field field;
    array_shape shape;
    int rank;
    void *const *blocks;
    plan_cache *plan; /* NULL if the ghosts come from the file. Otherwise run its exchange next. */
} array_read;

hblock_status read_own_share(reading *shared, const array_read *read, hblock_error *error);
/* Collective. As hblock_read_as, or with a NULL type as hblock_read. */
hblock_status read_array(reading *shared, int step, const char *name, const hblock_type *type,
                         const hblock_layout *layout, const hblock_ghosts *ghosts,
                         void *const blocks[], hblock_error *error);

/* ---- visit.c: going through fields in bounded memory ----------------------------------------- */

#define MOST_VISITED 3

/* Batches of whole chunks, which are dealt round the ranks. The fields have the same samples. */
typedef struct {
    reading *shared;
    const sampled_field *fields;
    size_t count;
    const int64_t *unit; /* NULL, or the samples at whose multiples batches are cut instead. */

    chunking grain[3];
    int64_t grains[3], next;
    box_memory values[MOST_VISITED]; /* Of each field, in the present batch. */
} batch_walk;

/* Collective. It starts with the first four members set. End it even after a failure. */
hblock_status batches_begin(batch_walk *walk, hblock_error *error);
/* Reads this rank's next batch. After the last, the boxes are empty. */
hblock_status batches_next(batch_walk *walk, hblock_error *error);
void batches_end(batch_walk *walk);

typedef void batch_visitor(const box_memory values[], void *context);
/* Collective. Hands each of this rank's batches to the visitor. */
hblock_status reading_visit(reading *shared, const sampled_field fields[], size_t count,
                            batch_visitor *visitor, void *context, hblock_error *error);

/* ---- local.c: local arrays ------------------------------------------------------------------- */

/* As hblock_read_block. */
hblock_status read_local_block(reading *shared, int step_index, const char *name, int64_t block,
                               void *values, hblock_error *error);
/* Reads a range of the values of all its blocks, counted as if they lay end to end. */
hblock_status read_local_range(reading *shared, const local_array *local, int64_t first,
                               int64_t count, void *values, hblock_error *error);

#endif
