/* What the library's calls say about a run and a piece, as records of a reply. */
#ifndef HBLOCK_TESTING_DESCRIBE_H
#define HBLOCK_TESTING_DESCRIBE_H

#include "haloblock.h"

#include <stdio.h>

/* The steps, meshes, fields and notes. */
void describe_run(FILE *reply, const hblock_file *file);
/* The mesh, the attributes and notes, and this rank's blocks with their arrays. */
hblock_status describe_piece(FILE *reply, const hblock_file *file,
                             const hblock_piece_request *request, const hblock_piece *piece,
                             hblock_error *error);

#endif
