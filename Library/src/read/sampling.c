#include "read/sampling.h"

#include "base/numbers.h"

#include <inttypes.h>

static bool select_axis(const hblock_selection *selection, int a, selected_mesh *selected)
{
    const int64_t points = selected->whole->points[a], cells = max64(points - 1, 1);
    const int64_t size = selected->mesh->has_points ? points : cells;
    const int64_t first = selection->first[a];
    const int64_t end = selection->end[a] ? min64(selection->end[a], size) : size;
    if (first >= end)
        return false;
    const int64_t step = clamp64(selection->stride[a], 1, size),
                  count = ceil_div(end - first, step);
    axis_sampling *on_points = &selected->points.axes[a], *on_cells = &selected->cells.axes[a];
    if (selected->mesh->has_points) {
        *on_points = (axis_sampling){first, step, count};
        *on_cells = (axis_sampling){min64(first, cells - 1), step, max64(count - 1, 1)};
    } else {
        *on_points = (axis_sampling){first, step, count + (points > 1)};
        *on_cells = (axis_sampling){first, step, count};
    }
    if (selected->whole->geometry->axes[a].spacing < 0) {
        *on_points = reversed(*on_points);
        *on_cells = reversed(*on_cells);
    }
    return true;
}

static bool region_meets_any_step(const hblock_selection *selection, const run_mesh *mesh)
{
    for (size_t i = 0; i < mesh->steps.count; i++) {
        selected_mesh trial = {.mesh = mesh, .whole = &mesh->steps.items[i]};
        if (select_axis(selection, 0, &trial) && select_axis(selection, 1, &trial) &&
            select_axis(selection, 2, &trial))
            return true;
    }
    return false;
}

hblock_status select_mesh(const hblock_file *file, const hblock_selection *selection,
                          selected_mesh *selected, hblock_error *error)
{
    TRY(check_step(file, selection->step, error));
    const char *path = file->scanned.items->path;
    if (!hblock_file_grid_name(file, selection->grid))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no mesh %d", path, selection->grid);
    const run_mesh *mesh = &file->catalog->meshes.items[selection->grid];
    *selected = (selected_mesh){.mesh = mesh, .whole = mesh_at(mesh, selection->step)};
    for (int a = 0; a < 3; a++)
        if (selection->first[a] < 0 || selection->end[a] < 0 || selection->stride[a] < 0)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: the region or stride is negative on %c",
                        path, axis_letter(a));
    for (int a = 0; selected->whole && a < 3; a++) {
        if (select_axis(selection, a, selected))
            continue;
        if (!region_meets_any_step(selection, mesh))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: the region holds no sample: on %c it starts at %" PRId64
                        ", after its own end or the mesh's (%" PRId64 " points)",
                        path, axis_letter(a), selection->first[a], selected->whole->points[a]);
        selected->whole = NULL;
    }
    return HBLOCK_OK;
}

bool sample_field(const hblock_file *file, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled)
{
    const run_field *field = &file->catalog->fields.items[array_index];
    const field_step *found = field_at(field, step_index);
    if (!found || !selected->whole || selected->mesh != &file->catalog->meshes.items[field->mesh])
        return false;
    const step *moment = &file->catalog->steps.items[step_index];
    *sampled = (sampled_field){field->name, moment->file, moment->time, *found,
                               field->on_cells ? selected->cells : selected->points};
    return true;
}

size_t sample_bytes(const sampled_field *field)
{
    return hblock_type_size(field->at.stored->type) * (size_t)field->at.stored->component_count;
}
