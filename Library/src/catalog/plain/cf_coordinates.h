/* Positions that CF keeps elsewhere than in a dimension's own variable. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_COORDINATES_H
#define HBLOCK_CATALOG_PLAIN_CF_COORDINATES_H

#include "catalog/lists.h"

/* The faces of the cells round a coordinate variable's values. Empty if it has no bounds that meet.
 */
hblock_status cf_read_faces(builder *b, const node *scale, number_list *faces);
/* Places x and y by 2D coordinates, if each of these changes along its own axis only. `sources`
 * gets their names. */
hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3]);
/* Tells the user if z points down. */
void cf_note_downward(builder *b, const node *scale);

#endif
