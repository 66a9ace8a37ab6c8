/* Where plain files keep their geometry: scales, lists of coordinates, and attributes. */
#ifndef HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H
#define HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H

#include "catalog/builder.h"

hblock_status place_plain(builder *b, stored_field *field);

#endif
