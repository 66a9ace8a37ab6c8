/* The arrays that a piece holds, and the boxes that they cover. */
#ifndef HBLOCK_READ_PIECE_HELD_H
#define HBLOCK_READ_PIECE_HELD_H

#include "read/piece/buffer_pool.h"
#include "read/read.h"

typedef struct {
    int index;
    bool on_cells;
    sampled_field field;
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
    bool is_flat[3];
    int64_t period[3]; /* In cells, on the axes that wrap; else 0. */
    int rank, pieces, ghost_levels;
    bool is_cropped;
    hblock_box crop; /* The cells that are kept of every block; all, unless it is cropped. */
    int64_t block_count;
    held_array *arrays; /* By index. */
    size_t array_count;
    hblock_block_place *places; /* One for each block. */
    uint64_t places_subject;    /* What they were worked out from. */
} held_values;

void held_sort(held_values *in);
/* NULL if the piece does not hold that array. */
held_array *held_find(const held_values *in, int index);
/* In both, the buffers of the arrays go to the pool. */
void held_drop_arrays(held_values *in, buffer_pool *spares);
void held_clear(held_values *in, buffer_pool *spares);

array_shape held_shape(const held_values *in, bool on_cells, int ghost_levels);
hblock_box held_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot);
/* The samples that the crop keeps. */
hblock_box held_crop(const held_values *in, bool on_cells);
/* From the cuts. A crop may leave a rank with no block. */
int64_t held_block_count(const held_values *in);
size_t held_bytes(const held_values *in, const held_array *values, int64_t slot);

/* Across a seam, ghosts reach no further than one period. */
void held_ghost_widths(const held_values *in, int ghost_levels, int64_t widths[3]);
box_memory held_memory(const held_values *in, const held_array *values, int64_t slot);

void for_each_buffer(const hblock_block_place *place, void (*action)(void *buffer));

#endif
