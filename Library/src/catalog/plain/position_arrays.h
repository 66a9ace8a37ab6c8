/* Datasets x, y and z that hold the position of every sample. */
#ifndef HBLOCK_CATALOG_PLAIN_POSITION_ARRAYS_H
#define HBLOCK_CATALOG_PLAIN_POSITION_ARRAYS_H

#include "catalog/builder.h"

/* Gives the unnamed axes of a dataset the letters of the arrays that change along them alone.
 * False, with no change, unless there are such arrays. */
bool take_order_of_positions(builder *b, const node *dataset, char axes[MAX_AXES]);
/* Places the field by them, if there are any. `sources` then gets their names. */
hblock_status place_by_position_arrays(builder *b, stored_field *field, const char *sources[3]);

#endif
