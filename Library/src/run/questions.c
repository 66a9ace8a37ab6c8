/* Questions about what an open run holds. */
#include "run/run.h"

#include "base/numbers.h"
#include "catalog/catalog.h"
#include "store/drivers.h"

#include <stdlib.h>

static bool in_range(int index, size_t count)
{
    return index >= 0 && (size_t)index < count;
}

hblock_status check_step(const hblock_file *file, int step, hblock_error *error)
{
    if (!file)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "no file is open");
    if (!in_range(step, file->catalog->steps.count))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no step %d; the last is %zu",
                    file->scanned.items->path, step, file->catalog->steps.count - 1);
    return HBLOCK_OK;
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
                               moment->file->root->attributes};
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
    const run_field *found = table_find(&file->catalog->fields_by_name, name);
    return found ? (int)(found - file->catalog->fields.items) : -1;
}

const stored_field *stored_field_of(const hblock_file *file, int array_index, int step)
{
    if (!in_range(array_index, file->catalog->fields.count))
        return NULL;
    const run_field *field = &file->catalog->fields.items[array_index];
    const field_step *found = step == -1 ? field->steps.items : field_at(field, step);
    return found ? found->stored : NULL;
}

bool hblock_file_array(const hblock_file *file, int array_index, int step, hblock_array_info *info)
{
    const stored_field *v = stored_field_of(file, array_index, step);
    if (!v)
        return false;
    const run_field *field = &file->catalog->fields.items[array_index];
    *info = (hblock_array_info){.name = field->name,
                                .grid = field->mesh,
                                .on_cells = field->on_cells,
                                .type = v->type,
                                .components = v->component_count,
                                .component_names = v->component_names,
                                .size = {v->size[0], v->size[1], v->size[2]},
                                .attributes = v->attributes};
    return true;
}

int hblock_file_grid_count(const hblock_file *file)
{
    return (int)file->catalog->meshes.count;
}

const char *hblock_file_grid_name(const hblock_file *file, int grid)
{
    return in_range(grid, file->catalog->meshes.count) ? file->catalog->meshes.items[grid].name
                                                       : NULL;
}

const hblock_mesh_form *hblock_file_form(const hblock_file *file, int grid)
{
    return in_range(grid, file->catalog->meshes.count) ? &file->catalog->meshes.items[grid].form
                                                       : NULL;
}

/* A mesh is named after its largest array, which later steps may change, so any array finds it. */
int hblock_file_find_grid(const hblock_file *file, const char *name)
{
    const run_field *found = table_find(&file->catalog->fields_by_name, name);
    return found ? found->mesh : -1;
}

/* Coordinates and bounds decide only if nothing else has been chosen. */
static double weight_of(const run_field *field)
{
    return field->steps.items->stored->is_auxiliary ? 1e-30 * field->most_values
                                                    : field->most_values;
}

/* The meshes are totalled a batch at a time, because this call has no way to report a failure. */
int hblock_file_main_grid(const hblock_file *file, const int arrays[], int array_count)
{
    enum { BATCH = 1024 };
    const catalog *c = file->catalog;
    int best = 0;
    double most = 0;
    for (int first = 0; first < (int)c->meshes.count; first += BATCH) {
        double values[BATCH] = {0};
        for (int i = 0; i < (arrays ? array_count : (int)c->fields.count); i++) {
            const int index = arrays ? arrays[i] : i;
            const run_field *field =
                in_range(index, c->fields.count) ? &c->fields.items[index] : NULL;
            if (field && in_range(field->mesh - first, BATCH))
                values[field->mesh - first] += weight_of(field);
        }
        for (int i = 0; i < BATCH; i++)
            if (values[i] > most) {
                most = values[i];
                best = first + i;
            }
    }
    for (int i = 0; c->meshes.count && i < (arrays ? array_count : (int)c->fields.count); i++) {
        const int index = arrays ? arrays[i] : i, centres = c->meshes.items[best].centres;
        if (in_range(index, c->fields.count) && c->fields.items[index].mesh == centres &&
            weight_of(&c->fields.items[index]) >= 1)
            return centres;
    }
    return best;
}

int hblock_file_note_count(const hblock_file *file)
{
    return (int)file->catalog->notes.count;
}

bool hblock_file_note(const hblock_file *file, int index, hblock_note *note)
{
    if (!in_range(index, file->catalog->notes.count))
        return false;
    *note = file->catalog->notes.items[index];
    return true;
}
