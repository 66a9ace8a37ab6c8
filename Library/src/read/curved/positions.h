/* The points of one block of a curved mesh. */
#ifndef HBLOCK_READ_CURVED_POSITIONS_H
#define HBLOCK_READ_CURVED_POSITIONS_H

#include "read/curved/terms.h"

typedef struct {
    const selected_mesh *selected;
    hblock_box points, cells;
    hblock_block_place *place;
    int threads;
} curved_block;

/* Gives the place its positions, still in the mesh's own coordinates, and its hidden samples. */
hblock_status find_coordinates(const curve_reading *from, const curved_block *block,
                               hblock_error *error);
/* This needs those coordinates. `values` has three components of a floating-point type. */
void turn_vectors(const curved_block *block, bool on_cells, hblock_type type, void *values);
void make_cartesian(const curved_block *block, double vertical_scale);

#endif
