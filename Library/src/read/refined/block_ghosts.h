/* Giving refined blocks their ghosts from neighbours of any level. A ghost gets the value that its
 * cell has at that Level. */
#ifndef HBLOCK_READ_REFINED_BLOCK_GHOSTS_H
#define HBLOCK_READ_REFINED_BLOCK_GHOSTS_H

#include "base/box.h"
#include "read/refined/deal.h"

/* Collective. `arrays` has the memory of each own block, whose own cells are filled already. */
hblock_status exchange_block_ghosts(const hblock_comm *comm, const deal *dealt,
                                    const int64_t widths[3], const sampled_field *field,
                                    const box_memory arrays[], int threads, hblock_error *error);

#endif
