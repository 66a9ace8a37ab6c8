/* netCDF and the CF conventions. Such a file is a plain one with these rules on top. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_H
#define HBLOCK_CATALOG_PLAIN_CF_H

#include "catalog/builder.h"

/* "" if the attribute is absent, or is no text. */
const char *cf_text(const node *object, const char *name);
bool cf_is_variable(const builder *b, const node *dataset);
/* A dimension that has a length but no values. */
bool cf_is_bare_dimension(const node *dataset);
bool cf_is_bounds(const node *dataset);
/* x, y, z or t if a coordinate variable's attributes say, else 0. */
char cf_axis(const node *scale);
/* The variable that an attribute of `user` names, as in coordinates = "lon lat". `names` moves past
 * the name; NULL if there is no such variable. */
const node *cf_next_named(builder *b, const node *user, const char **names);

/* Whether it gives coordinates or bounds, and so is not what the user came to see. */
bool cf_is_auxiliary(builder *b, const node *dataset);
/* The variable that lists the times along a dimension, or that holds the file's one time if `scale`
 * is NULL. NULL if there is none. */
const node *cf_time_variable(builder *b, const node *scale);
/* NULL if the variable, which may be NULL, states none. */
const time_units *cf_time_units(builder *b, const node *variable);
/* On an unlimited dimension, a variable may be shorter than the dimension is. */
int64_t cf_dimension_length(builder *b, const node *scale);

#endif
