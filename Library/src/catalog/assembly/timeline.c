/*
 * The stored times are used if all steps have one and they move on. Otherwise the files are sorted
 * into strands, and each strand's steps get the first of these that rises along all strands: their
 * own numbers, the numbers in the files' names, or their places in the order.
 */
#include "catalog/assembly/assemble.h"
#include "catalog/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *path_of(const step_list *file)
{
    return file->items->file->path;
}

/* Orders out_2 before out_010, which strverscmp does not. */
static int compare_naturally(const char *a, const char *b)
{
    while (*a && (*a == *b || (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)))) {
        if (!isdigit((unsigned char)*a)) {
            a++, b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        const ptrdiff_t digits = skip_digits(a) - a, longer = digits - (skip_digits(b) - b);
        const int order = longer ? (int)longer : strncmp(a, b, (size_t)digits);
        if (order)
            return order;
        a += digits;
        b += digits;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

static int by_file_name(const void *a, const void *b)
{
    return compare_naturally(path_of(a), path_of(b));
}

static int by_number(const void *left, const void *right)
{
    const step *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static int by_time(const void *left, const void *right)
{
    const step *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static int by_first_time(const void *a, const void *b)
{
    const int order = by_time(((const step_list *)a)->items, ((const step_list *)b)->items);
    return order ? order : by_file_name(a, b);
}

static bool times_rise(const step_list *file)
{
    for (size_t i = 0; i < file->count; i++)
        if (!file->items[i].has_time || (i > 0 && !(file->items[i].time > file->items[i - 1].time)))
            return false;
    return true;
}

/* Two steps at one time may be a restart. More, and no other time, are a clock that was never set.
 */
static bool has_times(const step_list *file)
{
    bool moves_on = file->count <= 2;
    for (const step *moment = file->items; moment < file->items + file->count; moment++) {
        if (!moment->has_time)
            return false;
        moves_on |= moment->time != file->items->time;
    }
    return moves_on;
}

static bool all_have_times(file_list files)
{
    for (size_t f = 0; f < files.count; f++)
        if (!has_times(&files.items[f]))
            return false;
    return true;
}

static bool times_differ(file_list files)
{
    for (size_t f = 0; f < files.count; f++)
        for (size_t i = 0; i < files.items[f].count; i++)
            if (files.items[f].items[i].time != files.items->items->time)
                return true;
    return false;
}

/* Then all files together are one step. */
static bool lie_side_by_side(strand_list strands)
{
    const step *first = strands.items[0]->files.items[0]->items;
    for (size_t s = 0; s < strands.count; s++) {
        const step_list *file = strands.items[s]->files.items[0];
        if (strands.items[s]->files.count > 1 || file->count > 1 ||
            (file->items->has_number && first->has_number && file->items->number != first->number))
            return false;
    }
    return true;
}

/* Each file must start at a higher number than the last, or its steps would hide that one's. */
static bool take_step_numbers(builder *b, const strand *along)
{
    (void)b;
    step_list *const *files = along->files.items;
    for (size_t f = 0; f < along->files.count; f++) {
        for (step *moment = files[f]->items; moment < files[f]->items + files[f]->count; moment++) {
            moment->time = moment->number;
            moment->has_time = moment->has_number;
        }
        if (!times_rise(files[f]) || (f > 0 && files[f]->items->time <= files[f - 1]->items->time))
            return false;
    }
    return true;
}

/* A tile's name also has the tile's number, so there it is the number that changes along the
 * strand. */
static const char *text_with_number(builder *b, const strand *along, size_t f)
{
    const char *path = path_of(along->files.items[f]), *dot = strrchr(path, '.');
    if (!along->is_tile) {
        const char *name = strrchr(path, '/') + 1;
        return dot && dot > name && *skip_digits(dot + 1) && !isdigit((unsigned char)dot[1])
                   ? copy_text(b, name, (size_t)(dot - name))
                   : name; /* The 5 of .h5 is no number. */
    }
    const char *other = path_of(along->files.items[f == 0 && along->files.count > 1]), *end = path;
    while (*end && *end == other[end - path])
        end++;
    return *end ? copy_text(b, path, (size_t)(skip_digits(end) - path)) : "";
}

static bool take_name_numbers(builder *b, const strand *along)
{
    step_list *const *files = along->files.items;
    bool rises = true, is_one_pattern = true;
    table seen = {0};
    const char *pattern = NULL;
    for (size_t f = 0; f < along->files.count; f++) {
        const char *text = text_with_number(b, along, f);
        name_number number;
        if (files[f]->count > 1 || !last_number(text, &number))
            return false;
        void **holder = slot_in(b, &seen, text_of(b, "%a", number.value));
        if (*holder)
            return false;
        *holder = files[f];
        files[f]->items->time = number.value;
        const char *own =
            text_of(b, "%.*s%s", (int)number.start, text, text + number.start + number.length);
        is_one_pattern &= !pattern || strcmp(pattern, own) == 0;
        pattern = own;
        rises &= f == 0 || number.value > files[f - 1]->items->time;
    }
    return rises || is_one_pattern; /* By name, t0.5 comes before t0.25. */
}

static bool take_places(builder *b, const strand *along)
{
    (void)b;
    double place = 0;
    for (size_t f = 0; f < along->files.count; f++)
        for (size_t i = 0; i < along->files.items[f]->count; i++)
            along->files.items[f]->items[i].time = place++;
    return true;
}

static bool works_for_all(builder *b, strand_list strands,
                          bool (*take)(builder *b, const strand *along))
{
    for (size_t s = 0; s < strands.count; s++)
        if (!take(b, strands.items[s]))
            return false;
    return true;
}

static void guess_times(builder *b, strand_list strands, bool is_one_step, size_t file_count)
{
    const char *substitute = "each step's place in the order";
    if (works_for_all(b, strands, take_step_numbers))
        substitute = "the step numbers";
    else if (file_count > 1 && !is_one_step && works_for_all(b, strands, take_name_numbers))
        substitute = "the numbers in the files' names";
    else
        works_for_all(b, strands, take_places);
    b->catalog->units = NULL;
    b->catalog->has_guessed_times = true;
    if (b->catalog->has_time)
        add_note(b, "Guessed time: the file's times are absent or do not change, so it shows %s",
                 substitute);
}

/* A file with no time and with fields of its own, such as a mask, holds for all steps of the
 * others. */
static void take_out_lasting(builder *b, file_list *files, file_list *lasting)
{
    const strand_list strands = find_strands(b, *files, false);
    bool any_has_time = false, any_has_steps = false;
    for (size_t s = 0; s < strands.count; s++) {
        const step_list *first = strands.items[s]->files.items[0];
        any_has_time |= first->items->has_time;
        any_has_steps |= strands.items[s]->files.count > 1 || first->count > 1;
    }
    for (size_t s = 0; s < strands.count; s++) {
        step_list *file = strands.items[s]->files.items[0];
        const bool is_timeless = strands.items[s]->files.count == 1 && file->count == 1 &&
                                 file->items->fields.count && !file->items->has_time &&
                                 !file->items->has_number;
        if (is_timeless &&
            (any_has_time ||
             (any_has_steps && !find_file_number(path_of(file), &(file_number){0})))) {
            add_note(b, "Guessed time: %s has none, so its fields are in every step",
                     path_of(file));
            *APPEND(b, *lasting) = *file;
            file->count = 0;
        }
    }
    size_t kept = 0;
    for (size_t f = 0; f < files->count; f++)
        if (files->items[f].count)
            files->items[kept++] = files->items[f];
    files->count = kept;
}

/* NEMO's mesh_mask has one record, whose time has no units and means nothing beside dates. */
static void take_out_grids(builder *b, file_list *files, file_list *lasting)
{
    if (!b->catalog->units || !b->catalog->units->has_epoch)
        return;
    size_t kept = 0;
    for (size_t f = 0; f < files->count; f++) {
        const step_list file = files->items[f];
        const step *only = file.items;
        size_t auxiliary = 0;
        for (size_t i = 0; i < only->fields.count; i++)
            auxiliary += only->fields.items[i].stored->is_auxiliary;
        if (file.count == 1 && !only->units && 2 * auxiliary > only->fields.count)
            *APPEND(b, *lasting) = file;
        else
            files->items[kept++] = file;
    }
    files->count = kept;
}

void settle_times(builder *b, file_list *files, file_list *lasting)
{
    for (step_list *file = files->items; file < files->items + files->count; file++)
        for (size_t i = 1; file->items->has_number && i < file->count; i++)
            if (file->items[i].number < file->items[i - 1].number) /* Else ties keep their order. */
                qsort(file->items, file->count, sizeof(step), by_number);
    qsort(files->items, files->count, sizeof *files->items, by_file_name);
    unify_units(b, *files);
    take_out_grids(b, files, lasting);
    if (!all_have_times(*files))
        take_out_lasting(b, files, lasting);

    b->catalog->has_time = true;
    if (!all_have_times(*files) || !times_differ(*files)) {
        const strand_list strands = find_strands(b, *files, true);
        const bool is_one_step = lie_side_by_side(strands);
        b->catalog->has_time =
            !is_one_step || files->items->items->has_time || files->items->items->has_number;
        if (!is_one_step || !all_have_times(*files))
            guess_times(b, strands, is_one_step, files->count);
        return;
    }
    bool is_numbered_series = true;
    for (size_t f = 0; f < files->count; f++) {
        is_numbered_series &=
            differ_only_in_numbers(path_of(files->items), path_of(&files->items[f]));
        if (!times_rise(&files->items[f]) && !files->items[f].items->file->keeps_records)
            settle_restarts(b, &files->items[f]);
    }
    if (!is_numbered_series)
        qsort(files->items, files->count, sizeof *files->items, by_first_time);
}
