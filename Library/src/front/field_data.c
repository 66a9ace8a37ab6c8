/* The output's field data: the attributes of the step, the file and the fields, and the notes. */
#include "base/ascii.h"
#include "catalog/attributes.h"
#include "front/input.h"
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

static bool has_header_word(const char *text)
{
    static const char *const words[] = {"origin", "spacing",      "dimensions",
                                        "extent", "aspect_ratio", "point_data"};
    for (const char *word = text; *word; word++)
        for (size_t i = 0; (word == text || word[-1] <= ' ') && i < COUNT_OF(words); i++)
            if (starts_alike(word, words[i], strlen(words[i])))
                return true;
    return false;
}

/*
 * ParaView sends an image to another process as a legacy VTK file. Its reader first looks through
 * that for the words of a header, field data included, and shows an error if no numbers follow one.
 * A whole header in the first text ends that search, and the image keeps its own geometry.
 */
static bool shield_from_legacy_reader(field_data *data)
{
    static const char *const header = " dimensions 1 1 1 spacing 1 1 1 origin 0 0 0 "
                                      "point_data 1 scalars none float lookup_table ";
    const hblock_attribute shield = {"HaloBlockShield", HBLOCK_TEXT, 1, .values = &header};
    hblock_attributes *list = data->list;
    bool is_needed = false;
    for (size_t item = 0; item < list->count; item++) {
        const hblock_attribute *at = &list->items[item];
        is_needed |= has_header_word(at->name);
        for (size_t i = 0; at->type == HBLOCK_TEXT && i < at->count; i++)
            is_needed |= has_header_word(((const char *const *)at->values)[i]);
    }
    if (!is_needed || !add(data, shield))
        return !is_needed;
    memmove(list->items + 1, list->items, (list->count - 1) * sizeof shield);
    list->items[0] = shield;
    return true;
}

bool add_step_data(arena *memory, hblock_attributes *list, const view *chosen, int step,
                   const double *stretch, hblock_texts more_notes)
{
    field_data data = {memory, .list = list};
    const catalog *run = chosen->catalog;
    const date_text date =
        date_text_of(run->steps.items[step].time, run->has_time ? run->units : NULL);
    hblock_texts dates = {0}, notes = {0};
    bool has_memory = true;
    if (*date.text)
        has_memory =
            texts_add(memory, &dates, arena_format(memory, "%s", date.text)) &&
            add(&data, (hblock_attribute){"time_date", HBLOCK_TEXT, 1, .values = dates.items});
    if (*stretch != 1)
        has_memory &= add(
            &data, (hblock_attribute){HBLOCK_STRETCH_NAME, HBLOCK_FLOAT64, 1, .values = stretch});
    for (size_t i = 0; i < more_notes.count + chosen->notes.count; i++)
        has_memory &=
            texts_add(memory, &notes,
                      i < more_notes.count ? more_notes.items[i]
                                           : chosen->notes.items[i - more_notes.count].text);
    if (notes.count > 0)
        has_memory &= add(&data, (hblock_attribute){"HaloBlockNotes", HBLOCK_TEXT, notes.count,
                                                    .values = notes.items});
    return has_memory && shield_from_legacy_reader(&data);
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
        has_memory &=
            add(&data, (hblock_attribute){PERIOD_NAME, HBLOCK_INT64, 3, .values = reader->period});
    if (selected->whole && selected->mesh->form.has_latitudes)
        has_memory &=
            add(&data, (hblock_attribute){LATITUDES_NAME, HBLOCK_FLOAT64,
                                          (size_t)selected->points.axes[1].count,
                                          .values = point_positions(data.memory, selected, 1)});
    return has_memory && add_step_data(data.memory, data.list, chosen, reader->step,
                                       &reader->stretch, (hblock_texts){0})
               ? HBLOCK_OK
               : FAIL_MEMORY(error);
}
