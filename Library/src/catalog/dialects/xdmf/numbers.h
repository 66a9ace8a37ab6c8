/* Numbers that are written in a sidecar. */
#ifndef HBLOCK_CATALOG_DIALECTS_XDMF_NUMBERS_H
#define HBLOCK_CATALOG_DIALECTS_XDMF_NUMBERS_H

#include "catalog/lists.h"

/* Takes Fortran's exponents, as in 5.0D-01, and decimal commas. `expected` is how many numbers the
 * sidecar says there are, or 0. The list is empty unless all of the text is numbers. */
number_list xdmf_numbers(builder *b, const char *text, int64_t expected);

#endif
