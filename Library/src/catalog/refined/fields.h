/* The fields of a refined file. */
#ifndef HBLOCK_CATALOG_REFINED_FIELDS_H
#define HBLOCK_CATALOG_REFINED_FIELDS_H

#include "catalog/builder.h"

/* Appends one component. `source` is copied, but not the list that it points to. */
void add_patch_component(builder *b, stored_field *field, patch_source source);
/* The same for stacked patches. False, after a warning, unless the dataset has a block of `cells`
 * and their ghosts for each of `entries`. */
bool add_stacked_component(builder *b, stored_field *field, const hierarchy *levels,
                           level_source source, int patch_axis, int64_t entries,
                           const int64_t cells[3]);
/* Places the fields, and makes them the file's one step. `time` may be NaN. */
hblock_status add_refined_step(builder *b, field_list fields, double time,
                               hblock_attributes attributes);

#endif
