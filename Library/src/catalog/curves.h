/* Giving a field the arrays that hold its positions. */
#ifndef HBLOCK_CATALOG_CURVES_H
#define HBLOCK_CATALOG_CURVES_H

#include "catalog/lists.h"

/* A copy of the field's curve, or a new one. The caller changes it, and gives it to the field. */
curve *changed_curve(builder *b, const stored_field *field);
/* The letters for the axes of an array that gives the field's positions. False if it does not fit.
 */
bool match_term_axes(const stored_field *field, const node *dataset, char axes[MAX_AXES]);
/* As read_list_along. A tile gets the list only if all tiles have one, since a grid may be straight
 * in the south and curved in the north. */
hblock_status read_as_list(builder *b, const stored_field *field, const node *dataset, int along,
                           number_list *list);
/* Makes the dataset a term. `axes` has fitted. */
hblock_status take_term(builder *b, const stored_field *field, stored_dataset from,
                        const char *axes, packing packed, curve *bent, int term);
/* The same for values that are a field already. */
void set_term(const stored_field *field, stored_field *values, curve *bent, int term);
/* Whether a term is one longer than the field on all its axes, and so gives the corners of cells.
 */
bool gives_corners(const stored_field *field, const curve_term *term);
/* It tells the grid from others of its size, and is never 0. */
uint64_t fingerprint_of_positions(builder *b, stored_field *const terms[3]);
/* Forgets what a curve says about one axis. */
void straighten(builder *b, stored_field *field, int axis);
/* By its name or its units. */
bool holds_longitudes(const node *dataset);

#endif
