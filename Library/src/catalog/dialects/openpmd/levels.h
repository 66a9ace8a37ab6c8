/* openPMD's refined meshes: E, E_lvl1 and so on, or CarpetX's E_lev00, E_lev01 and so on. Each
 * lies over the whole domain, and is written in part. */
#ifndef HBLOCK_CATALOG_DIALECTS_OPENPMD_LEVELS_H
#define HBLOCK_CATALOG_DIALECTS_OPENPMD_LEVELS_H

#include "catalog/builder.h"

/* Moves each such family from `fields` to `refined`, as one field, if the file says what was
 * written. Otherwise it gives a warning. */
hblock_status join_levels(builder *b, const node *iteration, field_list *fields,
                          field_list *refined);

#endif
