/* Turning stored values into those that the user gets, where they lie. */
#ifndef HBLOCK_READ_UNPACK_H
#define HBLOCK_READ_UNPACK_H

#include "base/box.h"
#include "catalog/model.h"

/*
 * Each stored value of the block lies at the start of its place, which is as wide as `type`. This
 * widens, scales and masks them. For a constant component it fills the places.
 */
void unpack_values(const stored_component *from, const stored_block *block, hblock_type type,
                   box_memory place, int threads);

/* Whether integers hold netCDF's mark of what was never written, which they cannot show as NaN. */
bool shows_default_fill(const stored_block *block, hblock_type type, box_memory place, int threads);

/* Sets that many components of each sample. The value must fit the type. */
void fill_with(double value, int components, hblock_type type, box_memory place);

#endif
