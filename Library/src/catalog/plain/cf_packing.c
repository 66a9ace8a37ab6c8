#include "catalog/plain/cf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

/* Other conventions spell these names in their own ways, and mean other things: NEON divides by its
 * Scale_Factor. */
static const hblock_attribute *as_cf_spells(const node *dataset, const char *name)
{
    const hblock_attribute *found = node_attribute(dataset, name);
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}

double cf_number(const node *dataset, const char *name, double absent)
{
    return as_cf_spells(dataset, name) ? attribute_number_or(dataset, name, absent) : absent;
}

static void tell_of_scaling(builder *b, const node *dataset, const packing *packed)
{
    if (packed->scale != 1 || packed->offset != 0)
        add_note(b,
                 "The values of %s are unpacked with scale_factor and add_offset. Turn "
                 "ApplyScaling off to see them as they are stored",
                 dataset->name);
    for (size_t i = 0; i < dataset->attributes.count; i++) {
        const char *name = dataset->attributes.items[i].name;
        const bool is_scale = word_in(word_of(name), "scalefactor scalingfactor");
        if ((is_scale || word_in(word_of(name), "addoffset")) &&
            strcmp(name, "scale_factor") != 0 && strcmp(name, "add_offset") != 0 &&
            attribute_number_or(dataset, name, is_scale) != is_scale)
            add_note(
                b, "The attribute %s is not applied to the values, because CF does not spell it so",
                text_of(b, "%s of %s", name, dataset->name));
    }
}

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
    packing packed = packing_scaled(cf_number(dataset, "scale_factor", 1));
    packed.offset = cf_number(dataset, "add_offset", 0);
    const hblock_attribute *scale = as_cf_spells(dataset, "scale_factor");
    packed.prefers_double = scale && scale->type == HBLOCK_FLOAT64;
    if (dataset->scales) { /* Other formats use these names in other ways. */
        double range[2] = {cf_number(dataset, "valid_min", -INFINITY),
                           cf_number(dataset, "valid_max", INFINITY)};
        const hblock_attribute *valid = as_cf_spells(dataset, "valid_range");
        attribute_numbers(valid, range, 2);
        valid = valid ? valid : as_cf_spells(dataset, "valid_min");
        valid = valid ? valid : as_cf_spells(dataset, "valid_max");
        if (is_unsigned(dataset, valid, range))
            packed.wrap = (double)((int64_t)1 << 8 * hblock_type_size(dataset->element.type));
        take_range(dataset, valid, range, &packed);
    }
    take_missing(b, dataset, &packed);
    if (b->settings->apply_scaling)
        tell_of_scaling(b, dataset, &packed);
    return packed;
}

bool cf_is_unwritten(const node *dataset, double value)
{
    const double fills[] = {
        attribute_number_or(dataset, "_FillValue", default_fill(dataset->element.type)),
        attribute_number_or(dataset, "missing_value", NAN)};
    for (int i = 0; i < 2; i++) {
        const double stored = dataset->element.type == HBLOCK_FLOAT32 ? (float)fills[i] : fills[i];
        if (value ==
            stored * cf_number(dataset, "scale_factor", 1) + cf_number(dataset, "add_offset", 0))
            return true;
    }
    return isnan(value) && isnan(attribute_number_or(dataset, "_FillValue", 0));
}
