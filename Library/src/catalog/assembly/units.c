#include "catalog/assembly/assemble.h"

#include "base/ascii.h"

/* CDO, ECHAM and ICON write noon on 2 January 2000 as 20000102.5. */
static void count_from_own_date(builder *b, step *moment)
{
    static const char mark[] = "day as %Y%m%d";
    if (!moment->has_time || !moment->units ||
        !starts_alike(moment->units->text, mark, sizeof mark - 1) ||
        !(moment->time >= 0 && moment->time < 1e9))
        return;
    const int date = (int)moment->time;
    time_units *units = NEW(b, time_units, 1);
    *units = time_units_of(
        text_of(b, "days since %04d-%02d-%02d", date / 10000, date / 100 % 100, date % 100),
        moment->units->calendar_text);
    if (units->has_epoch) {
        moment->units = units;
        moment->time -= date;
    }
}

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
    for (size_t f = 0; f < files.count; f++)
        for (size_t i = 0; i < files.items[f].count; i++)
            count_from_own_date(b, &files.items[f].items[i]);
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
