#include "catalog/assembly/assemble.h"

static const time_units *earliest_units(file_list files)
{
    const step *earliest = NULL;
    for (const step_list *file = files.items; file < files.items + files.count; file++) {
        const step *first = file->items;
        if (first->has_time && first->units &&
            (!earliest ||
             (can_convert_time(first->units, earliest->units) &&
              convert_time(first->time, first->units, earliest->units) < earliest->time)))
            earliest = first;
    }
    return earliest ? earliest->units : NULL;
}

void unify_units(builder *b, file_list files)
{
    const time_units *common = b->catalog->units = earliest_units(files);
    if (common)
        add_note(b, "Times are in %s", common->text);
    for (const step_list *file = files.items; common && file < files.items + files.count; file++)
        for (step *moment = file->items; moment < file->items + file->count; moment++) {
            const time_units *own = moment->has_time ? moment->units : NULL;
            if (own && can_convert_time(own, common))
                moment->time = convert_time(moment->time, own, common);
            else if (own)
                add_warning(b,
                            "The times of %s, in %s (%s calendar), cannot be converted to %s (%s "
                            "calendar), and are shown as they are",
                            moment->file->path, own->text,
                            own->calendar_text ? own->calendar_text : "standard", common->text,
                            common->calendar_text ? common->calendar_text : "standard");
        }
}
