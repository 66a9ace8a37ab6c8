/* Fields whose components lie at different places in a cell. */
#ifndef HBLOCK_CATALOG_STAGGERING_H
#define HBLOCK_CATALOG_STAGGERING_H

#include "catalog/builder.h"

/* For fields of one step whose components have their `position`. */
void settle_positions(builder *b, field_list fields);
/* Finds the arrays that are one longer on one axis than the cells they bound. */
void settle_face_fields(builder *b, field_list fields);
/*
 * For components that differ by one in size, as on a Yee lattice. If they are to be collocated,
 * gives them their common size and returns true.
 */
bool collocate_components(builder *b, stored_field *const components[], int count);

/* Gives an axis that many samples, of which sample i is interpolated at the stored index i + shift.
 */
void move_to_centres(stored_field *field, int axis, int64_t size, double shift);

#endif
