#include "catalog/plain/cf_packing.h"

#include <math.h>

#include "base/types.h"
#include "catalog/attributes.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

/* What netCDF puts where nothing was written. For bytes, it is not to be taken as missing. */
static double default_fill(hblock_type type)
{
    static const double fills[] = {
        [HBLOCK_INT8] = NAN,          [HBLOCK_UINT8] = NAN,         [HBLOCK_INT16] = -32767,
        [HBLOCK_UINT16] = 65535,      [HBLOCK_INT32] = -2147483647, [HBLOCK_UINT32] = 4294967295.,
        [HBLOCK_INT64] = -0x1p63,     [HBLOCK_UINT64] = 0x1p64,     [HBLOCK_FLOAT32] = 0x1.ep122,
        [HBLOCK_FLOAT64] = 0x1.ep122, [HBLOCK_TEXT] = NAN};
    return fills[type];
}

/* An attribute may be float64 where the values are float32, and signed where they are not. */
static double as_stored(const packing *packed, hblock_type type, double value)
{
    return type == HBLOCK_FLOAT32 ? (float)value : value < 0 ? value + packed->wrap : value;
}

static void add_missing(packing *packed, hblock_type type, double value)
{
    value = as_stored(packed, type, value);
    for (int i = 0; i < packed->missing_count; i++)
        if (packed->missing[i] == value)
            return;
    if (!isnan(value))
        packed->missing[packed->missing_count++] = value;
}

static void take_missing(builder *b, const node *dataset, packing *packed)
{
    const hblock_type type = dataset->element.type;
    double listed[MAX_MISSING_VALUES];
    const hblock_attribute *missing = node_attribute(dataset, "missing_value");
    if (missing && missing->count >= MAX_MISSING_VALUES)
        add_warning(
            b, "The missing values of %s are shown as numbers: it lists more than the limit of %d",
            dataset->path, MAX_MISSING_VALUES - 1);
    for (int i = attribute_numbers(missing, listed, MAX_MISSING_VALUES - 1); i > 0; i--)
        add_missing(packed, type, listed[i - 1]);
    /* Plain integers would have to become floats for the sake of a value that few files hold. */
    const bool has_default =
        cf_is_variable(b, dataset) && (type_is_float(type) || !packing_is_trivial(packed));
    add_missing(packed, type,
                attribute_number_or(dataset, "_FillValue", has_default ? default_fill(type) : NAN));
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
