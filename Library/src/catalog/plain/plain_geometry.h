/* Where plain files keep their geometry: scales, lists of coordinates, and attributes. */
#ifndef HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H
#define HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H

#include "catalog/builder.h"

hblock_status place_plain(builder *b, stored_field *field);

/* The dimension scale of the field's axis, which may be a bare dimension; or NULL. */
const node *dimension_of(const stored_field *field, int axis);

#endif
