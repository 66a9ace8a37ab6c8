/* Reading the small datasets that describe a field, such as its coordinates and times. The scanned
 * file remembers them, so each is read once. */
#ifndef HBLOCK_CATALOG_LISTS_H
#define HBLOCK_CATALOG_LISTS_H

#include "base/numbers.h"
#include "catalog/builder.h"

#define MAX_LIST_LENGTH (16 * MIB)

typedef struct {
    const double *values;
    int64_t count;
    hblock_type stored_as;
} number_list;

/* Reads a whole dataset of numbers or text, as it is stored. */
hblock_status read_small(builder *b, const node *dataset, hblock_attribute *values);
hblock_status read_small_from(builder *b, stored_dataset from, hblock_attribute *values);
/* The values along one axis of a 2D or 3D dataset, as they are stored; none if they change along
 * another axis too. */
hblock_status read_separable(builder *b, stored_dataset from, int along, hblock_attribute *values);
/* The list is empty if the attribute is NULL or holds text. */
number_list numbers_of(builder *b, const hblock_attribute *attribute);
/* Reads a whole dataset, once for each file, and applies its scale_factor and add_offset. */
hblock_status read_list(builder *b, const node *dataset, number_list *list);
/*
 * The same for a 2D or 3D dataset whose values change along one of its axes only. If they change
 * along another too, the list is empty, and in 3D there is a warning.
 */
hblock_status read_list_along(builder *b, const node *dataset, int along, number_list *list);

#endif
