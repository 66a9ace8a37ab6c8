#include "catalog/attributes.h"

#include "base/ascii.h"
#include "base/numbers.h"
#include "base/types.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const hblock_attribute *first_attribute(const node *object, const char *const names[])
{
    const hblock_attribute *found = NULL;
    for (; !found && *names; names++)
        found = node_attribute(object, *names);
    return found;
}

static int parse_numbers(const hblock_attribute *attribute, double numbers[], int most)
{
    static const char separators[] = " \t\n,;()[]";
    int count = 0;
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < attribute->count; i++) {
        const char *text = ((const char *const *)attribute->values)[i];
        for (char *end; is_valid && *(text += strspn(text, separators)); text = end) {
            const double number = read_decimal(text, &end);
            is_valid = end != text && count < most && strchr(separators, *end);
            if (is_valid)
                numbers[count++] = number;
        }
    }
    return is_valid ? count : 0;
}

int attribute_numbers(const hblock_attribute *attribute, double numbers[], int most)
{
    if (!attribute || attribute->count > (size_t)most)
        return 0;
    if (attribute->type == HBLOCK_TEXT)
        return parse_numbers(attribute, numbers, most);
    load_doubles(attribute->type, attribute->values, (ptrdiff_t)hblock_type_size(attribute->type),
                 (int64_t)attribute->count, numbers);
    return (int)attribute->count;
}

double attribute_number_or(const node *object, const char *name, double absent)
{
    double number;
    return attribute_numbers(node_attribute(object, name), &number, 1) ? number : absent;
}

bool attribute_indices(const hblock_attribute *attribute, int64_t indices[], int count)
{
    double numbers[4];
    if (attribute_numbers(attribute, numbers, 4) != count)
        return false;
    for (int i = 0; i < count; i++) {
        if (!(numbers[i] >= 0 && numbers[i] <= 0x1p40 && numbers[i] == floor(numbers[i])))
            return false;
        indices[i] = (int64_t)numbers[i];
    }
    return true;
}

const char *attribute_text(const hblock_attribute *attribute)
{
    if (!attribute || attribute->type != HBLOCK_TEXT || attribute->count == 0)
        return NULL;
    return *(const char *const *)attribute->values;
}

static const char *const time_names[] = {
    "time", "TimeValue", "t", "sim_time", "simulation_time", "current_time", NULL};

bool is_time_name(const char *name)
{
    for (const char *const *known = time_names; *known; known++)
        if (is_alike(name, *known))
            return strcmp(name, "T") != 0; /* That is a temperature. */
    return false;
}

bool time_attribute(const node *object, double *time)
{
    for (const char *const *name = time_names; *name; name++) {
        const hblock_attribute *found = node_attribute(object, *name);
        if (found && is_time_name(found->name) && attribute_numbers(found, time, 1) &&
            isfinite(*time))
            return true;
    }
    return false;
}

hblock_texts attribute_texts(const hblock_attribute *attribute)
{
    return attribute_text(attribute) ? (hblock_texts){attribute->values, attribute->count}
                                     : (hblock_texts){0};
}

bool is_bookkeeping(const hblock_attribute *attribute)
{
    static const char *const starts[] = {"_Netcdf4",       "_NCProperties",      "_nc3_strict",
                                         "_IsNetcdf4",     "_SuperblockVersion", "_Quantize",
                                         "DIMENSION_LIST", "REFERENCE_LIST",     "_HaloBlock"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(attribute->name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}
