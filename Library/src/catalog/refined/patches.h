/* What a dialect of a refined mesh works with. */
#ifndef HBLOCK_CATALOG_REFINED_PATCHES_H
#define HBLOCK_CATALOG_REFINED_PATCHES_H

#include "catalog/builder.h"

/* Finding the leaves of a hierarchy. */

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

typedef struct {
    stored_block *items;
    size_t count;
} box_list;

/* Leaves each cell to the first part of its level that has it. A cut part keeps its `start`. */
hblock_status cut_overlaps(builder *b, box_list *parts);
/* A box that meets a part of another, from the coarsest level between these two that has any.
 * `start[0]` tells the boxes apart. */
const stored_block *find_other(const hierarchy *levels, const block_list *patches,
                               const stored_block *part, int first_level, int last_level);

/* The fields of a refined file. */

/* Appends one component. `source` is copied, but not the list that it points to. */
void add_patch_component(builder *b, stored_field *field, patch_source source);
/* The same for stacked patches. False, after a warning, unless the dataset has a block of `cells`
 * and their ghosts for each of `entries`. */
bool add_stacked_component(builder *b, stored_field *field, const hierarchy *levels,
                           level_source source, int patch_axis, int64_t entries,
                           const int64_t cells[3]);
/* Appends the vector of three scalars, with a note. */
void add_guessed_vector(builder *b, const char *key, stored_field *const parts[3],
                        field_list *fields);
/* Places the fields, and makes them the file's one step. `time` may be NaN. */
hblock_status add_refined_step(builder *b, field_list fields, double time,
                               hblock_attributes attributes);

/* Blocks of one size that /Levels and /LogicalLocations place, as in Athena++ and Parthenon. */

typedef struct {
    double root_cells[3], low[3], high[3];
    int64_t block_cells[3], ghosts[3];
    const node *faces[3]; /* Each block's, or NULL. */
    bool is_stretched[3];
    const char *system; /* As the file names it, or NULL. */
} logical_mesh;

hblock_status read_logical_blocks(builder *b, const logical_mesh *mesh, hierarchy **made);

#endif
