/* Imaris: /DataSet/ResolutionLevel 0/TimePoint t/Channel c/Data, padded to whole chunks. Its
 * attributes are texts, stored letter by letter. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/words.h"

#include <math.h>

static const node *finest_level(const node *root)
{
    return node_find(root, "DataSet/ResolutionLevel 0");
}

static bool recognises(const node *root)
{
    return finest_level(root) != NULL;
}

static const char *text_in(builder *b, const node *holder, const char *name)
{
    const hblock_attribute *letters = node_attribute(holder, name);
    enum { MOST = 64 };
    const char *text = "";
    for (size_t i = 0; attribute_text(letters) && i < letters->count && i < MOST; i++) {
        const char *letter = ((const char *const *)letters->values)[i];
        text =
            text_of(b, "%s%s", text, *letter ? letter : " "); /* A lone blank reads as padding. */
    }
    return text;
}

static double number_in(builder *b, const node *holder, const char *name)
{
    double number;
    const char *text = text_in(b, holder, name);
    return attribute_numbers(&(hblock_attribute){name, HBLOCK_TEXT, 1, .values = &text}, &number, 1)
               ? number
               : attribute_number_or(holder, name, NAN);
}

static hblock_status read_channel(builder *b, const node *channel, step *moment)
{
    const node *dataset = node_child(channel, "Data"),
               *image = node_find(b->file->root, "DataSetInfo/Image");
    const char *reason = !dataset                   ? "it has no Data"
                         : dataset->axis_count != 3 ? "its Data is not 3D"
                                                    : why_no_field(b, dataset);
    dataset_part taken = {0};
    for (int a = 0; !reason && a < 3; a++) {
        const double size = number_in(b, channel, text_of(b, "ImageSize%c", "XYZ"[a]));
        if (size >= 1 && size <= (double)dataset->shape[2 - a])
            taken.count[2 - a] = (int64_t)size;
        else
            reason = "its ImageSize is missing or does not fit its Data";
    }
    if (reason) {
        add_warning(b, "Left out %s: %s", channel->path, reason);
        return HBLOCK_OK;
    }
    stored_field *field = new_field(b, text_of(b, "/%s", channel->name));
    add_part(b, field, (stored_dataset){b->file, dataset}, &taken, "zyx", packing_scaled(1));
    field->centering = CENTERING_CELLS;
    for (int a = 0; a < 3; a++) {
        const double least = number_in(b, image, text_of(b, "ExtMin%d", a)),
                     most = number_in(b, image, text_of(b, "ExtMax%d", a));
        if (!isnan(least) && !isnan(most))
            field->geometry.axes[a] =
                (axis_geometry){.origin = least,
                                .spacing = (most - least) / (double)taken.count[2 - a],
                                .is_stated = true};
    }
    TRY(finish_placement(b, field));
    return add_field(b, moment, field, 0);
}

/* Each time point has a date, and they are counted from 1 there. */
static time_units date_of(builder *b, double number)
{
    const char *date = text_in(b, node_find(b->file->root, "DataSetInfo/TimeInfo"),
                               text_of(b, "TimePoint%.0f", number + 1));
    return time_units_of(text_of(b, "seconds since %s", date), NULL);
}

static hblock_status interpret(builder *b)
{
    const node *level = finest_level(b->file->root);
    if (level->parent->children.count > 1)
        add_note(b, "Left out the coarser resolution levels; see Stride");
    time_units *start = NEW(b, time_units, 1);
    *start = date_of(b, 0);
    for (size_t t = 0; t < level->children.count; t++) {
        const node *point = level->children.items[t];
        name_number number;
        if (!last_number(point->name, &number))
            continue;
        const time_units date = date_of(b, number.value);
        step *moment = add_step(b);
        moment->has_number = true;
        moment->number = number.value;
        moment->has_time = start->has_epoch && date.has_epoch;
        moment->time = moment->has_time ? convert_time(0, &date, start) : 0;
        moment->units = start;
        for (size_t c = 0; c < point->children.count; c++)
            TRY(read_channel(b, point->children.items[c], moment));
    }
    return HBLOCK_OK;
}

const dialect imaris_dialect = {"Imaris", .recognises = recognises, .interpret = interpret};
