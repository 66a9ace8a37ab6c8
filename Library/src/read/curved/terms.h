/* Reading the arrays that give a curved mesh its positions, at the mesh's points. */
#ifndef HBLOCK_READ_CURVED_TERMS_H
#define HBLOCK_READ_CURVED_TERMS_H

#include "read/reading.h"
#include "view/sampling.h"

/* What holds for all blocks of a mesh, so that their positions do not depend on the cuts. */
typedef struct {
    reading *shared;
    const selected_mesh *selected;
    double middle;    /* Longitudes are kept within half a circle of this, unless it is NaN. */
    double lap[3][3]; /* How far one period along each axis moves x, y and z. */
} curve_reading;

hblock_status begin_curve(reading *shared, const selected_mesh *selected, curve_reading *made,
                          hblock_error *error);

/* Its strides are 0 on the axes along which it is constant. */
typedef struct {
    double *values;
    int64_t stride[3];
} term_values;

/* The caller frees the values, even after a failure. They stay NULL if there is no such term. */
hblock_status read_term(const curve_reading *from, int term, hblock_box points, term_values *read,
                        hblock_error *error);

#endif
