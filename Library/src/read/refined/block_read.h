/* Filling the arrays of a piece that has refined blocks. */
#ifndef HBLOCK_READ_REFINED_BLOCK_READ_H
#define HBLOCK_READ_REFINED_BLOCK_READ_H

#include "read/piece/held.h"
#include "read/refined/deal.h"

/* Deals the blocks, and gives `held` its own. */
hblock_status take_dealt_blocks(const char *path, const selected_mesh *selected, deal *dealt,
                                held_values *held, hblock_error *error);
/* Collective. The blocks' own cells are copied from `earlier` if that has the array, and else read.
 * If `comm` lacks some of the ranks of the deal, everything comes from the file. */
hblock_status fill_blocks(const hblock_comm *comm, reading *shared, const deal *dealt,
                          const held_values *held, const held_array *values,
                          const held_values *earlier, hblock_error *error);

#endif
