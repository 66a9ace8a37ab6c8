/* The intersections of the boxes that ranks hold with the boxes that they want. */
#ifndef HBLOCK_DECOMP_PLAN_H
#define HBLOCK_DECOMP_PLAN_H

#include "decomp/layout.h"

typedef struct {
    int peer;
    int64_t from_slot, to_slot; /* Block numbers on the sending and the receiving rank. */
    hblock_box from, to;        /* They differ only across a periodic boundary. */
} transfer;

typedef struct {
    transfer *items;
    size_t count, capacity;
} transfer_list;

/* Two ranks list the transfers between them in the same order. */
typedef struct {
    transfer_list sends; /* Including those to the rank itself. */
    transfer_list receives;
} plan;

/* The layouts have one domain and rank count. The cost grows with the neighbours, not the ranks. */
hblock_status plan_init(plan *made, const hblock_layout *held, const hblock_layout *wanted,
                        const ghost_widths *widths, int rank, hblock_error *error);
void plan_free(plan *made);

#endif
