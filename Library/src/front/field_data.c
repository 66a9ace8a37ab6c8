#include "front/field_data.h"

#include "base/text.h"
#include "catalog/attributes.h"

#include <stdlib.h>

#define NOTES_NAME "HaloBlockNotes"
#define LATITUDES_NAME "HaloBlockLatitudes"
#define PERIOD_NAME "HaloBlockPeriod"

/*
 * A field's attribute is named after the field, as in "f/units". If a name is taken, `scope` goes
 * before it: where the step and the file both have a "title", the file's becomes "file/title".
 */
static hblock_status add_attributes(field_data *data, arena *memory, hblock_attributes attributes,
                                    const char *field, const char *scope, hblock_error *error)
{
    text_list *names = &data->names;
    for (size_t i = 0; i < attributes.count; i++) {
        hblock_attribute attribute = attributes.items[i];
        if (attribute.count == 0 || is_bookkeeping(&attribute))
            continue;
        if (attribute.type == HBLOCK_TEXT)
            attribute.values = valid_texts(memory, attribute.values, attribute.count);
        if (!attribute.values || !(attribute.name = valid_text(memory, attribute.name)))
            return FAIL_MEMORY(error);
        TRY(text_list_add(names, error, "%s%s%s", field, *field ? "/" : "", attribute.name));
        if (text_set_has(&data->taken, names->items[names->count - 1]))
            TRY(text_list_add(names, error, "%s/%s", scope, names->items[names->count - 1]));
        attribute.name = names->items[names->count - 1];
        TRY(text_set_add(&data->taken, attribute.name, error));
        data->shown.items[data->shown.count++] = attribute;
    }
    return HBLOCK_OK;
}

static void set_widths(field_data *data, const step *moment)
{
    for (size_t w = 0; w < moment->widths.count; w++)
        for (size_t i = 0; i < data->shown.count; i++)
            if (data->shown.items[i].name &&
                strcmp(data->shown.items[i].name, moment->widths.items[w].name) == 0 &&
                data->shown.items[i].count % (size_t)moment->widths.items[w].width == 0)
                data->widths[i] = moment->widths.items[w].width;
}

static hblock_status add_latitudes(field_data *data, const loaded_piece *loaded,
                                   hblock_error *error)
{
    const size_t count = (size_t)loaded->mesh.points[1];
    double *latitudes = ARENA_NEW(loaded->memory, double, count);
    if (!latitudes)
        return FAIL_MEMORY(error);
    data->shown.items[data->shown.count++] =
        (hblock_attribute){LATITUDES_NAME, HBLOCK_FLOAT64, count, latitudes};
    return hblock_file_coordinates(loaded->file, &loaded->request.selection, 1, 0, (int64_t)count,
                                   latitudes, error);
}

hblock_status field_data_collect(field_data *data, const loaded_piece *loaded, hblock_texts notes,
                                 hblock_error *error)
{
    hblock_step_info step;
    hblock_array_info field;
    hblock_file_step(loaded->file, loaded->request.selection.step, &step);
    size_t most = step.attributes.count + step.file_attributes.count + 3;
    for (int i = 0; i < loaded->request.array_count; i++)
        if (loaded_field(loaded, i, &field))
            most += field.attributes.count;
    data->shown.items = calloc(most, sizeof *data->shown.items);
    data->widths = calloc(most, sizeof *data->widths);
    if (!data->shown.items || !data->widths)
        return FAIL_MEMORY(error);

    TRY(add_attributes(data, loaded->memory, step.attributes, "", "step", error));
    set_widths(data, &loaded->file->catalog->steps.items[loaded->request.selection.step]);
    TRY(add_attributes(data, loaded->memory, step.file_attributes, "", "file", error));
    for (int i = 0; i < loaded->request.array_count; i++)
        if (loaded_field(loaded, i, &field))
            TRY(add_attributes(data, loaded->memory, field.attributes, field.name, "array", error));
    if (loaded->period[0] || loaded->period[1] || loaded->period[2])
        data->shown.items[data->shown.count++] =
            (hblock_attribute){PERIOD_NAME, HBLOCK_INT64, 3, loaded->period};
    if (loaded->form->has_latitudes && loaded->mesh.points[1])
        TRY(add_latitudes(data, loaded, error));
    if (notes.count > 0)
        data->shown.items[data->shown.count++] =
            (hblock_attribute){NOTES_NAME, HBLOCK_TEXT, notes.count, notes.items};
    return HBLOCK_OK;
}

void field_data_clear(field_data *data)
{
    free(data->shown.items);
    free(data->widths);
    data->widths = NULL;
    data->shown = (hblock_attributes){0};
    text_list_clear(&data->names);
    text_set_clear(&data->taken);
}
