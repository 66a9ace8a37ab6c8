#include "catalog/geometry.h"

#include "base/numbers.h"

#include <math.h>

geometry geometry_default(void)
{
    return (geometry){.axes = {{.spacing = 1}, {.spacing = 1}, {.spacing = 1}},
                      .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
}

bool geometry_is_stated(const geometry *placed)
{
    return placed->axes[0].is_stated || placed->axes[1].is_stated || placed->axes[2].is_stated;
}

bool geometry_is_uneven(const geometry *placed)
{
    return placed->is_rectilinear || placed->axes[0].positions || placed->axes[1].positions ||
           placed->axes[2].positions;
}

uint64_t geometry_fingerprint(const geometry *placed)
{
    uint64_t hash = hash_numbers(0, placed->first_index, 3);
    for (const axis_geometry *axis = placed->axes; axis < placed->axes + 3; axis++) {
        hash = hash_real(hash_real(hash, axis->origin), axis->spacing);
        for (int64_t i = 0; axis->positions && i < axis->count; i++)
            hash = hash_real(hash, axis->positions[i]);
    }
    for (size_t i = 0; i < COUNT_OF(placed->direction); i++)
        hash = hash_real(hash, placed->direction[i]);
    return hash;
}

double axis_position(const axis_geometry *axis, int64_t index)
{
    if (!axis->positions)
        return axis->origin + (double)index * axis->spacing;
    const int64_t nearest = clamp64(index, 0, axis->count - 1);
    const double *interval = axis->positions + min64(nearest, axis->count - 2);
    return axis->positions[nearest] + (double)(index - nearest) * (interval[1] - interval[0]);
}

const char *axis_check(axis_geometry *axis, int64_t samples)
{
    if (samples == 1 && axis->spacing == 0)
        axis->spacing = 1;
    if (!isfinite(axis->origin))
        return "the origin is not a finite number";
    if (!isfinite(axis->spacing) || axis->spacing == 0)
        return "the spacing is zero or not a finite number";
    return NULL;
}
