#include "catalog/plain/cf.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "catalog/placement.h"
#include "catalog/words.h"

hblock_status cf_read_faces(builder *b, const node *scale, number_list *faces)
{
    *faces = (number_list){0};
    const node *bounds = cf_next_named(b, scale, &(const char *){cf_text(scale, "bounds")});
    if (!bounds || bounds->axis_count != 2 || bounds->shape[0] != scale->shape[0] ||
        bounds->shape[1] != 2 || bounds->element.parts != 1)
        return HBLOCK_OK;
    number_list ends;
    TRY(read_list(b, bounds, &ends));
    const int64_t cells = ends.count / 2;
    const double *pair = ends.values,
                 sign = cells > 1 && pair[2] + pair[3] < pair[0] + pair[1] ? -1 : 1;
    double *values = NEW(b, double, (size_t)cells + 1);
    for (int64_t i = 0; i < cells; i++, pair += 2) {
        const double start = sign * fmin(sign * pair[0], sign * pair[1]);
        if (i > 0 && !(fabs(start - values[i]) <= 1e-3 * fabs(pair[1] - pair[0]))) {
            add_note(b, "Left out %s: its cells do not meet, so their faces are put halfway",
                     bounds->path);
            return HBLOCK_OK;
        }
        values[i] = start;
        values[i + 1] = sign * fmax(sign * pair[0], sign * pair[1]);
    }
    *faces = (number_list){values, cells ? cells + 1 : 0, ends.stored_as};
    return HBLOCK_OK;
}

/* 0 if the unit is no pressure. */
static double pascals_in(word unit)
{
    return word_in(unit, "pa")                               ? 1
           : word_in(unit, "hpa mb mbar millibar millibars") ? 100
           : word_in(unit, "kpa")                            ? 1e3
           : word_in(unit, "dbar decibar")                   ? 1e4
           : word_in(unit, "bar")                            ? 1e5
                                                             : 0;
}

/* In air, pressure falls by e in about 7.5 km. In the sea, it rises by a decibar in a metre. */
static double height_at_pressure(double pascals, bool is_in_sea)
{
    return is_in_sea ? -pascals / 1e4 : 7500 * log(101325 / fmax(pascals, 1e-3));
}

bool cf_points_down(const node *scale)
{
    const word positive = word_of(cf_text(scale, "positive"));
    return word_in(positive, "down") ||
           (!word_in(positive, "up") && (pascals_in(word_of(cf_text(scale, "units"))) > 0 ||
                                         starts_alike(scale->name, "depth", strlen("depth")) ||
                                         is_alike(cf_text(scale, "standard_name"), "depth")));
}

number_list cf_vertical(builder *b, const node *scale, number_list list)
{
    if (b->settings->system != HBLOCK_SYSTEM_GLOBE)
        return list;
    const word unit = word_of(cf_text(scale, "units"));
    const double pascals = pascals_in(unit);
    const bool is_downward = cf_points_down(scale);
    if (pascals > 0)
        add_note(b, "Guessed geometry: the pressures in %s are shown at their usual heights",
                 scale->name);
    const double metres = word_in(unit, "km kilometer kilometers kilometre kilometres") ? 1e3
                          : word_in(unit, "cm centimeter centimeters")                  ? 1e-2
                                                                                        : 1;
    double *heights = NEW(b, double, (size_t)list.count);
    for (int64_t i = 0; i < list.count; i++)
        heights[i] = pascals > 0 ? height_at_pressure(list.values[i] * pascals, pascals == 1e4)
                                 : list.values[i] * (is_downward ? -metres : metres);
    return (number_list){heights, list.count, HBLOCK_FLOAT64};
}
