/* A restart that appends to a file makes its times repeat or fall. */
#include "catalog/assembly/assemble.h"

#include <stdlib.h>
#include <string.h>

static int by_time_and_record(const void *left, const void *right)
{
    const step *a = *(const step *const *)left, *b = *(const step *const *)right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : (a > b) - (a < b);
}

/* As between files, a field is replaced only by one of the same name. */
static step replace(builder *b, const step *earlier, const step *later)
{
    step merged = *later;
    merged.fields.count = 0;
    table keys = {0};
    for (size_t i = 0; i < later->fields.count; i++) {
        *APPEND(b, merged.fields) = later->fields.items[i];
        *slot_in(b, &keys, later->fields.items[i].stored->key) = b;
    }
    for (size_t i = 0; i < earlier->fields.count; i++)
        if (!table_find(&keys, earlier->fields.items[i].stored->key))
            *APPEND(b, merged.fields) = earlier->fields.items[i];
    warn_of_repeated_time(b, later->file->path, later->time);
    return merged;
}

void settle_restarts(builder *b, step_list *file)
{
    const step **order = NEW(b, const step *, file->count);
    for (size_t i = 0; i < file->count; i++) {
        const step *record = order[i] = &file->items[i];
        if (i > 0 && record->time < record[-1].time)
            warn_of_falling_time(b, record->file->path, record[-1].time, record->time);
    }
    qsort(order, file->count, sizeof(const step *), by_time_and_record);
    step_list sorted = {NEW(b, step, file->count), 0};
    for (size_t i = 0; i < file->count; i++) {
        step *last = i > 0 ? &sorted.items[sorted.count - 1] : NULL;
        if (last && times_are_equal(last->time, order[i]->time))
            *last = replace(b, last, order[i]);
        else
            sorted.items[sorted.count++] = *order[i];
    }
    *file = sorted;
}
