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
 * along another too, the list is empty, and in 3D the stored system gives a warning.
 */
hblock_status read_list_along(builder *b, const node *dataset, int along, number_list *list);
/* Reads a dataset of `group` that must hold exactly `count` numbers, as they are stored. */
hblock_status read_numbers(builder *b, const node *group, const char *name, int64_t count,
                           hblock_attribute *values);
double number_at(const hblock_attribute *values, int64_t index);
/* Of a 2D dataset of numbers that is not empty. */
hblock_status read_first_row(builder *b, const node *dataset, number_list *list);

/* Of a 2D dataset too: the line along one axis through the middle of the other. Of a 3D
 * dataset, along its first axis, it is the line at the start of the last row. */
hblock_status read_middle_line(builder *b, stored_dataset from, int along, number_list *list);

#define LATTICE_SIDE 5
/* A few values from all over a 2D or 3D dataset, at most LATTICE_SIDE along each axis. Unless
 * `beside` is -1, each is the neighbour, along that axis, of the value that -1 gives. */
hblock_status read_lattice(builder *b, stored_dataset from, int beside, number_list *list);

#endif
