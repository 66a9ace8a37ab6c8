/* Reading a piece, with the settings that only a reader has. */
#ifndef HBLOCK_READ_PIECE_PIECE_H
#define HBLOCK_READ_PIECE_PIECE_H

#include "haloblock.h"

typedef struct {
    int cache_size;          /* As in hblock_run_options. */
    const hblock_box *asked; /* NULL, or the only points that are needed. */
    int steps_ahead; /* Unless it is 0, the step that far away is fetched in the background. */
} piece_extras;

/* As hblock_piece_read. */
hblock_status piece_read(hblock_piece *piece, const hblock_comm *comm, const hblock_file *file,
                         const hblock_piece_request *request, const piece_extras *extras,
                         hblock_error *error);

#endif
