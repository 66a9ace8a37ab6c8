#ifndef HBLOCK_DECOMP_BALANCE_H
#define HBLOCK_DECOMP_BALANCE_H

#include "decomp/layout.h"

/* Chooses the process grid and the cuts. False if the spec's grid cannot hold its ranks. */
bool balance_layout(hblock_layout *layout, const hblock_layout_spec *spec,
                    const chunking chunks[3]);

#endif
