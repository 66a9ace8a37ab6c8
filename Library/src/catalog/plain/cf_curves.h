/* Curved meshes in netCDF files: 2D longitudes and latitudes, and the ocean's vertical coordinates.
 */
#ifndef HBLOCK_CATALOG_PLAIN_CF_CURVES_H
#define HBLOCK_CATALOG_PLAIN_CF_CURVES_H

#include "catalog/builder.h"

/* Places x and y by 2D coordinates, if the field has any. `sources` then gets their names. */
hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3]);
/* The same for z, if its coordinate variable has a formula. */
hblock_status cf_place_by_formula(builder *b, stored_field *field, const char *sources[3]);
/* Makes a variable a term. `*is_taken` becomes false if it is missing or does not fit the field. */
hblock_status cf_take_term(builder *b, const stored_field *field, const char *name, curve *bent,
                           int term, bool *is_taken);

#endif
