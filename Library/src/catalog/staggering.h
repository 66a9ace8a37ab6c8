/* Fields whose components lie at different places in a cell. */
#ifndef HBLOCK_CATALOG_STAGGERING_H
#define HBLOCK_CATALOG_STAGGERING_H

#include "catalog/builder.h"

/* What the setting comes to. Auto is on in a picture, unless Grid names a staggered field of the
 * `known` catalog, which may be NULL. */
bool should_collocate(const run_settings *settings, const catalog *known);
/* Tells the user what becomes of staggered fields. Those without positions of their own are
 * misplaced if they stay as they are. */
bool wants_collocation(builder *b, bool is_misplaced);

/* For fields of one step whose components have their `position`. */
void settle_positions(builder *b, field_list fields);
/* Finds the arrays that are one longer on one axis than the cells they bound. */
void settle_face_fields(builder *b, field_list fields);
/*
 * For components that differ by one in size, as on a Yee lattice. If they are to be collocated,
 * gives them their common size and returns true.
 */
bool collocate_components(builder *b, stored_field *const components[], int count);

/* For a field that stays on faces: centre i lies at its index i + shift. A copy keeps this. */
void mark_faces(stored_field *field, int axis, double shift);
/* Whether `other` may lie on the centres of a marked field along that axis. */
bool shows_centres(const stored_field *other, const stored_field *field, int axis);
/* For a copy's fields, of which some are marked. */
void settle_marked_faces(builder *b, field_list fields);

/* Gives an axis that many samples, of which sample i is interpolated at the stored index i + shift.
 */
void move_to_centres(stored_field *field, int axis, int64_t size, double shift);
/* For a field that has been moved to the samples of another. */
void take_place_of(stored_field *field, const stored_field *centres);

#endif
