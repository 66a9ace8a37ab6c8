#include "view/sampling.h"

#include <math.h>

hblock_mesh mesh_of(const selected_mesh *selected)
{
    const geometry *placed =
        (selected->whole ? selected->whole : selected->mesh->steps.items)->geometry;
    const mesh_form *form = &selected->mesh->form;
    hblock_mesh mesh = {selected->mesh->name,
                        .spacing = {1, 1, 1},
                        .uneven = selected->mesh->is_uneven,
                        .is_curved = form->is_curved,
                        .has_latitudes = form->has_latitudes,
                        .system = form->system,
                        .has_blocks = form->has_blocks,
                        .level_count = form->level_count,
                        .block_count = form->block_count};
    memcpy(mesh.periodic, form->periodic, sizeof mesh.periodic);
    memcpy(mesh.direction, placed->direction, sizeof mesh.direction);
    if (!selected->whole)
        return mesh;
    double moved[3]; /* From the file's origin to ours, before the direction turns it. */
    for (int a = 0; a < 3; a++) {
        const axis_sampling *points = &selected->points.axes[a];
        const double spacing = placed->axes[a].spacing / (double)selected->scale[a];
        mesh.points[a] = points->count;
        mesh.first_index[a] = placed->first_index[a];
        mesh.spacing[a] = fabs(spacing * (double)points->step);
        moved[a] = (double)(mesh.first_index[a] + points->first) * spacing -
                   (double)mesh.first_index[a] * mesh.spacing[a];
    }
    for (int row = 0; row < 3; row++) {
        mesh.origin[row] = placed->axes[row].origin;
        for (int a = 0; a < 3; a++)
            mesh.origin[row] += mesh.direction[3 * row + a] * moved[a];
    }
    return mesh;
}

int64_t point_index(const selected_mesh *selected, int axis, int64_t point)
{
    const axis_sampling *points = &selected->points.axes[axis];
    const int64_t index = points->first + point * points->step;
    /* With a stride, the last cell would reach beyond the mesh. */
    return points->period
               ? index
               : min64(index, (selected->whole->points[axis] - 1) * selected->scale[axis]);
}

static double stored_position(const selected_mesh *selected, int axis, int64_t index)
{
    const geometry *placed = selected->whole->geometry;
    const int64_t offset = placed->axes[axis].positions ? 0 : placed->first_index[axis];
    return axis_position_at(&placed->axes[axis], offset + index, selected->scale[axis]);
}

static double period_length(const selected_mesh *selected, int axis)
{
    return stored_position(selected, axis, selected->points.axes[axis].period) -
           stored_position(selected, axis, 0);
}

static bool is_full_turn(const selected_mesh *selected, int axis)
{
    const geometry *placed = selected->whole->geometry;
    return selected->points.axes[axis].period && axis == azimuth_axis(&placed->system) &&
           fabs(fabs(period_length(selected, axis)) - full_circle(&placed->system)) <=
               0.02 * fabs(placed->axes[axis].spacing);
}

double point_position(const selected_mesh *selected, int axis, int64_t point)
{
    const int64_t index = point_index(selected, axis, point),
                  period = selected->points.axes[axis].period;
    const bool turns = is_full_turn(selected, axis);
    if (!turns && !(period && selected->whole->geometry->axes[axis].positions))
        return stored_position(selected, axis, index);
    const int64_t laps = floor_div(index, period);
    const double length = period_length(selected, axis),
                 circle = full_circle(&selected->whole->geometry->system);
    return stored_position(selected, axis, index - laps * period) +
           (double)laps * (turns ? copysign(circle, length) : length);
}

double position_along(const selected_mesh *selected, int axis, int64_t point)
{
    const geometry *placed = selected->whole->geometry;
    double shift = -placed->axes[axis].origin;
    for (int a = 0; a < 3; a++)
        shift += placed->axes[a].origin * placed->direction[3 * a + axis];
    return point_position(selected, axis, point) + shift;
}

double *point_positions(arena *memory, const selected_mesh *selected, int axis)
{
    const int64_t count = selected->points.axes[axis].count;
    double *positions = ARENA_NEW(memory, double, (size_t)count + 1);
    for (int64_t i = 0; positions && i < count; i++)
        positions[i] = position_along(selected, axis, i);
    return positions;
}
