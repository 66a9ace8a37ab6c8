/* Working out where the blocks of a piece lie. */
#ifndef HBLOCK_READ_PIECE_PLACE_H
#define HBLOCK_READ_PIECE_PLACE_H

#include "read/piece/held.h"
#include "run/run.h"

/* Whether the array's components are turned into Cartesian ones once it has been read. */
bool is_turned(const sampled_field *field);
/* Collective. It also turns the vectors that `next` has not taken over from `earlier`. */
hblock_status place_blocks(const hblock_comm *comm, reading *shared, const hblock_file *file,
                           const selected_mesh *selected, const held_values *earlier,
                           held_values *next, hblock_error *error);

#endif
