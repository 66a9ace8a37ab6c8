/* Reading only the part of a piece that a filter asks for. The cuts stay those of the whole mesh,
 * so each rank keeps the cells that it would otherwise have. */
#ifndef HBLOCK_READ_PIECE_CROP_H
#define HBLOCK_READ_PIECE_CROP_H

#include "read/piece/held.h"

/* Collective. Crops `next` to the `asked` points and a margin, unless that would save nothing or
 * the ranks ask for different parts. `asked` may be NULL. */
void choose_crop(const hblock_comm *comm, const held_values *held, const selected_mesh *selected,
                 const hblock_box *asked, held_values *next);
/* Collective. The ghosts come from the file, since a neighbour may hold nothing. */
hblock_status read_cropped(const hblock_comm *comm, reading *shared, const held_values *in,
                           const held_array *values, hblock_error *error);

#endif
