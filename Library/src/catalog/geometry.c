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
    return placed->curve || placed->axes[0].is_stated || placed->axes[1].is_stated ||
           placed->axes[2].is_stated;
}

bool geometry_is_uneven(const geometry *placed)
{
    return placed->is_rectilinear || placed->axes[0].positions || placed->axes[1].positions ||
           placed->axes[2].positions;
}

uint64_t geometry_fingerprint(const geometry *placed)
{
    uint64_t hash =
        hash_numbers(2 * placed->system.kind + (placed->curve != NULL), placed->first_index, 3);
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

double axis_position_at(const axis_geometry *axis, int64_t index, int64_t scale)
{
    if (!axis->positions)
        return axis->origin + (double)index * (axis->spacing / (double)scale);
    axis_geometry finest = *axis;
    if (axis->fine) {
        finest.positions = axis->fine;
        finest.count = (axis->count - 1) * axis->fineness + 1;
    }
    const int64_t fineness = axis->fine ? axis->fineness : 1;
    if (scale <= fineness)
        return axis_position(&finest, index * (fineness / scale));
    const int64_t parts = scale / fineness, below = floor_div(index, parts);
    const double start = axis_position(&finest, below);
    return start + (axis_position(&finest, below + 1) - start) * (double)(index - below * parts) /
                       (double)parts;
}

int azimuth_axis(const coordinate_system *system)
{
    return system->kind == HBLOCK_SYSTEM_CYLINDRICAL ? axis_of_coordinate(system, 1)
           : system->kind == HBLOCK_SYSTEM_SPHERICAL ? axis_of_coordinate(system, 2)
           : system->kind == HBLOCK_SYSTEM_GLOBE     ? 0
                                                     : -1;
}

double full_circle(const coordinate_system *system)
{
    return system->has_degrees ? 360 : 2 * M_PI;
}

coordinate_system system_of(hblock_system kind, const int axes[3])
{
    coordinate_system made = {kind, .has_degrees = kind == HBLOCK_SYSTEM_GLOBE};
    for (int c = 0; axes && c < 3; c++)
        made.shift[c] = (axes[c] - c + 3) % 3;
    return made;
}

bool has_angles_in_degrees(const geometry *placed, const coordinate_system *system,
                           const int64_t cells[3])
{
    for (int c = 1; c < (system->kind == HBLOCK_SYSTEM_SPHERICAL ? 3 : 2); c++) {
        const int a = axis_of_coordinate(system, c);
        if (fabs(axis_position(&placed->axes[a], cells[a]) - axis_position(&placed->axes[a], 0)) >
            3 * M_PI)
            return true;
    }
    return false;
}
