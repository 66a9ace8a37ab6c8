#include "catalog/plain/cf.h"

#include "catalog/attributes.h"
#include "catalog/words.h"

#include <math.h>
#include <string.h>

static const char *text_or_empty(const node *object, const char *name)
{
    const char *text = attribute_text(node_attribute(object, name));
    return text ? text : "";
}

bool cf_is_bare_dimension(const node *dataset)
{
    return strstr(text_or_empty(dataset, "NAME"), BARE_DIMENSION_MARK) != NULL;
}

bool cf_is_bounds(const node *dataset)
{
    const char *bounds = dataset->scales ? text_or_empty(dataset->scales[0], "bounds") : "";
    const char *suffix = strrchr(dataset->name, '_');
    return dataset->axis_count == 2 && dataset->shape[1] == 2 &&
           (strcmp(bounds, dataset->name) == 0 ||
            (suffix && word_in(word_of(suffix), "bnds bounds")));
}

char cf_axis(const node *scale)
{
    const word axis = word_of(text_or_empty(scale, "axis"));
    const char *units = text_or_empty(scale, "units"),
               *standard = text_or_empty(scale, "standard_name");
    if (word_in(axis, "x y z t"))
        return axis.text[0];
    if (strstr(units, " since "))
        return 't';
    if (word_in(word_of(units), "degreeseast degreeeast degreese degreee") ||
        strstr(standard, "_x_coordinate"))
        return 'x';
    if (word_in(word_of(units), "degreesnorth degreenorth degreesn degreen") ||
        strstr(standard, "_y_coordinate"))
        return 'y';
    if (node_attribute(scale, "positive") ||
        word_in(word_of(units), "pa hpa mbar millibar millibars"))
        return 'z';
    return axis_of_label(standard);
}

static void add_missing(const node *dataset, const char *name, packing *packed)
{
    double listed[MAX_MISSING_VALUES];
    const int count = attribute_numbers(node_attribute(dataset, name), listed, MAX_MISSING_VALUES);
    for (int i = 0; i < count && packed->missing_count < MAX_MISSING_VALUES; i++)
        if (!isnan(listed[i])) /* The attribute may be float64 where the values are float32. */
            packed->missing[packed->missing_count++] =
                dataset->element.type == HBLOCK_FLOAT32 ? (float)listed[i] : listed[i];
}

packing cf_packing(const node *dataset)
{
    packing packed = packing_scaled(attribute_number_or(dataset, "scale_factor", 1));
    packed.offset = attribute_number_or(dataset, "add_offset", 0);
    add_missing(dataset, "_FillValue", &packed);
    add_missing(dataset, "missing_value", &packed);
    const hblock_attribute *scale = node_attribute(dataset, "scale_factor");
    packed.prefers_double = scale && scale->type == HBLOCK_FLOAT64;
    if (!dataset->scales) /* Other formats use the names below in other ways. */
        return packed;
    double range[2] = {attribute_number_or(dataset, "valid_min", -INFINITY),
                       attribute_number_or(dataset, "valid_max", INFINITY)};
    const hblock_attribute *valid =
        first_attribute(dataset, (const char *[]){"valid_range", "valid_min", "valid_max", NULL});
    attribute_numbers(node_attribute(dataset, "valid_range"), range, 2);
    const hblock_type type = dataset->element.type;
    if (word_in(word_of(text_or_empty(dataset, "_Unsigned")), "true") && type <= HBLOCK_INT32 &&
        type % 2 == 0)
        packed.wrap = (double)((int64_t)1 << 8 * hblock_type_size(type));
    else if (valid &&
             (valid->type == type || !scale)) { /* In another type it is of unpacked values. */
        packed.least = range[0];
        packed.most = range[1];
    }
    return packed;
}
