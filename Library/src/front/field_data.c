/* The output's field data: the attributes of the step, the file and the fields, and the notes. */
#include "catalog/attributes.h"
#include "front/reader.h"

typedef struct {
    arena *memory;
    hblock_attributes *list;
    table taken;
} field_data;

static bool add(field_data *data, hblock_attribute attribute)
{
    hblock_attribute *items =
        arena_grow(data->memory, data->list->items, data->list->count, sizeof attribute);
    void **slot = items && attribute.name && attribute.values
                      ? table_slot(data->memory, &data->taken, attribute.name)
                      : NULL;
    if (slot) {
        *slot = data;
        (data->list->items = items)[data->list->count++] = attribute;
    }
    return slot != NULL;
}

/*
 * A field's attribute is named after the field, as in "f/units". If a name is taken, `scope` goes
 * before it: where the step and the file both have a "title", the file's becomes "file/title".
 */
static bool add_attributes(field_data *data, hblock_attributes attributes, const char *field,
                           const char *scope)
{
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < attributes.count; i++) {
        hblock_attribute attribute = attributes.items[i];
        if (attribute.count == 0 || is_bookkeeping(&attribute))
            continue;
        attribute.name =
            arena_format(data->memory, "%s%s%s", field, *field ? "/" : "", attribute.name);
        if (attribute.name && table_find(&data->taken, attribute.name))
            attribute.name = arena_format(data->memory, "%s/%s", scope, attribute.name);
        has_memory = add(data, attribute);
    }
    return has_memory;
}

hblock_status collect_field_data(hblock_reader *reader, const selected_mesh *selected,
                                 hblock_error *error)
{
    field_data data = {&reader->output_memory, .list = &reader->output.field_data};
    const view *chosen = &reader->run->view;
    const step *moment = &chosen->catalog->steps.items[reader->step];
    bool has_memory = add_attributes(&data, moment->attributes, "", "step") &&
                      add_attributes(&data, moment->file->root->attributes, "", "file");
    for (size_t i = 0; has_memory && i < chosen->catalog->fields.count; i++)
        if (shown_field(reader, i))
            has_memory = add_attributes(&data, shown_field(reader, i)->attributes,
                                        reader->contents.fields.items[i], "array");
    if (reader->period[0] || reader->period[1] || reader->period[2])
        has_memory &= add(&data, (hblock_attribute){"HaloBlockPeriod", HBLOCK_INT64, 3,
                                                    .values = reader->period});
    if (selected->whole && selected->mesh->form.has_latitudes)
        has_memory &=
            add(&data, (hblock_attribute){"HaloBlockLatitudes", HBLOCK_FLOAT64,
                                          (size_t)selected->points.axes[1].count,
                                          .values = point_positions(data.memory, selected, 1)});
    hblock_texts notes = {0};
    for (size_t i = 0; i < chosen->notes.count; i++)
        has_memory &= texts_add(data.memory, &notes, chosen->notes.items[i].text);
    if (notes.count > 0)
        has_memory &= add(&data, (hblock_attribute){"HaloBlockNotes", HBLOCK_TEXT, notes.count,
                                                    .values = notes.items});
    return has_memory ? HBLOCK_OK : FAIL_MEMORY(error);
}
