/* Making a layout: choosing the process grid and the cuts that share the work best. */
#ifndef HBLOCK_DECOMP_BALANCE_H
#define HBLOCK_DECOMP_BALANCE_H

#include "decomp/layout.h"

hblock_status layout_init(hblock_layout *layout, const hblock_layout_spec *spec,
                          const chunking chunks[3], hblock_error *error);
/* Cuts the blocks of a balanced layout finer, so that each rank has about eight, far apart. */
void layout_scatter(hblock_layout *layout, const chunking chunks[3]);

#endif
