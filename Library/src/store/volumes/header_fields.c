#include "store/volumes/volume.h"

#include "store/direct/text_values.h"

#include <math.h>
#include <stdio.h>

#define MAX_FIELDS 100000

const char *keep_field(volume *v, char sign)
{
    const char *line = v->at.text, *value = strchr(line, sign);
    if (!value || *line == '#')
        return NULL;
    if (v->fields.count == MAX_FIELDS)
        cursor_fail(&v->at, "its header has more fields than the limit of %d", MAX_FIELDS);
    const char *key = arena_format(v->memory, "%s", squeezed(line, (size_t)(value - line)).text);
    void **slot = key ? table_slot(v->memory, &v->fields, key) : NULL;
    char *kept = arena_format(v->memory, "%s", value + 1 + strspn(value + 1, " \t"));
    return cursor_require(&v->at, slot && kept) ? *slot = kept : NULL;
}

const char *field_text(const volume *v, const char *keys)
{
    for (size_t length; (length = strcspn(keys, " ")); keys += length + (keys[length] == ' ')) {
        const char *found = table_find(&v->fields, squeezed(keys, length).text);
        if (found)
            return found;
    }
    return "";
}

bool field_is(const volume *v, const char *keys, const char *words)
{
    char wanted[sizeof(squeezed_name) + 2];
    snprintf(wanted, sizeof wanted, " %s ", squeezed(field_text(v, keys), SIZE_MAX).text);
    return strstr(words, wanted);
}

bool field_numbers(volume *v, const char *keys, double numbers[], int count)
{
    static const char separators[] = " \t(),";
    const char *whole = field_text(v, keys);
    int found = 0;
    for (const char *text = whole; *(text += strspn(text, separators));
         text += strcspn(text, separators), found++) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(text, separators), text);
        if (found == count)
            continue;
        if (found < count && (*word == '?' || strcmp(squeezed(word, SIZE_MAX).text, "none") == 0))
            numbers[found] = NAN;
        else if (found < count && !parse_value(word, HBLOCK_FLOAT64, &numbers[found]))
            found = count;
    }
    if (*whole && found != count)
        cursor_fail(&v->at, "its %.*s is \"%.80s\", and not %d %s", (int)strcspn(keys, " "), keys,
                    whole, count, count == 1 ? "number" : "numbers");
    return *whole && cursor_is_good(&v->at);
}

static int64_t whole_number(volume *v, const char *keys, double number, int64_t least, int64_t most)
{
    if (number >= (double)least && number <= (double)most && number == floor(number))
        return (int64_t)number;
    cursor_fail(&v->at, "its %.*s has %g, and not a whole number within the limits of %lld to %lld",
                (int)strcspn(keys, " "), keys, number, (long long)least, (long long)most);
    return least;
}

int64_t field_integer(volume *v, const char *keys, int64_t absent, int64_t least, int64_t most)
{
    double number;
    if (field_numbers(v, keys, &number, 1))
        return whole_number(v, keys, number, least, most);
    if (absent < least)
        cursor_fail(&v->at, "its header has no %s", keys);
    return max64(absent, least);
}

void take_sizes(volume *v, const char *keys, int count)
{
    double sizes[MAX_VOLUME_AXES];
    const bool is_stated = field_numbers(v, keys, sizes, count);
    if (!is_stated)
        cursor_fail(&v->at, "its header has no %s", keys);
    for (int i = 0; i < count; i++)
        v->size[v->axis_count++] = is_stated ? whole_number(v, keys, sizes[i], 1, MAX_SAMPLES) : 1;
}

void take_type(volume *v, const char *name)
{
    if (!(v->element = element_named(name)).parts)
        cursor_fail(&v->at, "its type of values is \"%.40s\", which is not known", name);
}
