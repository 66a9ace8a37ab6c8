/* The steps by which a filter gets an input of its own. */
#ifndef HBLOCK_FRONT_GUARDS_GUARDS_H
#define HBLOCK_FRONT_GUARDS_GUARDS_H

#include "base/collective.h"
#include "front/input.h"

typedef struct {
    hblock_changes shown;
    arena memory;
    hblock_block_change *blocks;
    int64_t block_count;
    hblock_output_block grid;
    hblock_output_array *arrays;
} guard_changes;

/* Collective. Marks the points of unstructured blocks that an earlier block, or rank, has too. */
hblock_status match_points(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                           hblock_error *error);
/* Collective. Makes images, which have no ghosts, into one image on each rank. With an `axis` that
 * is not -1, rank 0 gets the one layer of cells at that index, and the others nothing. */
hblock_status gather_image(const hblock_comm *comm, const hblock_input *input, int axis,
                           int64_t index, guard_changes *made, hblock_error *error);
/* Collective. The last rank gets the whole of an image or a rectilinear grid, and the others
 * nothing. Any other input becomes empty, with a warning. */
void join_grid(const hblock_comm *comm, const hblock_input *input, guard_changes *made);
/* Collective. Rank 0 gets the points or cells that have no mark, as a row, and the others nothing.
 */
hblock_status gather_samples(const hblock_comm *comm, const hblock_input *input, bool on_cells,
                             guard_changes *made, hblock_error *error);
/* Collective. These carry out HBLOCK_SPREAD, HBLOCK_FILL_SPARE, and the steps that join surfaces.
 */
hblock_status spread_cells(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                           hblock_error *error);
hblock_status fill_spare(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                         hblock_error *error);
hblock_status join_surface(const hblock_comm *comm, const hblock_guard_request *request,
                           guard_changes *made, hblock_error *error);
/* NULL if memory runs out. */
const char *masked_expression(arena *memory, const char *text);
/* Empties a block that owns no part of ExtractSubset's box, and moves the others' ends and marks to
 * planes that it samples. False if memory runs out. */
bool fit_to_subset(const hblock_guard_request *request, const hblock_input_block *block,
                   const int whole[6], hblock_block_change *change);
/* The cells between the planes on which such a block may end. */
int64_t subset_span_width(const char *rates, int axis);
/* Leaves alone those of the `count` numbers that the answer lacks. */
void numbers_of_answer(const char *answer, int64_t numbers[], int count);
/* The smallest box that holds the cells that are no ghosts. */
hblock_box owned_cells(const hblock_input_block *block);
/* Whether a mark in that part of the block has one of the bits. */
bool has_any(const hblock_input_block *block, bool on_cells, hblock_box part, int bits);
/* A copy of a block's marks, or zeros if it has none. NULL if memory runs out. */
uint8_t *copy_marks(const hblock_input_block *block, bool on_cells);

#endif
