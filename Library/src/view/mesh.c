#include "view/mesh.h"

#include <math.h>

hblock_mesh mesh_of(const selected_mesh *selected)
{
    const geometry *placed =
        (selected->whole ? selected->whole : selected->mesh->steps.items)->geometry;
    hblock_mesh mesh = {.spacing = {1, 1, 1}, .uneven = selected->mesh->is_uneven};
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

hblock_status hblock_file_mesh(const hblock_file *file, const hblock_selection *selection,
                               hblock_mesh *mesh, hblock_error *error)
{
    selected_mesh selected;
    TRY(select_mesh(file, selection, &selected, error));
    *mesh = mesh_of(&selected);
    return HBLOCK_OK;
}

hblock_status hblock_file_coordinates(const hblock_file *file, const hblock_selection *selection,
                                      int axis, int64_t first, int64_t count, double positions[],
                                      hblock_error *error)
{
    selected_mesh selected;
    TRY(select_mesh(file, selection, &selected, error));
    const bool has_axis = axis >= 0 && axis <= 2 && selected.whole;
    const int64_t ghosts = has_axis && selected.wraps[axis] ? selected.cells.axes[axis].count : 0;
    if (!has_axis || first < -ghosts || count > selected.points.axes[axis].count + ghosts - first)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the mesh has no such points on axis %d", axis);
    for (int64_t i = 0; i < count; i++)
        positions[i] = point_position(&selected, axis, first + i);
    return HBLOCK_OK;
}
