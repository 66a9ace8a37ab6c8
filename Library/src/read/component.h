/* Reading one stored component of a field, as the values that the user gets. */
#ifndef HBLOCK_READ_COMPONENT_H
#define HBLOCK_READ_COMPONENT_H

#include "base/box.h"
#include "catalog/model.h"
#include "read/reading.h"
#include "view/sampling.h"

typedef struct {
    reading *shared;
    sampled_field field;
    const stored_component *from;
    hblock_type type; /* At least as wide as the stored one. */
} component_read;

/* Reads `box` once, and gives its part to each place, which starts at its first component. */
hblock_status read_component(const component_read *read, hblock_box box, const box_memory places[],
                             size_t count, hblock_error *error);
/* Interpolates linearly between the stored samples. At the field's edge it takes the nearest. */
hblock_status read_shifted_component(const component_read *read, box_memory place,
                                     hblock_error *error);

/* Puts NaN where the field's mask, if it has one, says so. */
hblock_status apply_mask(reading *shared, const sampled_field *field, box_memory place,
                         hblock_error *error);

/* Turning stored values into those that the user gets, where they lie. */

/*
 * Each stored value of the block lies at the start of its place, which is as wide as `type`. This
 * widens, scales and masks them. For a constant component it fills the places.
 */
void unpack_values(const stored_component *from, const stored_block *block, hblock_type type,
                   box_memory place, int threads);
/* The same, where `place` counts the read's samples, so each slice may have a scale of its own. */
void unpack_samples(const component_read *read, const stored_block *block, box_memory place);

/* Whether integers hold netCDF's mark of what was never written, which they cannot show as NaN. */
bool shows_default_fill(const stored_block *block, hblock_type type, box_memory place, int threads);

/* Sets that many components of each sample. The value must fit the type. */
void fill_with(double value, int components, hblock_type type, box_memory place);

#endif
