/* Giving samples at one level their values from cells at another: coarser cells are repeated, and
 * finer ones are averaged. */
#ifndef HBLOCK_READ_REFINED_PAINT_H
#define HBLOCK_READ_REFINED_PAINT_H

#include "base/box.h"
#include "read/refined/measure.h"

/* One component of a box of cells, on its way to the samples that it meets. */
typedef struct {
    box_memory source, target;
    const int64_t *source_scale, *target_scale;
    sampling samples;   /* The cell, at the target's scale, of each of the target's samples. */
    bool is_past_cache; /* The whole target is too large to stay in the cache. */
    bool adds;          /* Other strokes have the rest of some target cells, which start as 0. */
} stroke;

/* `type` is a floating-point one. */
void paint(const cell_measure *measure, hblock_type type, const stroke *move);

#endif
