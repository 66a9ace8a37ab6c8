/* The least and greatest of many values, found with vector instructions. */
#ifndef HBLOCK_STATS_EXTREMES_H
#define HBLOCK_STATS_EXTREMES_H

#include "base/numbers.h"
#include "haloblock.h"

typedef struct {
    hblock_range all, finite;
} extremes;

extremes no_extremes(void);
void widen_extremes(extremes *wide, const extremes *other);
/* Widens found[c] by each sample's component c, and, if there are several, found[components] by the
 * square of its magnitude. */
void scan_extremes(hblock_type type, int components, const void *values, int64_t samples,
                   extremes found[]);

#endif
