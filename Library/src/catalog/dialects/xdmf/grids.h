/* The fields of one uniform grid in an XDMF file. */
#ifndef HBLOCK_CATALOG_DIALECTS_XDMF_GRIDS_H
#define HBLOCK_CATALOG_DIALECTS_XDMF_GRIDS_H

#include "catalog/builder.h"

/* What cannot be read is left out, with a warning. */
hblock_status read_xdmf_grid(builder *b, const node *grid, const node *topology,
                             const node *placement, field_list *found);

#endif
