/* A fine cell's share of a coarse one, by the length, area or volume with which they are drawn. */
#ifndef HBLOCK_READ_REFINED_MEASURE_H
#define HBLOCK_READ_REFINED_MEASURE_H

#include "view/sampling.h"

typedef struct {
    const hierarchy *levels;
    const mesh_step *mesh;
    const sampling
        *shown; /* NULL if indices are stored ones; else the cells of level 0 that they count. */
} cell_measure;

/* The share along one axis. Those of the three axes multiply. */
double share_of_cell(const cell_measure *measure, int axis, int64_t fine_cell, int64_t fine_scale,
                     int64_t coarse_scale);

#endif
