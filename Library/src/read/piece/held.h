/* The arrays that a piece holds, the boxes that they cover, and the steps that make them. */
#ifndef HBLOCK_READ_PIECE_HELD_H
#define HBLOCK_READ_PIECE_HELD_H

#include "read/curved/curved.h"
#include "read/refined/refined.h"
#include "store/direct/read_ahead.h"

#define POOL_SIZE 64

/* Buffers of earlier steps, kept so that the next step need not fault in fresh pages. */
typedef struct {
    void *buffers[POOL_SIZE];
    size_t count;
} buffer_pool;

typedef struct {
    int index;
    bool on_cells;
    sampled_field field; /* It points into the catalog, and so lasts for one request. */
    size_t sample_bytes;
    uint64_t identity; /* Of its values. */
    void **blocks;
    plan_cache plan;
    hblock_cost cost;
} held_array;

typedef struct {
    int level;
    hblock_box cells, domain; /* Both count the samples of that level. */
} refined_block;

/* What a piece holds after one request. */
typedef struct {
    uint64_t subject; /* The file, selection and rank that the values belong to. */
    hblock_layout cells;
    refined_block *refined; /* NULL, or the blocks that it has in place of those of the layout. */
    /* NULL, or the loose block that each of those is cut from. It lasts for one request. */
    selected_mesh *loose;
    deal *dealt;
    uint64_t edition; /* Of the view that the deal was made from. */
    bool z_falls;     /* The stored samples are shown in reverse on z. */
    bool is_mirrored; /* The mesh has been turned over since it was cut, and the cuts with it. */
    bool is_flat[3];
    int64_t period[3]; /* In cells, on the axes that wrap; else 0. */
    int rank, pieces, ghost_levels;
    bool is_cropped;
    hblock_box crop; /* The cells that are kept of every block; all, unless it is cropped. */
    int64_t block_count;
    held_array *arrays; /* By index. */
    size_t array_count;
    block_place *places;     /* One for each block. */
    uint64_t places_subject; /* What they were worked out from. */
} held_values;

/* ---- held.c ---------------------------------------------------------------------------------- */

/* NULL if the piece does not hold that array. */
held_array *held_find(const held_values *in, int index);
/* In both, the buffers of the arrays go to the pool. */
void held_drop_arrays(held_values *in, buffer_pool *spares);
void held_clear(held_values *in, buffer_pool *spares);

array_shape held_shape(const held_values *in, bool on_cells, int ghost_levels);
hblock_box held_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot);
/* The samples that the crop keeps. */
hblock_box held_crop(const held_values *in, bool on_cells);
size_t held_bytes(const held_values *in, const held_array *values, int64_t slot);

/* Across a seam, ghosts reach no further than one period. */
void held_ghost_widths(const held_values *in, int ghost_levels, int64_t widths[3]);
box_memory held_memory(const held_values *in, const held_array *values, int64_t slot);

/* ---- held_buffers.c -------------------------------------------------------------------------- */

/* Takes over the caller's reference. */
void pool_put(buffer_pool *spares, void *buffer);
/* Lets go of the `oldest` buffers that were put first, and of all that others have released. */
void pool_trim(buffer_pool *spares, size_t oldest);
/* Collective. Fails if the ranks of a machine need more than it has. */
hblock_status check_memory(const hblock_comm *comm, const held_values *next, bool is_curved,
                           hblock_error *error);
/* Takes over the buffers of `reused` where they serve, and then looks in the pool. */
hblock_status find_buffers(const held_values *next, const held_values *reused, buffer_pool *spares,
                           size_t oldest_spares, hblock_error *error);

/* ---- The steps of a read, which are all collective ------------------------------------------- */

/* Crops `next` to the `asked` points and a margin, unless that would save nothing or the ranks ask
 * for different parts. The cuts stay those of the whole mesh. `asked` may be NULL. */
void choose_crop(const hblock_comm *comm, const held_values *held, const selected_mesh *selected,
                 const hblock_box *asked, held_values *next);
/* Gives `next` its blocks: those of `kept`, unless that is NULL. */
hblock_status cut_mesh(reading *shared, const selected_mesh *selected, held_values *kept,
                       held_values *next, hblock_error *error);
hblock_status fill_arrays(reading *shared, const held_values *held, held_values *next,
                          hblock_error *error);
/* It also turns the vectors that `next` has not taken over from `earlier`. */
hblock_status place_blocks(reading *shared, const selected_mesh *selected,
                           const held_values *earlier, held_values *next, hblock_error *error);
/* Starts to fetch what this rank would read of the held arrays at that step, if there is one. A
 * failure only costs the gain. */
void look_ahead(read_ahead *ahead, reading *shared, int step, const held_values *held);

/* Whether the array's components are turned into Cartesian ones once it has been read. */
static inline bool is_turned(const sampled_field *field)
{
    const vector_turning *turning = &field->at.stored->turning;
    return turning->negates_third || turning->by_grid || turning->by_system;
}

#endif
