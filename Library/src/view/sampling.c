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
static int64_t end_of(const selection *part, int a, int64_t size, int64_t period)
{
    const int64_t first = part->first[a], end = part->end[a] ? part->end[a] : size;
    if (!period)
        return min64(end, size);
    return end > first ? min64(end, first + size) : first + modulo(end - first - 1, period) + 1;
}

static bool select_axis(const selection *part, int a, selected_mesh *selected)
{
    const bool has_points = selected->mesh->has_points;
    const int64_t period = period_of(selected, a),
                  points = period ? period + 1 : selected->whole->points[a];
    const int64_t cells = max64(points - 1, 1), size = has_points ? points : cells;
    const int64_t stored = has_points ? selected->whole->points[a] : cells;
    const int64_t first = part->first[a], end = part->stays_open[a] && !part->end[a]
                                                    ? stored
                                                    : end_of(part, a, size, period);
    if (first >= end || (first < 0 && !period))
        return false;
    const int64_t step = clamp64(part->stride[a], 1, size), count = ceil_div(end - first, step);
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

static bool region_meets_any_step(const selection *part, const run_mesh *mesh)
{
    for (size_t i = 0; i < mesh->steps.count; i++) {
        selected_mesh trial = {.mesh = mesh, .whole = &mesh->steps.items[i]};
        if (select_axis(part, 0, &trial) && select_axis(part, 1, &trial) &&
            select_axis(part, 2, &trial))
            return true;
    }
    return false;
}

hblock_status check_step(const catalog *run, int step, hblock_error *error)
{
    if (step < 0 || (size_t)step >= run->steps.count)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no step %d; the last is %zu",
                    run->source.files->path, step, run->steps.count - 1);
    return HBLOCK_OK;
}

hblock_status select_mesh(const catalog *run, const selection *part, int step,
                          selected_mesh *selected, hblock_error *error)
{
    TRY(check_step(run, step, error));
    const char *path = run->source.files->path;
    const run_mesh *mesh = &run->meshes.items[part->mesh];
    *selected = (selected_mesh){.mesh = mesh, .whole = mesh_at(mesh, step), .scale = {1, 1, 1}};
    for (int a = 0; a < 3; a++)
        if (!mesh->form.periodic[a] &&
            (part->first[a] < 0 || (part->end[a] && part->end[a] <= part->first[a])))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, Region is %" PRId64 " to %" PRId64
                        "; a region runs upwards from 0 unless the axis is Periodic",
                        path, axis_letter(a), part->first[a], part->end[a] - 1);
    for (int a = 0; selected->whole && a < 3; a++) {
        if (select_axis(part, a, selected))
            continue;
        if (!region_meets_any_step(part, mesh))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: the region holds no sample: on %c it starts at %" PRId64
                        ", after its own end or the mesh's (%" PRId64 " points)",
                        path, axis_letter(a), part->first[a], selected->whole->points[a]);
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

selected_mesh select_loose(const selection *part, const selected_mesh *all, size_t block)
{
    selected_mesh own = {all->mesh, &all->whole->loose[block], .scale = {1, 1, 1}};
    if (!select_axis(part, 0, &own) || !select_axis(part, 1, &own) || !select_axis(part, 2, &own))
        own.whole = NULL;
    return own;
}

bool sample_field(const catalog *run, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled)
{
    const run_field *field = &run->fields.items[array_index];
    const field_step *found = field_at(field, step_index);
    if (!found || !selected->whole || selected->mesh != &run->meshes.items[field->mesh])
        return false;
    const step *moment = &run->steps.items[step_index];
    *sampled = (sampled_field){field->name,
                               moment->file,
                               moment->time,
                               *found,
                               field->on_cells ? selected->cells : selected->points,
                               selected->whole,
                               run,
                               field->mask ? mask_at(field->mask, step_index) : NULL};
    return true;
}

size_t sample_bytes(const sampled_field *field)
{
    return hblock_type_size(field->at.stored->type) * (size_t)field->at.stored->component_count;
}

int64_t value_count(const sampled_field *field)
{
    return hblock_box_volume(all_samples(&field->samples)) * field->at.stored->component_count;
}

hblock_status check_readable(const sampled_field *field, hblock_error *error)
{
    const char *problem = field->at.stored->problem;
    return problem ? FAIL(error, HBLOCK_ERROR_FORMAT, "%s: array %s: %s", field->file->path,
                          field->name, problem)
                   : HBLOCK_OK;
}

uint64_t hash_field(uint64_t hash, const sampled_field *field)
{
    const stored_field *v = field->at.stored;
    hash = hash_numbers(hash_text(hash, field->name), v->size, 3);
    hash = hash_numbers(hash,
                        (int64_t[]){v->type, v->component_count, field->at.time_index,
                                    (int64_t)v->components.count},
                        4);
    for (const axis_sampling *axis = field->samples.axes; axis < field->samples.axes + 3; axis++)
        hash =
            hash_numbers(hash, (int64_t[]){axis->first, axis->step, axis->count, axis->period}, 4);
    for (size_t s = 0; s < v->components.count; s++) {
        const block_list *blocks = &v->components.items[s].blocks;
        const block_form *form = blocks->items->form;
        hash = hash_number(hash_text(hash, form->axes), (int64_t)blocks->count);
        hash = hash_real(hash_real(hash, form->packing.scale), form->packing.offset);
    }
    return hash_real(hash_text(hash, field->mask ? field->mask->stored->key : ""), field->time);
}

hblock_status require_one_level(const catalog *run, const selected_mesh *selected,
                                hblock_error *error)
{
    const mesh_form *form = &selected->mesh->form;
    if (!form->has_blocks)
        return HBLOCK_OK;
    return FAIL(
        error, HBLOCK_ERROR_ARGUMENT,
        "%s: mesh %s is refined, and its blocks cannot be kept; choose a Level from 0 to %d",
        run->source.files->path, selected->mesh->name, form->level_count - 1);
}
