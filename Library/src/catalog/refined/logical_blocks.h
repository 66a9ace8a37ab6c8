/* Blocks of one size that /Levels and /LogicalLocations place, as in Athena++ and Parthenon. */
#ifndef HBLOCK_CATALOG_REFINED_LOGICAL_BLOCKS_H
#define HBLOCK_CATALOG_REFINED_LOGICAL_BLOCKS_H

#include "catalog/builder.h"

typedef struct {
    double root_cells[3], low[3], high[3];
    int64_t block_cells[3], ghosts[3];
    const node *faces[3]; /* Each block's, or NULL. */
    bool is_stretched[3];
    const char *system; /* As the file names it, or NULL. */
} logical_mesh;

hblock_status read_logical_blocks(builder *b, const logical_mesh *mesh, hierarchy **made);

#endif
