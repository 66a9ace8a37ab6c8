/* A run's arrays as variables with named dimensions, coordinates and dates. */
#include "read/curved/curved.h"
#include "run/run.h"

#include <math.h>
#include <stdio.h>

static hblock_status find_samples(const hblock_file *file, int array, int step,
                                  selected_mesh *selected, sampled_field *field,
                                  hblock_error *error)
{
    if (array < 0 || (size_t)array >= file->catalog->fields.count)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no array %d", array);
    const run_field *named = &file->catalog->fields.items[array];
    TRY(view_field(&file->view, step, named->name, field, error));
    return view_mesh(&file->view, named->mesh, step, selected, error);
}

static bool moves(const hblock_file *file, int mesh, const selected_mesh *first)
{
    const uint64_t subject = subject_of_positions(first);
    for (size_t i = 0; i < first->mesh->steps.count; i++) {
        selected_mesh other;
        if (view_mesh(&file->view, mesh, first->mesh->steps.items[i].step, &other, NULL) ==
                HBLOCK_OK &&
            other.whole && subject_of_positions(&other) != subject)
            return true;
    }
    return false;
}

static const node *time_dimension(const stored_block *block)
{
    const char *letter = strchr(block->form->axes, 't');
    return letter && block->dataset->scales ? block->dataset->scales[letter - block->form->axes]
                                            : NULL;
}

hblock_status hblock_file_variable(const hblock_file *file, int array, int step,
                                   hblock_variable *variable, hblock_error *error)
{
    selected_mesh selected;
    sampled_field field;
    TRY(find_samples(file, array, step, &selected, &field, error));
    const run_field *named = &file->catalog->fields.items[array];
    const stored_field *stored = field.at.stored;
    *variable = (hblock_variable){.step_count = (int)named->steps.count,
                                  .moves = moves(file, named->mesh, &selected)};
    for (int a = 0; a < 4; a++) {
        const node *dimension =
            a < 3 ? dimension_of(stored, a) : time_dimension(first_block(stored));
        variable->dimensions[a] = dimension ? dimension->path : NULL;
        variable->attributes[a] = dimension ? dimension->attributes : (hblock_attributes){0};
    }
    for (int a = 0; a < 3; a++) {
        variable->has_axis[a] = !stored->lacks_axis[a];
        variable->is_placed[a] = stored->geometry.axes[a].is_stated;
        variable->is_dimensions_own[a] = stored->geometry.axes[a].is_dimensions_own;
        variable->is_reversed[a] = field.samples.axes[a].step < 0;
        variable->is_float32[a] = stored->geometry.axes[a].is_float32;
    }
    variable->has_axis[3] =
        changes_with_time(named) || named->steps.count < file->catalog->steps.count;
    return HBLOCK_OK;
}

bool hblock_file_attribute_holds(const hblock_file *file, int array,
                                 const hblock_attribute *attribute)
{
    return !is_outdated(attribute, file->catalog->fields.items[array].steps.items->stored);
}

/* Where the file's own list agrees with the mesh, its very numbers are given. */
hblock_status hblock_file_sample_coordinates(const hblock_file *file, int array, int step, int axis,
                                             double positions[], hblock_error *error)
{
    selected_mesh selected;
    sampled_field field;
    TRY(find_samples(file, array, step, &selected, &field, error));
    const axis_geometry *own = &field.at.stored->geometry.axes[axis];
    const axis_sampling *samples = &field.samples.axes[axis];
    const bool has_width =
        file->catalog->fields.items[array].on_cells && selected.points.axes[axis].count > 1;
    for (int64_t i = 0; i < samples->count; i++) {
        const double low = point_position(&selected, axis, i),
                     high = point_position(&selected, axis, i + has_width);
        const int64_t index = samples->first + i * samples->step;
        positions[i] = low + (high - low) / 2;
        if (own->listed && own->marks_samples && index >= 0 && index < own->count &&
            fabs(own->listed[index] - positions[i]) <=
                fabs(high - low) / 2 + 0.02 * fabs(own->spacing))
            positions[i] = own->listed[index];
    }
    return HBLOCK_OK;
}

const char *hblock_file_seconds(const hblock_file *file, double seconds[])
{
    static const char *const names[] = {
        "standard", "standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"};
    const catalog *run = file->catalog;
    const date_text first = date_text_of(run->steps.items->time, run->has_time ? run->units : NULL);
    if (!*first.text)
        return NULL;
    char text[64];
    snprintf(text, sizeof text, "seconds since %s", first.text);
    const time_units since = time_units_of(text, run->units->calendar_text);
    if (!can_convert_time(run->units, &since))
        return NULL;
    for (size_t i = 0; i < run->steps.count; i++)
        seconds[i] = round(1e6 * convert_time(run->steps.items[i].time, run->units, &since)) / 1e6;
    return names[since.calendar];
}
