/* Questions about what an open run holds. */
#include "run/run.h"

static bool in_range(int index, size_t count)
{
    return index >= 0 && (size_t)index < count;
}

const char *hblock_file_dialect(const hblock_file *file)
{
    return file->catalog->dialects;
}

int hblock_file_step_count(const hblock_file *file)
{
    return (int)file->catalog->steps.count;
}

bool hblock_file_has_time(const hblock_file *file)
{
    return file->catalog->has_time;
}

bool hblock_file_step(const hblock_file *file, int step_index, hblock_step_info *info)
{
    if (!in_range(step_index, file->catalog->steps.count))
        return false;
    const step *moment = &file->catalog->steps.items[step_index];
    *info = (hblock_step_info){moment->time, moment->file->path, moment->attributes,
                               moment->file->root->attributes, ""};
    if (file->catalog->has_time)
        memcpy(info->date, date_text_of(moment->time, file->catalog->units).text,
               sizeof info->date);
    return true;
}

const hblock_attribute *hblock_file_value(const hblock_file *file, int step, const char *name)
{
    hblock_step_info info;
    if (!hblock_file_step(file, step, &info))
        return NULL;
    for (size_t i = 0; i < info.attributes.count; i++)
        if (strcmp(info.attributes.items[i].name, name) == 0)
            return &info.attributes.items[i];
    return NULL;
}

bool hblock_file_local_array(const hblock_file *file, int step_index, int index,
                             hblock_local_array *info)
{
    if (!in_range(step_index, file->catalog->steps.count))
        return false;
    const step *moment = &file->catalog->steps.items[step_index];
    if (!in_range(index, moment->locals.count))
        return false;
    *info = moment->locals.items[index].info;
    return true;
}

int hblock_file_array_count(const hblock_file *file)
{
    return (int)file->catalog->fields.count;
}

int hblock_file_find_array(const hblock_file *file, const char *name)
{
    return find_field(file->catalog, name);
}

bool hblock_file_array(const hblock_file *file, int array_index, int step, hblock_array_info *info)
{
    if (!in_range(array_index, file->catalog->fields.count))
        return false;
    const run_field *field = &file->catalog->fields.items[array_index];
    const field_step *at = step == -1 ? field->steps.items : field_at(field, step);
    if (!at)
        return false;
    *info = (hblock_array_info){field->name,
                                field->mesh,
                                field->on_cells,
                                at->stored->type,
                                at->stored->component_count,
                                at->stored->component_names,
                                .attributes = at->stored->attributes,
                                .is_chosen = file->view.is_chosen[array_index]};
    sampled_field sampled;
    if (view_field(&file->view, at->step, field->name, &sampled, NULL) == HBLOCK_OK)
        memcpy(info->size, all_samples(&sampled.samples).hi, sizeof info->size);
    return true;
}

int hblock_file_grid_count(const hblock_file *file)
{
    return (int)file->catalog->meshes.count;
}

hblock_status hblock_file_mesh(const hblock_file *file, int grid, int step, hblock_mesh *mesh,
                               hblock_error *error)
{
    selected_mesh selected;
    TRY(view_mesh(&file->view, grid, step, &selected, error));
    *mesh = mesh_of(&selected);
    return HBLOCK_OK;
}

hblock_status hblock_file_coordinates(const hblock_file *file, int grid, int step, int axis,
                                      int64_t first, int64_t count, double positions[],
                                      hblock_error *error)
{
    selected_mesh selected;
    TRY(view_mesh(&file->view, grid, step, &selected, error));
    const bool has_axis = axis >= 0 && axis <= 2 && selected.whole;
    const int64_t ghosts = has_axis && selected.wraps[axis] ? selected.cells.axes[axis].count : 0;
    if (!has_axis || first < -ghosts || count > selected.points.axes[axis].count + ghosts - first)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the mesh has no such points on axis %d", axis);
    for (int64_t i = 0; i < count; i++)
        positions[i] = point_position(&selected, axis, first + i);
    return HBLOCK_OK;
}

bool hblock_file_note(const hblock_file *file, int index, hblock_note *note)
{
    if (!in_range(index, file->view.notes.count))
        return false;
    *note = file->view.notes.items[index];
    return true;
}
