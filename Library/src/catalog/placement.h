/* Giving a field its geometry. */
#ifndef HBLOCK_CATALOG_PLACEMENT_H
#define HBLOCK_CATALOG_PLACEMENT_H

#include "catalog/lists.h"

typedef enum { LIST_FITS, LIST_HAS_OTHER_LENGTH, LIST_IS_UNORDERED } list_verdict;

/* False unless the positions rise or fall throughout. */
bool axis_of_list(number_list list, bool marks_samples, axis_geometry *axis);
/* Takes a position for each sample, or one more for the faces of cells. */
list_verdict place_by_list(builder *b, stored_field *field, int axis, number_list list);
/* As place_by_list, for a list that the file ties to the field; a bad one gets a warning. */
bool place_or_warn(builder *b, stored_field *field, int axis, number_list list,
                   const char *list_name);
/* Longitudes that jump by a full circle go on instead. Any other list stays as it is. */
number_list across_date_line(builder *b, const node *dataset, number_list list);
/* After `list` has placed an axis: notes whether it holds latitudes in degrees. */
void mark_latitudes(stored_field *field, int axis, const node *list);
/* Hides the outer layers of a field of one block, on the axes where none are hidden yet. */
void skip_layers(builder *b, stored_field *field, const int64_t layers[3]);
/* Every dialect ends with this: it applies the user's geometry, and checks the outcome. */
hblock_status finish_placement(builder *b, stored_field *field);

#endif
