#include "catalog/plain/cf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

/* An attribute may be float64 where the values are float32, and signed where they are not. */
static double as_stored(const packing *packed, hblock_type type, double value)
{
    return type == HBLOCK_FLOAT32 ? (float)value : value < 0 ? value + packed->wrap : value;
}

static void take_missing(builder *b, const node *dataset, packing *packed)
{
    const hblock_type type = dataset->element.type;
    const hblock_attribute *listed = node_attribute(dataset, "missing_value");
    const char *text = attribute_text(listed);
    const size_t most = text ? strlen(text) : listed ? listed->count : 0;
    double *missing = NEW(b, double, most + 1);
    const int count = attribute_numbers(listed, missing, (int)most);
    for (int i = 0; i < count; i++)
        if (!isnan(missing[i]))
            missing[packed->missing_count++] = as_stored(packed, type, missing[i]);
    const bool is_plain = !type_is_float(type) && packing_is_trivial(packed),
               has_default = cf_is_variable(b, dataset) && !node_attribute(dataset, "_FillValue");
    packed->has_default_fill = has_default && is_plain && !isnan(default_fill(type));
    const double fill = has_default && !is_plain ? default_fill(type)
                                                 : attribute_number_or(dataset, "_FillValue", NAN);
    if (!isnan(fill))
        missing[packed->missing_count++] = as_stored(packed, type, fill);
    qsort(missing, (size_t)packed->missing_count, sizeof *missing, compare_reals);
    packed->missing = missing;
}

/* Bytes are also unsigned if their range, in a wider type, only fits them so. */
static bool is_unsigned(const node *dataset, const hblock_attribute *valid, const double range[2])
{
    const hblock_type type = dataset->element.type;
    const bool range_says = type == HBLOCK_INT8 && valid && !type_is_float(valid->type) &&
                            (range[0] >= 0 || isinf(range[0])) && range[1] > INT8_MAX &&
                            range[1] <= UINT8_MAX;
    return (type == HBLOCK_INT8 || type == HBLOCK_INT16 || type == HBLOCK_INT32) &&
           (range_says || word_in(word_of(cf_text(dataset, "_Unsigned")), "true"));
}

/* On packed integers, a range in floats is one of the unpacked values. */
static void take_range(const node *dataset, const hblock_attribute *valid, const double range[2],
                       packing *packed)
{
    const hblock_type type = dataset->element.type;
    const bool is_unpacked = valid && type_is_float(valid->type) && valid->type != type &&
                             (packed->scale != 1 || packed->offset != 0) && packed->scale != 0;
    double ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = is_unpacked ? (range[i] - packed->offset) / packed->scale
                              : as_stored(packed, type, range[i]);
    const bool is_turned = is_unpacked && packed->scale < 0;
    /* The scale is rounded, so the ends fall a little beside the integers that they mean. */
    const double slack = is_unpacked && !type_is_float(type) ? 0.05 : 0;
    packed->least = ends[is_turned] - slack;
    packed->most = ends[!is_turned] + slack;
}

packing cf_packing(builder *b, const node *dataset)
{
    packing packed = packing_scaled(attribute_number_or(dataset, "scale_factor", 1));
    packed.offset = attribute_number_or(dataset, "add_offset", 0);
    const hblock_attribute *scale = node_attribute(dataset, "scale_factor");
    packed.prefers_double = scale && scale->type == HBLOCK_FLOAT64;
    if (dataset->scales) { /* Other formats use these names in other ways. */
        double range[2] = {attribute_number_or(dataset, "valid_min", -INFINITY),
                           attribute_number_or(dataset, "valid_max", INFINITY)};
        const hblock_attribute *valid = first_attribute(
            dataset, (const char *[]){"valid_range", "valid_min", "valid_max", NULL});
        attribute_numbers(node_attribute(dataset, "valid_range"), range, 2);
        if (is_unsigned(dataset, valid, range))
            packed.wrap = (double)((int64_t)1 << 8 * hblock_type_size(dataset->element.type));
        take_range(dataset, valid, range, &packed);
    }
    take_missing(b, dataset, &packed);
    return packed;
}

bool cf_is_unwritten(const node *dataset, double value)
{
    const double fills[] = {
        attribute_number_or(dataset, "_FillValue", default_fill(dataset->element.type)),
        attribute_number_or(dataset, "missing_value", NAN)};
    for (int i = 0; i < 2; i++) {
        const double stored = dataset->element.type == HBLOCK_FLOAT32 ? (float)fills[i] : fills[i];
        if (value == stored * attribute_number_or(dataset, "scale_factor", 1) +
                         attribute_number_or(dataset, "add_offset", 0))
            return true;
    }
    return isnan(value) && isnan(attribute_number_or(dataset, "_FillValue", 0));
}
