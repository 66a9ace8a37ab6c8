/* netCDF-4 and the CF conventions. Such a file is a plain one with these rules on top. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_H
#define HBLOCK_CATALOG_PLAIN_CF_H

#include "catalog/builder.h"

/* A dimension that has a length but no values. */
bool cf_is_bare_dimension(const node *dataset);
bool cf_is_bounds(const node *dataset);
/* x, y, z or t if a coordinate variable's attributes say, else 0. */
char cf_axis(const node *scale);
/* The dataset's scale, offset and missing values. */
packing cf_packing(const node *dataset);

#endif
