/* Scales, offsets and missing values, as the netCDF user guide's attribute conventions give them.
 */
#ifndef HBLOCK_CATALOG_PLAIN_CF_PACKING_H
#define HBLOCK_CATALOG_PLAIN_CF_PACKING_H

#include "catalog/builder.h"

packing cf_packing(builder *b, const node *dataset);
/* Whether a value of a list, as read_list gives it, is one that nobody has written. */
bool cf_is_unwritten(const node *dataset, double value);

#endif
