/* The geometry of a selection. */
#include "base/numbers.h"
#include "read/sampling.h"

#include <math.h>

hblock_status hblock_file_mesh(const hblock_file *file, const hblock_selection *selection,
                               hblock_mesh *mesh, hblock_error *error)
{
    selected_mesh selected;
    TRY(select_mesh(file, selection, &selected, error));
    const geometry *placed =
        (selected.whole ? selected.whole : selected.mesh->steps.items)->geometry;
    *mesh = (hblock_mesh){.spacing = {1, 1, 1}, .uneven = selected.mesh->is_uneven};
    memcpy(mesh->direction, placed->direction, sizeof mesh->direction);
    if (!selected.whole)
        return HBLOCK_OK;

    double moved[3]; /* From the file's origin to ours, before the direction turns it. */
    for (int a = 0; a < 3; a++) {
        const axis_sampling *points = &selected.points.axes[a];
        const axis_geometry *axis = &placed->axes[a];
        mesh->points[a] = points->count;
        mesh->first_index[a] = placed->first_index[a];
        mesh->spacing[a] = fabs(axis->spacing * (double)points->step);
        moved[a] = (double)(mesh->first_index[a] + points->first) * axis->spacing -
                   (double)mesh->first_index[a] * mesh->spacing[a];
    }
    for (int row = 0; row < 3; row++) {
        mesh->origin[row] = placed->axes[row].origin;
        for (int a = 0; a < 3; a++)
            mesh->origin[row] += mesh->direction[3 * row + a] * moved[a];
    }
    return HBLOCK_OK;
}

hblock_status hblock_file_coordinates(const hblock_file *file, const hblock_selection *selection,
                                      int axis, int64_t first, int64_t count, double positions[],
                                      hblock_error *error)
{
    selected_mesh selected;
    TRY(select_mesh(file, selection, &selected, error));
    if (axis < 0 || axis > 2 || !selected.whole || first < 0 ||
        count > selected.points.axes[axis].count - first)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the mesh has no such points on axis %d", axis);
    const axis_sampling *points = &selected.points.axes[axis];
    const geometry *placed = selected.whole->geometry;
    const int64_t offset = placed->axes[axis].positions ? 0 : placed->first_index[axis];
    for (int64_t i = 0; i < count; i++) {
        /* With a stride, the last cell would reach beyond the mesh. */
        const int64_t index =
            min64(points->first + (first + i) * points->step, selected.whole->points[axis] - 1);
        positions[i] = axis_position(&placed->axes[axis], offset + index);
    }
    return HBLOCK_OK;
}
