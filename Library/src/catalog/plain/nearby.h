/* Finding the datasets around a field that describe it: coordinates, times and other lists. */
#ifndef HBLOCK_CATALOG_PLAIN_NEARBY_H
#define HBLOCK_CATALOG_PLAIN_NEARBY_H

#include "catalog/lists.h"

typedef struct {
    const node **items;
    size_t count;
} node_list;

/*
 * The datasets that are named like an axis, an origin or a spacing. They lie in the group, or in a
 * subgroup with a name such as "coords".
 */
node_list nearby_in(builder *b, const node *group);
/*
 * The nearest dataset above `object` that lists `length` positions on an axis (x, y, z or t), or
 * NULL. That includes 3D arrays of coordinates.
 */
const node *nearby_list(builder *b, const node *object, char letter, int64_t length);

/* As read_list, for whatever nearby_list gives. */
hblock_status read_nearby_list(builder *b, const node *dataset, number_list *list);

/* Whether it is a group with a name such as "coords" or "grid". */
bool holds_coordinates(const node *group);

#endif
