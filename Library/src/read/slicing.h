/* From a field's samples, in x, y and z, to indices in a dataset, in the file's order. */
#ifndef HBLOCK_READ_SLICING_H
#define HBLOCK_READ_SLICING_H

#include "base/box.h"
#include "decomp/layout.h"
#include "view/sampling.h"

/* The smallest box of stored samples that holds the samples in `box`. */
hblock_box stored_box_of(const sampling *samples, hblock_box box);
/* The samples that lie in a box of stored samples. */
hblock_box samples_within(const sampling *samples, hblock_box stored);

/* `box` lies within the block. The result has no targets yet. */
hyperslab_read hyperslab_read_of(const sampled_field *field, const stored_block *from,
                                 hblock_box box);
/* `place` starts at the block's first component, and components lie `component_bytes` apart. */
hyperslab_memory hyperslab_memory_of(const sampled_field *field, const stored_block *from,
                                     box_memory place, size_t component_bytes);
/* Where the borders of a dataset's chunks fall among the samples. */
void chunking_of(const sampling *samples, const stored_block *from, const storage *stored,
                 chunking chunks[3]);
/* The same for the borders between the blocks of a list. */
void chunking_of_blocks(const sampling *samples, const block_list *blocks, chunking chunks[3]);

/* The same for the coarsest leaves of a hierarchy, where the samples are cells at `scale`. */
void chunking_of_leaves(const sampling *samples, const hierarchy *levels, const int64_t scale[3],
                        chunking chunks[3]);

/* Cutting a box of periodic samples where the stored ones start again. */

/* It starts with `whole` and `box` set. */
typedef struct {
    const sampling *whole;
    hblock_box box;
    hblock_box part;  /* The samples between two seams. */
    sampling samples; /* The same ones, counted from 0 and with no period. */
    bool started;
} seam_walk;

bool seam_walk_next(seam_walk *walk);
/* The part of a place that the walk is at, counted as its `samples` are. The two must meet. */
box_memory seam_walk_place(const seam_walk *walk, box_memory place);

#endif
