/* Cutting a box of periodic samples where the stored ones start again. */
#ifndef HBLOCK_READ_SEAMS_H
#define HBLOCK_READ_SEAMS_H

#include "base/box.h"
#include "view/sampling.h"

/* It starts with `whole` and `box` set. */
typedef struct {
    const sampling *whole;
    hblock_box box;
    hblock_box part;  /* The samples between two seams. */
    sampling samples; /* The same ones, counted from 0 and with no period. */
    bool started;
} seam_walk;

bool seam_walk_next(seam_walk *walk);
/* The part of a place that the walk is at, counted as its `samples` are. The two must meet. */
box_memory seam_walk_place(const seam_walk *walk, box_memory place);

#endif
