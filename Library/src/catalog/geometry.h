/* Where a field's samples lie. */
#ifndef HBLOCK_CATALOG_GEOMETRY_H
#define HBLOCK_CATALOG_GEOMETRY_H

#include "haloblock.h"

typedef struct {
    double origin, spacing;  /* The spacing is negative if the positions fall. */
    const double *positions; /* NULL if they are even. */
    int64_t count;           /* Of the positions. */
    bool is_stated;
    bool marks_samples; /* The positions are the samples' own, so for cells they are centres, not
                           corners. */
    bool is_float32;    /* So the positions were stored. */
} axis_geometry;

typedef struct {
    axis_geometry axes[3];
    int64_t first_index[3];
    double direction[9];
    bool is_rectilinear; /* The file calls it so, even if it is even. */
} geometry;

geometry geometry_default(void);
bool geometry_is_stated(const geometry *placed);
bool geometry_is_uneven(const geometry *placed);
uint64_t geometry_fingerprint(const geometry *placed);
/* Beyond a list of positions, its last interval repeats. */
double axis_position(const axis_geometry *axis, int64_t index);
/* What is wrong with the axis, or NULL. Mends the spacing of an axis of one sample. */
const char *axis_check(axis_geometry *axis, int64_t samples);

#endif
