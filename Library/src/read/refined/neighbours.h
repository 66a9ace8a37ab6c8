/* Which blocks of a deal have the cells for which ghosts. */
#ifndef HBLOCK_READ_REFINED_NEIGHBOURS_H
#define HBLOCK_READ_REFINED_NEIGHBOURS_H

#include "read/refined/deal.h"

/* A block meets the ghosts of another, perhaps across the seams of a periodic mesh. */
typedef struct {
    const stored_block *holder, *receiver;
    int laps[3];       /* The periods by which the holder is moved. */
    hblock_box ghosts; /* Those of the receiver that it meets. */
    hblock_box cells;  /* Its own that lie in them. */
} contact;

typedef hblock_status contact_visit(const contact *found, void *context);

/* A block's cells with their ghosts, in a domain of `size` cells. */
hblock_box with_ghosts(hblock_box cells, const int64_t size[3], const bool wraps[3],
                       const int64_t widths[3]);

/* Visits a receiver's contacts in the order of compare_contacts. */
hblock_status visit_holders(const deal *dealt, const int64_t widths[3],
                            const stored_block *receiver, contact_visit *visit, void *context);
hblock_status visit_receivers(const deal *dealt, const int64_t widths[3],
                              const stored_block *holder, contact_visit *visit, void *context);
/* For two contacts of one receiver. */
int compare_contacts(const contact *a, const contact *b);

#endif
