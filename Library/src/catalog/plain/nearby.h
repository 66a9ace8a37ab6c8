/* The datasets around a field that describe it: coordinates, times and other small lists. */
#ifndef HBLOCK_CATALOG_PLAIN_NEARBY_H
#define HBLOCK_CATALOG_PLAIN_NEARBY_H

#include "catalog/builder.h"

typedef struct {
    const node **items;
    size_t count;
} node_list;

/* In a group or its subgroups for coordinates: datasets named like an axis, origin or spacing. */
node_list nearby_in(builder *b, const node *group);
/*
 * The nearest dataset above `object` that lists `length` positions on an axis (x, y, z or t), or
 * NULL. That includes 3D arrays of coordinates.
 */
const node *nearby_list(builder *b, const node *object, char letter, int64_t length);

/* The whole of a small dataset. */
hblock_status read_small(builder *b, const node *dataset, hblock_attribute *values);

typedef struct {
    const double *values;
    int64_t count;
    hblock_type stored_as;
} number_list;

number_list numbers_of(builder *b, const hblock_attribute *attribute);
/* Read once for each file. It is empty for a 3D array that varies along another axis too. */
hblock_status read_list(builder *b, const node *dataset, number_list *list);

#endif
