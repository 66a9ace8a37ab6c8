/* Filling boxes of samples, each at one level, from the leaves of all levels. */
#ifndef HBLOCK_READ_REFINED_CANVAS_H
#define HBLOCK_READ_REFINED_CANVAS_H

#include "read/component.h"

typedef struct {
    const int64_t *scale;
    const sampling *samples; /* They count cells at that scale. */
    box_memory place;        /* It starts at the component. */
} canvas;

hblock_status fill_canvases(const component_read *read, const canvas canvases[], size_t count,
                            hblock_error *error);

#endif
