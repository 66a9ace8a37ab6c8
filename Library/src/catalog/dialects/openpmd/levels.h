/* openPMD's refined meshes: E, E_lvl1 and so on, each over the whole domain and written in part. */
#ifndef HBLOCK_CATALOG_DIALECTS_OPENPMD_LEVELS_H
#define HBLOCK_CATALOG_DIALECTS_OPENPMD_LEVELS_H

#include "catalog/builder.h"

/* Moves each such family from `fields` to `refined`, as one field, if the file says what was
 * written. Otherwise it gives a warning. */
hblock_status join_levels(builder *b, field_list *fields, field_list *refined);

#endif
