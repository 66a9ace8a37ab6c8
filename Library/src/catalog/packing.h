/* How stored values become true ones. */
#ifndef HBLOCK_CATALOG_PACKING_H
#define HBLOCK_CATALOG_PACKING_H

#include "haloblock.h"

/* A scale and an offset for each slice of a dataset, as in MINC. */
typedef struct {
    const double *scales, *offsets;
    int64_t pitch[2]; /* The step in those lists for each of the dataset's first two axes. */
} slice_scaling;

/* A true value is stored * scale + offset. One that is missing or out of range becomes NaN. */
typedef struct {
    double scale, offset, least, most;
    double wrap; /* Added first to negative values: they are unsigned ones in a signed type. */
    const double *missing; /* They rise. */
    int missing_count;
    bool prefers_double;
    /* Plain integers of netCDF. They become floats only if they are known to hold its default fill
     * value, which few do. */
    bool has_default_fill;
    const slice_scaling *slices; /* If not NULL, it replaces the scale and the offset. */
} packing;

packing packing_scaled(double scale);
bool packing_is_trivial(const packing *packed);
/* Orders two doubles, as qsort wants. */
int compare_reals(const void *left, const void *right);

/* What netCDF puts where nothing was written. It is NaN for bytes, where it is an ordinary value.
 */
double default_fill(hblock_type type);
/* For integers that lie `stride` bytes apart. */
bool holds_default_fill(hblock_type type, const char *values, ptrdiff_t stride, int64_t count);

#endif
