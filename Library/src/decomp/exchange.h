/* Carries out a plan on arrays in memory. */
#ifndef HBLOCK_DECOMP_EXCHANGE_H
#define HBLOCK_DECOMP_EXCHANGE_H

#include "base/box.h"
#include "base/comm.h"
#include "decomp/layout.h"

/* One array for each of a rank's blocks, covering the block and its margins. */
typedef struct {
    hblock_layout layout;
    ghost_widths widths;
} array_shape;

typedef enum { MOVE_FASTEST, MOVE_PACKED, MOVE_DATATYPE } move_method;

typedef struct {
    hblock_layout held; /* Who has each sample at the start. Its blocks are numbered as `from`'s. */
    array_shape from, to;
    bool in_place; /* The two sets of arrays are the same memory. */
    size_t sample_bytes;
    int rank;
    move_method method;
} exchange_spec;

typedef struct exchange exchange;

/* A halo exchange: each block holds its own samples, in the array that gets the ghosts. */
exchange_spec exchange_in_place(const array_shape *shape, size_t sample_bytes, int rank);
box_memory block_memory(const array_shape *shape, int rank, int64_t slot, void *data,
                        size_t sample_bytes);

/* Makes no collective call. */
hblock_status exchange_create(const exchange_spec *spec, exchange **made, hblock_error *error);
void exchange_destroy(exchange **doomed);

/*
 * Where a held block reaches outside its array, the caller puts those samples straight where they
 * are bound. This lists such places for one block, if `places` is not NULL, and counts them.
 */
size_t exchange_overhang(const exchange *run, int64_t slot, void *const to[], box_memory places[]);

hblock_status exchange_begin(exchange *run, const hblock_comm *comm, void *const from[],
                             void *const to[], hblock_error *error);
hblock_status exchange_end(exchange *run, hblock_error *error);
hblock_status exchange_run(exchange *run, const hblock_comm *comm, void *const from[],
                           void *const to[], hblock_error *error);

#endif
