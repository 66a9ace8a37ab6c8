/* Refined meshes that are given as a list of blocks, each with its own origin and spacing. */
#ifndef HBLOCK_CATALOG_REFINED_BLOCK_LISTS_H
#define HBLOCK_CATALOG_REFINED_BLOCK_LISTS_H

#include "catalog/builder.h"

typedef struct {
    stored_block stored;          /* Its box has the samples that count. */
    double origin[3], spacing[3]; /* Of sample 0. The spacing is 0 on an axis that it lacks. */
    int64_t ghosts[3];            /* Outer layers that count only where no other block has them. */
    const stored_component *like; /* NULL, or the component of which it is a part. */
} placed_block;

typedef struct {
    placed_block *items;
    size_t count;
} placed_blocks;

/* What lies at a block's origin. */
typedef enum {
    ORIGIN_UNKNOWN,
    ORIGIN_SAMPLE, /* A point or a centre. */
    ORIGIN_POINT,
    ORIGIN_CENTRE,
    ORIGIN_CORNER
} origin_kind;

/* All of a dataset. `axes` has a letter for each of its axes, of which one may be i. */
placed_block whole_block(builder *b, const scanned_file *file, const node *dataset,
                         const char *axes);
/* `box` lies within the block's. */
stored_block part_of_block(stored_block block, hblock_box box);
/* Appends the blocks to the field as one component, sorts them, and settles an open `kind`. If it
 * `is_guess` that they are blocks, this fails for copies, pyramids and scattered boxes too. */
hblock_status join_blocks(builder *b, placed_blocks blocks, bool is_guess, origin_kind *kind,
                          stored_field *field);

/* The blocks of all fields and steps of a file. Only `is_guess` is set at first. */

typedef struct {
    bool is_guess;
    struct {
        struct listed_field **items;
        size_t count;
    } fields;
    table by_step, kinds, tables;
    double values; /* In the blocks that were found by their attributes' names. */
} block_series;

/* The step's `number` tells it from others, or else its `time`. Each may be NaN. */
void list_block(builder *b, block_series *series, const char *key, double time, double number,
                origin_kind kind, placed_block block);
/* Adds no step if it fails to join a field. */
hblock_status add_block_steps(builder *b, block_series *series);
/* Tells the user of a dataset that is in no list. */
void leave_out_of_blocks(builder *b, const node *dataset);

/* Finding blocks by the names of their attributes. */

/* Reads the origin and spacing, x first, that `holder` gives a block of that many axes. */
bool read_block_place(const node *holder, int axis_count, double origin[3], double spacing[3]);
/* Lists each block of an array that lies beside a table of origins and one of spacings. Their
 * columns may be `z_first`. It lists nothing if there are no such tables. */
hblock_status list_stacked_blocks(builder *b, block_series *series, const node *dataset,
                                  const char *key, origin_kind kind, bool z_first);
/* Takes a file of no known dialect as a list of blocks if it is one, and else as plain. */
hblock_status interpret_blocks_or_plain(builder *b);

#endif
