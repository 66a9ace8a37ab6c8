/* Reading one stored component of a field, as the values that the user gets. */
#ifndef HBLOCK_READ_COMPONENT_H
#define HBLOCK_READ_COMPONENT_H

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

#endif
