#include "catalog/plain/cf_coordinates.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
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

/* The candidate's axis that is the field's `axis`, or -1 unless it lies on the field's y and x. */
static int matching_axis(const stored_block *block, const node *candidate, int axis)
{
    const char *axes = block->form->axes, *along = strchr(axes, axis_letter(axis)),
               *across = strchr(axes, axis_letter(1 - axis));
    if (!candidate || !candidate->scales || candidate->axis_count != 2 ||
        candidate->element.parts != 1 || node_values(candidate) == 0)
        return -1;
    for (int d = 0; d < 2; d++)
        if (candidate->scales[d] == block->dataset->scales[along - axes] &&
            candidate->scales[1 - d] == block->dataset->scales[across - axes])
            return d;
    return -1;
}

static const node *find_plane(builder *b, const stored_block *block, int axis)
{
    static const char *const usual[2] = {"x lon nav_lon lon_rho x_rho",
                                         "y lat nav_lat lat_rho y_rho"};
    const char *lists[] = {cf_text(block->dataset, "coordinates"), usual[axis]};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *names = lists[i]; *names;) {
            const node *named = cf_next_named(b, block->dataset, &names);
            if (matching_axis(block, named, axis) >= 0 &&
                (i == 1 || cf_axis(named) == axis_letter(axis) ||
                 axis_of_label(named->name) == axis_letter(axis)))
                return named;
        }
    return NULL;
}

hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3])
{
    const stored_block *block = first_block(field);
    if (!block->dataset->scales || field->lacks_axis[0] || field->lacks_axis[1] ||
        field->centre_scales[0] || field->centre_scales[1])
        return HBLOCK_OK;
    const node *planes[2] = {find_plane(b, block, 0), find_plane(b, block, 1)};
    if (!planes[0] || !planes[1])
        return HBLOCK_OK;
    stored_field placed = *field;
    for (int a = 0; a < 2; a++) {
        number_list list;
        TRY(read_list_along(b, planes[a], matching_axis(block, planes[a], a), &list));
        if (place_by_list(b, &placed, a, list) != LIST_FITS) {
            add_note(b, "Left out the positions in %s and %s, which form a curved grid",
                     planes[0]->name, planes[1]->name);
            return HBLOCK_OK;
        }
    }
    *field = placed;
    sources[0] = planes[0]->name;
    sources[1] = planes[1]->name;
    return HBLOCK_OK;
}

void cf_note_downward(builder *b, const node *scale)
{
    const bool is_pressure = word_in(word_of(cf_text(scale, "units")),
                                     "pa hpa kpa bar mbar millibar millibars dbar decibar");
    const word positive = word_of(cf_text(scale, "positive"));
    if (b->run_options->vertical_scale >= 0 &&
        (word_in(positive, "down") || (is_pressure && !word_in(positive, "up"))))
        add_note(b,
                 "z is %s, which grows downwards, so the mesh is upside down. Set VerticalScale to "
                 "a negative number to turn it over",
                 scale->name);
}
