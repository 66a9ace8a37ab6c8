/* netCDF and the CF conventions. Such a file is a plain one with these rules on top. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_H
#define HBLOCK_CATALOG_PLAIN_CF_H

#include "catalog/builder.h"
#include "catalog/lists.h"

/* "" if the attribute is absent, or is no text. */
const char *cf_text(const node *object, const char *name);
bool cf_is_variable(const builder *b, const node *dataset);
/* A dimension that has a length but no values. */
bool cf_is_bare_dimension(const node *dataset);
/* Bounds, and other lists of a few numbers for each sample. They are no fields. */
bool cf_is_table(builder *b, const node *dataset);
/* Whether its first dimension is time. */
bool cf_is_timed(const node *dataset);
/* x, y, z or t if a coordinate variable's attributes say, else 0. */
char cf_axis(const node *scale);
/* The variable that an attribute of `user` names, as in coordinates = "lon lat". `names` moves past
 * the name; NULL if there is no such variable. */
const node *cf_next_named(builder *b, const node *user, const char **names);

/* Whether it gives coordinates, bounds or metrics, and so is not what the user came to see. */
bool cf_is_auxiliary(builder *b, const node *dataset);
/* Whether its name or standard_name is that of a grid's spacing, area, angle or mask. */
bool cf_is_metric(const node *dataset);
/* The file's only longitudes or latitudes of that name, in any group; or NULL. */
const node *cf_only_position(builder *b, const char *name);
/* The variable with the times of `user` along one of its dimensions, or NULL. */
const node *cf_times_along(builder *b, const node *user, const node *scale);
/* The variable that lists the times along a dimension, or that holds the file's one time if `scale`
 * is NULL. NULL if there is none. */
const node *cf_time_variable(builder *b, const node *scale);
/* NULL if the variable, which may be NULL, states none. */
const time_units *cf_time_units(builder *b, const node *variable);
/* On an unlimited dimension, a variable may be shorter than the dimension is. */
int64_t cf_dimension_length(builder *b, const node *scale);

/* Positions that CF keeps elsewhere than in a dimension's own variable. */

/* The faces of the cells round a coordinate variable's values. Empty if it has no bounds that meet.
 */
hblock_status cf_read_faces(builder *b, const node *scale, number_list *faces);

/* Whether it holds depths or pressures. */
bool cf_points_down(const node *scale);
/* On a globe, gives the heights in metres for which the list of a vertical coordinate stands.
 * Otherwise it leaves the list. */
number_list cf_vertical(builder *b, const node *scale, number_list list);

/* Curved meshes in netCDF files: 2D longitudes and latitudes, and the ocean's vertical coordinates.
 */

/* Places x and y by 2D coordinates, if the field has any. `sources` then gets their names. */
hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3]);
/* The same for z, if its coordinate variable has a formula. */
hblock_status cf_place_by_formula(builder *b, stored_field *field, const char *sources[3]);
/* A model's grid may be in a file of its own, which is opened with the others. */
stored_dataset cf_find_variable(builder *b, const stored_field *field, const char *name);
/* `text` moves past the word. */
const char *cf_next_word(builder *b, const char **text);
/* Makes a variable a term. `*is_taken` becomes false if it is missing or does not fit the field. */
hblock_status cf_take_term(builder *b, const stored_field *field, const char *name, curve *bent,
                           int term, bool *is_taken);

/* Scales, offsets and missing values, as the netCDF user guide's attribute conventions give them.
 */
packing cf_packing(builder *b, const node *dataset);
/* An attribute's number, if its name has CF's letter case. */
double cf_number(const node *dataset, const char *name, double absent);
/* Whether a value of a list, as read_list gives it, is one that nobody has written. */
bool cf_is_unwritten(const node *dataset, double value);

/* Looking for netCDF's default fill value in plain integers, whose type depends on it. */

/* Looks at all of a small variable. Of a large one it takes the end, which a writer reaches last,
 * and a few rows from all over, unless that means decoding their chunks. */
bool cf_finds_default_fill(builder *b, const node *dataset);

/* Staggered fields whose dimensions show which of them are faces, as xh does beside x. */

/* Marks those fields, and moves them to the centres if the user asks for that. */
hblock_status settle_face_dimensions(builder *b, field_list fields);
/* Once all are placed: gives those that it has moved the positions of the centres. */
hblock_status place_collocated(builder *b, field_list fields);

#endif
