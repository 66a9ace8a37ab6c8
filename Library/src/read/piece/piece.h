/* A piece is one rank's share of the view's mesh, cut by cells, as visualisation pipelines want it.
 */
#ifndef HBLOCK_READ_PIECE_PIECE_H
#define HBLOCK_READ_PIECE_PIECE_H

#include "read/piece/held.h"

typedef struct {
    int step, ghost_levels;
    int piece, pieces;       /* Only without a comm: ghosts then come from the file. */
    const hblock_box *asked; /* NULL, or the only points that are needed. */
    int steps_ahead; /* Unless it is 0, the step that far away is fetched in the background. */
} piece_request;

/* It starts zeroed. */
typedef struct {
    held_values held;
    buffer_pool spares;
    read_ahead ahead;
    seen_files sources; /* Of the held values. */
} piece;

/* Collective. Replaces the piece's contents; on failure it is empty. Values that it already holds
 * are not read again, so more ghost levels cost only an exchange. `status` is this rank's so far;
 * if that is a failure, the reading need have only its comm. */
hblock_status piece_read(piece *own, reading *shared, const piece_request *request,
                         hblock_status status, hblock_error *error);
void piece_clear(piece *own);

#endif
