/* Dealing the blocks of a refined mesh over the ranks, in equal stretches of a space-filling curve.
 */
#ifndef HBLOCK_READ_REFINED_DEAL_H
#define HBLOCK_READ_REFINED_DEAL_H

#include "view/sampling.h"

/* Every rank works out the whole deal. Free its memory even after a failure. */
typedef struct {
    arena memory;
    const hierarchy *levels;
    selected_mesh selected[MAX_LEVELS];
    block_list blocks; /* The selected part of each leaf. Boxes count the samples of their level. */
    int *owners;       /* For each of those blocks. */
    int64_t *slots;    /* Its number among its owner's. */
    int rank;
    const stored_block **own;
    int64_t own_count;
} deal;

hblock_status deal_blocks(const selected_mesh *selected, int rank, int ranks, deal *made,
                          hblock_error *error);

#endif
