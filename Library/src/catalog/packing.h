/* How stored values become true ones. */
#ifndef HBLOCK_CATALOG_PACKING_H
#define HBLOCK_CATALOG_PACKING_H

#include <stdbool.h>

#define MAX_MISSING_VALUES 16

/* A true value is stored * scale + offset. One that is missing or out of range becomes NaN. */
typedef struct {
    double scale, offset, least, most;
    double wrap; /* Added first to negative values: they are unsigned ones in a signed type. */
    double missing[MAX_MISSING_VALUES];
    int missing_count;
    bool prefers_double;
} packing;

packing packing_scaled(double scale);
bool packing_is_trivial(const packing *packed);

#endif
