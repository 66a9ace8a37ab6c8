#include "catalog/assembly/assemble.h"
#include "catalog/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *path_of(const step_list *file)
{
    return file->items->file->path;
}

static const char *skip_digits(const char *text)
{
    return text + strspn(text, "0123456789");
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

static bool differ_only_in_numbers(const char *a, const char *b)
{
    while (*(a = skip_digits(a)) == *(b = skip_digits(b)) && *a)
        a++, b++;
    return *a == *b;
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

/* Times that are all equal order nothing. */
static bool times_are_usable(const step_list files[], size_t count)
{
    bool differ = count == 1;
    for (size_t f = 0; f < count; f++) {
        if (!times_rise(&files[f]))
            return false;
        differ = differ || files[f].count > 1 || files[f].items->time != files->items->time;
    }
    return differ;
}

/* Each file must start at a higher number than the last, or its steps would hide that one's. */
static bool take_step_numbers(step_list files[], size_t count)
{
    for (size_t f = 0; f < count; f++) {
        for (size_t i = 0; i < files[f].count; i++) {
            step *moment = &files[f].items[i];
            moment->time = moment->number;
            moment->has_time = moment->has_number;
        }
        if (!times_rise(&files[f]) || (f > 0 && files[f].items->time <= files[f - 1].items->time))
            return false;
    }
    return true;
}

static bool take_name_numbers(builder *b, step_list files[], size_t count)
{
    for (size_t f = 0; f < count; f++) {
        const char *name = strrchr(path_of(&files[f]), '/') + 1, *dot = strrchr(name, '.');
        const bool has_extension = dot && *skip_digits(dot + 1); /* The 5 of .h5 is no number. */
        const char *stem = has_extension ? copy_text(b, name, (size_t)(dot - name)) : name;
        name_number number;
        if (files[f].count > 1 || !last_number(stem, &number))
            return false;
        files[f].items->time = number.value;
        if (f > 0 && files[f].items->time <= files[f - 1].items->time)
            return false;
    }
    return true;
}

static const char *take_places(step_list files[], size_t count)
{
    double place = 0;
    for (size_t f = 0; f < count; f++)
        for (size_t i = 0; i < files[f].count; i++)
            files[f].items[i].time = place++;
    return "each step's place in the order";
}

/* Keeps the steps in order of time. A later file replaces all that lie within its span. */
static void merge_file(builder *b, const step_list *file)
{
    step_list *all = &b->catalog->steps;
    size_t end = all->count;
    while (end > 0 && all->items[end - 1].time > file->items[file->count - 1].time)
        end--;
    size_t first = end;
    while (first > 0 && all->items[first - 1].time >= file->items->time)
        first--;
    if (first < end)
        add_note(b, "%s replaces %zu of the steps of earlier files, from time %g on", path_of(file),
                 end - first, file->items->time);
    memmove(all->items + first + file->count, all->items + end, (all->count - end) * sizeof(step));
    memcpy(all->items + first, file->items, file->count * sizeof(step));
    all->count += file->count - (end - first);
}

void order_steps(builder *b, step_list files[], size_t file_count)
{
    size_t total = 0;
    bool is_numbered_series = true;
    for (size_t f = 0; f < file_count; f++) {
        if (files[f].items->has_number)
            qsort(files[f].items, files[f].count, sizeof(step), by_number);
        total += files[f].count;
        is_numbered_series &= differ_only_in_numbers(path_of(files), path_of(&files[f]));
    }
    qsort(files, file_count, sizeof *files, by_file_name);

    b->catalog->has_time = total > 1 || files->items->has_time || files->items->has_number;
    if (!times_are_usable(files, file_count)) {
        const char *substitute = take_step_numbers(files, file_count) ? "the step numbers"
                                 : file_count > 1 && take_name_numbers(b, files, file_count)
                                     ? "the numbers in the files' names"
                                     : take_places(files, file_count);
        if (b->catalog->has_time)
            add_note(b, "Guessed time: the file's times are absent or do not rise, so it shows %s",
                     substitute);
    } else if (!is_numbered_series) {
        qsort(files, file_count, sizeof *files, by_first_time);
    }
    b->catalog->steps.items = NEW(b, step, total);
    for (size_t f = 0; f < file_count; f++)
        merge_file(b, &files[f]);
}
