/* Stored blocks, and finding those that meet a box without looking at them all. */
#ifndef HBLOCK_CATALOG_BLOCKS_H
#define HBLOCK_CATALOG_BLOCKS_H

#include "catalog/packing.h"
#include "store/scanned_file.h"

/* What the blocks of one dataset, or of many like it, have in common. */
typedef struct {
    /* What each axis on disk is: x, y, z, c (components), t (time) or i (one fixed index). */
    char axes[MAX_AXES];
    packing packing;
    const scanned_file *sidecar; /* NULL unless one describes the blocks. */
    int64_t components;          /* How many entries of a c axis are used. */
    int64_t
        step[MAX_DATASET_AXES]; /* Between the dataset's indices of neighbouring samples; 0 is 1. */
    int member; /* The one member of a compound that is read, counted from 1; or 0 for all. */
} block_form;

/* A dataset, or a part of one, that holds a box of a field's samples. */
typedef struct {
    const scanned_file *file;
    const node *dataset;
    const block_form *form;
    hblock_box box; /* In the index space of its level. */
    /* The dataset's indices of the sample at box.lo. A step's time index is added on the t axis. */
    int64_t start[MAX_DATASET_AXES];
    int level;
} stored_block;

/* The blocks of one level must not overlap. A list is never empty. */
typedef struct {
    const stored_block *items;
    size_t count;
    hblock_box bounds; /* Of the blocks of level 0. */
    /* On each axis, the width of the lattice on which all blocks start, or 0 if there is none. */
    int64_t lattice[3];
    const struct block_group *groups;
} block_list;

/* Sorts `items`, and makes an index of them in `memory`. False if that runs out. */
bool blocks_index(arena *memory, stored_block items[], size_t count, block_list *list);

typedef hblock_status block_visit(const stored_block *block, void *context);
/* Visits each block of that level that meets the box, and stops at the first failure. */
hblock_status blocks_meeting(const block_list *list, int level, hblock_box box, block_visit *visit,
                             void *context);

/* The length of a block's dataset on the axis with that letter, or 0 if it has no such axis. */
int64_t block_axis_length(const stored_block *block, char letter);

/* Orders two corners along a curve that fills space, as qsort wants. */
int compare_on_curve(const int64_t a[3], const int64_t b[3]);

#endif
