/* Whether a DataItem fits the binary file that it names. */
#ifndef HBLOCK_CATALOG_DIALECTS_XDMF_RAW_FILES_H
#define HBLOCK_CATALOG_DIALECTS_XDMF_RAW_FILES_H

#include "catalog/builder.h"

/* `dataset` is what the item declares; its address may be moved past Fortran's mark. Gives NULL, or
 * why its values would be wrong. */
const char *fit_to_raw_file(builder *b, const node *item, const scanned_file *file, node *dataset);

#endif
