/* Positions that CF keeps elsewhere than in a dimension's own variable. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_COORDINATES_H
#define HBLOCK_CATALOG_PLAIN_CF_COORDINATES_H

#include "catalog/lists.h"

/* The faces of the cells round a coordinate variable's values. Empty if it has no bounds that meet.
 */
hblock_status cf_read_faces(builder *b, const node *scale, number_list *faces);

/* On a globe, gives the heights in metres for which the list of a vertical coordinate stands.
 * Otherwise it leaves the list, and tells the user if z points down. */
number_list cf_vertical(builder *b, const node *scale, number_list list);

#endif
