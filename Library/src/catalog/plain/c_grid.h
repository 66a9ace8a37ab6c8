/* Staggered fields whose dimensions show which of them are faces, as xh does beside x. */
#ifndef HBLOCK_CATALOG_PLAIN_C_GRID_H
#define HBLOCK_CATALOG_PLAIN_C_GRID_H

#include "catalog/builder.h"

/* Marks those fields, and moves them to the centres if the user asks for that. */
hblock_status settle_face_dimensions(builder *b, field_list fields);

#endif
