#include "view/sampling.h"

#include "base/numbers.h"

#include <inttypes.h>

static int64_t period_of(const selected_mesh *selected, int a)
{
    const hblock_periodic kind = selected->mesh->form.periodic[a];
    const int64_t samples = selected->whole->points[a] - !selected->mesh->has_points;
    return kind && selected->whole->points[a] > 1 ? samples - (kind == HBLOCK_PERIODIC_CLOSED) : 0;
}

/* A periodic selection has at most `size` samples, from wherever it starts. */
static int64_t end_of(const hblock_selection *selection, int a, int64_t size, int64_t period)
{
    const int64_t first = selection->first[a], end = selection->end[a] ? selection->end[a] : size;
    if (!period)
        return min64(end, size);
    return end > first ? min64(end, first + size) : first + modulo(end - first - 1, period) + 1;
}

static bool select_axis(const hblock_selection *selection, int a, selected_mesh *selected)
{
    const bool has_points = selected->mesh->has_points;
    const int64_t period = period_of(selected, a),
                  points = period ? period + 1 : selected->whole->points[a];
    const int64_t cells = max64(points - 1, 1), size = has_points ? points : cells;
    const int64_t first = selection->first[a], end = end_of(selection, a, size, period);
    if (first >= end || (first < 0 && !period))
        return false;
    const int64_t step = clamp64(selection->stride[a], 1, size),
                  count = ceil_div(end - first, step);
    axis_sampling *on_points = &selected->points.axes[a], *on_cells = &selected->cells.axes[a];
    if (has_points) {
        *on_points = (axis_sampling){first, step, count, period};
        *on_cells = (axis_sampling){period ? first : min64(first, cells - 1), step,
                                    max64(count - 1, 1), period};
    } else {
        *on_points = (axis_sampling){first, step, count + (points > 1), period};
        *on_cells = (axis_sampling){first, step, count, period};
    }
    selected->wraps[a] = period && (on_points->count - 1) * step == period;
    const geometry *placed = selected->whole->geometry;
    if ((placed->axes[a].spacing < 0) != (a == 2 && placed->is_mirrored)) {
        *on_points = reversed(*on_points);
        *on_cells = reversed(*on_cells);
    }
    return true;
}

static bool is_valid_on(const hblock_selection *selection, const run_mesh *mesh, int a)
{
    const int64_t least = mesh->form.periodic[a] ? -MAX_SAMPLES : 0;
    return selection->stride[a] >= 0 && selection->end[a] >= least &&
           selection->first[a] >= least &&
           (!mesh->form.periodic[a] || selection->first[a] <= MAX_SAMPLES);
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
    *selected =
        (selected_mesh){.mesh = mesh, .whole = mesh_at(mesh, selection->step), .scale = {1, 1, 1}};
    for (int a = 0; a < 3; a++)
        if (!is_valid_on(selection, mesh, a))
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
    const axis_sampling *axes = selected->cells.axes;
    if (selected->whole && !selected->whole->levels &&
        (double)axes[0].count * (double)axes[1].count * (double)axes[2].count > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: at this Level there are more cells than the limit of 2^50; choose a "
                    "Region or a Stride",
                    path);
    return HBLOCK_OK;
}

selected_mesh select_level(const selected_mesh *coarsest, int level)
{
    selected_mesh finer = *coarsest;
    for (int a = 0; a < 3; a++) {
        const int64_t scale = finer.scale[a] = coarsest->whole->levels->scale[level][a];
        axis_sampling *points = &finer.points.axes[a], *cells = &finer.cells.axes[a];
        *points = (axis_sampling){points->first * scale, points->step,
                                  (points->count - 1) * scale + 1, points->period * scale};
        *cells = (axis_sampling){cells->first * scale + (cells->step < 0 ? scale - 1 : 0),
                                 cells->step, cells->count * scale, cells->period * scale};
    }
    return finer;
}

bool sample_field(const hblock_file *file, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled)
{
    const run_field *field = &file->catalog->fields.items[array_index];
    const field_step *found = field_at(field, step_index);
    if (!found || !selected->whole || selected->mesh != &file->catalog->meshes.items[field->mesh])
        return false;
    const step *moment = &file->catalog->steps.items[step_index];
    *sampled = (sampled_field){field->name,
                               moment->file,
                               moment->time,
                               *found,
                               field->on_cells ? selected->cells : selected->points,
                               selected->whole,
                               file->catalog};
    return true;
}

size_t sample_bytes(const sampled_field *field)
{
    return hblock_type_size(field->at.stored->type) * (size_t)field->at.stored->component_count;
}

hblock_status require_one_level(const hblock_file *file, const selected_mesh *selected,
                                hblock_error *error)
{
    const hblock_mesh_form *form = &selected->mesh->form;
    if (!form->has_blocks)
        return HBLOCK_OK;
    return FAIL(
        error, HBLOCK_ERROR_ARGUMENT,
        "%s: mesh %s is refined, and its blocks cannot be kept; choose a --level from 0 to %d",
        file->scanned.items->path, selected->mesh->name, form->level_count - 1);
}
