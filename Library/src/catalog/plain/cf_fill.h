/* Looking for netCDF's default fill value in plain integers, whose type depends on it. */
#ifndef HBLOCK_CATALOG_PLAIN_CF_FILL_H
#define HBLOCK_CATALOG_PLAIN_CF_FILL_H

#include "catalog/builder.h"

/* Looks at all of a small variable. Of a large one it takes the end, which a writer reaches last,
 * and a few rows from all over, unless that means decoding their chunks. */
bool cf_finds_default_fill(builder *b, const node *dataset);

#endif
