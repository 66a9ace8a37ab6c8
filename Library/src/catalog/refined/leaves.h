/* Finding the leaves of a hierarchy. */
#ifndef HBLOCK_CATALOG_REFINED_LEAVES_H
#define HBLOCK_CATALOG_REFINED_LEAVES_H

#include "catalog/builder.h"

/* A hierarchy of one level, with room for its patches. The dialect fills in the rest. */
hblock_status new_hierarchy(builder *b, int64_t patch_count, hierarchy **made);
/* Adds a level that is `ratio` times as fine as the last. */
hblock_status add_level(builder *b, hierarchy *levels, const double ratio[3]);
/* Adds levels, each twice as fine on the axes of more than one cell, until `level` is there. */
hblock_status halve_until(builder *b, hierarchy *levels, double level);
/* Gives level 0 its size, and even faces between the ends. */
hblock_status span_axis(builder *b, hierarchy *levels, int axis, double cells, double low,
                        double high);
/* Room for the faces of the finest level on an axis. They are NaN at first. */
hblock_status new_faces(builder *b, const hierarchy *levels, int axis, double **faces,
                        int64_t *count);
/* Stretches the axis by those faces. Any that are still NaN go evenly between their neighbours. */
hblock_status take_faces(builder *b, hierarchy *levels, int axis, double faces[]);
/* Adds a patch, from the first cell and the cell after the last on each axis. */
hblock_status add_patch(builder *b, hierarchy *levels, int level, int64_t entry, const double lo[3],
                        const double hi[3]);
/* Cuts the finer patches out of the coarser. It fails if they do not fit together. */
hblock_status find_leaves(builder *b, hierarchy *levels);

#endif
