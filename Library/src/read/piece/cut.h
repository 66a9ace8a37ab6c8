/* How a mesh's cells are cut into pieces. */
#ifndef HBLOCK_READ_PIECE_CUT_H
#define HBLOCK_READ_PIECE_CUT_H

#include "read/reading.h"
#include "view/sampling.h"

/* Collective. The cuts follow the chunks of `guide`, which may be NULL. */
hblock_status cut_mesh(const hblock_comm *comm, reading *shared,
                       const hblock_piece_request *request, const selected_mesh *selected,
                       const sampled_field *guide, hblock_layout *cells, hblock_error *error);

#endif
