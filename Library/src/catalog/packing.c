#include "catalog/packing.h"

#include <math.h>

packing packing_scaled(double scale)
{
    return (packing){.scale = scale, .least = -INFINITY, .most = INFINITY};
}

bool packing_is_trivial(const packing *packed)
{
    return packed->scale == 1 && packed->offset == 0 && packed->wrap == 0 &&
           packed->missing_count == 0 && isinf(packed->least) && isinf(packed->most);
}
