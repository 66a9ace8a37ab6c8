#include "read/refined/refined.h"

#include <math.h>

typedef enum { BY_LENGTH, BY_AREA, BY_VOLUME, BY_ZONE } axis_weight;

static axis_weight weight_on(const mesh_step *mesh, int axis)
{
    const coordinate_system *system = &mesh->geometry->system;
    if (system->kind != HBLOCK_SYSTEM_CYLINDRICAL && system->kind != HBLOCK_SYSTEM_SPHERICAL)
        return BY_LENGTH;
    const int theta = system->kind == HBLOCK_SYSTEM_SPHERICAL ? axis_of_coordinate(system, 1) : -1;
    const bool has_phi = mesh->points[azimuth_axis(system)] > 1,
               has_theta = theta >= 0 && mesh->points[theta] > 1;
    if (axis == axis_of_coordinate(system, 0))
        return has_phi && has_theta ? BY_VOLUME : has_phi || has_theta ? BY_AREA : BY_LENGTH;
    return axis == theta && has_phi ? BY_ZONE : BY_LENGTH;
}

static int64_t stored_cell(const cell_measure *measure, int axis, int64_t cell, int64_t scale)
{
    if (!measure->shown)
        return cell;
    const axis_sampling *along = &measure->shown->axes[axis];
    const int64_t index =
        along->step > 0 ? along->first * scale + cell : (along->first + 1) * scale - 1 - cell;
    return along->period ? modulo(index, along->period * scale) : index;
}

static double size_of(const cell_measure *measure, axis_weight weight, int axis, int64_t cell,
                      int64_t scale)
{
    const axis_geometry *faces = &measure->levels->geometry.axes[axis];
    const double low = axis_position_at(faces, cell, scale),
                 high = axis_position_at(faces, cell + 1, scale);
    const double half_radian = M_PI / full_circle(&measure->mesh->geometry->system);
    switch (weight) {
    case BY_AREA:
        return (high - low) * (high + low);
    case BY_VOLUME:
        return (high - low) * (high * high + high * low + low * low);
    case BY_ZONE:
        return sin((high - low) * half_radian) * sin((high + low) * half_radian);
    default:
        return high - low;
    }
}

double share_of_cell(const cell_measure *measure, int axis, int64_t fine_cell, int64_t fine_scale,
                     int64_t coarse_scale)
{
    const axis_weight weight = weight_on(measure->mesh, axis);
    const double even_share = (double)coarse_scale / (double)fine_scale;
    if (fine_scale == coarse_scale ||
        (weight == BY_LENGTH && !measure->levels->geometry.axes[axis].positions))
        return even_share;
    const int64_t cell = stored_cell(measure, axis, fine_cell, fine_scale);
    const double whole =
        size_of(measure, weight, axis, cell / (fine_scale / coarse_scale), coarse_scale);
    return whole != 0 ? size_of(measure, weight, axis, cell, fine_scale) / whole : even_share;
}
