#include "catalog/placement.h"

#include "base/numbers.h"
#include "catalog/curves.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Every position must lie where the spacing puts it, but for rounding errors of the stored type. */
static bool is_even(number_list list, double spacing)
{
    const double largest = fmax(fabs(list.values[0]), fabs(list.values[list.count - 1]));
    const double rounding = list.stored_as == HBLOCK_FLOAT32 ? 2 * FLT_EPSILON : 1e3 * DBL_EPSILON;
    const double tolerance = fmin(rounding * largest, 1e-2 * fabs(spacing));
    for (int64_t i = 0; i < list.count; i++)
        if (fabs(list.values[i] - (list.values[0] + (double)i * spacing)) > tolerance)
            return false;
    return true;
}

bool axis_of_list(number_list list, bool marks_samples, axis_geometry *axis)
{
    const double spacing =
        list.count > 1 ? (list.values[list.count - 1] - list.values[0]) / (double)(list.count - 1)
                       : 1;
    for (int64_t i = 0; i < list.count; i++)
        if (!isfinite(list.values[i]) ||
            (i > 0 && !((list.values[i] - list.values[i - 1]) / spacing > 0)))
            return false;
    *axis = (axis_geometry){list.values[0],
                            spacing,
                            is_even(list, spacing) ? NULL : list.values,
                            list.count,
                            true,
                            marks_samples,
                            .is_float32 = list.stored_as == HBLOCK_FLOAT32,
                            .listed = list.values};
    return true;
}

list_verdict place_by_list(builder *b, stored_field *field, int axis, number_list list)
{
    const int64_t size = field->size[axis], skipped = field->skipped[axis];
    if (skipped && list.count >= size + 2 * skipped) {
        list.values += skipped;
        list.count -= 2 * skipped;
    }
    const bool is_faces = list.count == size + 1 && field->centering != CENTERING_POINTS;
    if (list.count != size && !is_faces)
        return LIST_HAS_OTHER_LENGTH;
    if (!axis_of_list(list, !is_faces, &field->geometry.axes[axis]))
        return LIST_IS_UNORDERED;
    if (is_faces)
        field->centering = CENTERING_CELLS;
    if (field->geometry.axes[axis].spacing < 0)
        add_note(b, "The coordinates of %s fall on %c, so its samples are shown in reverse",
                 field->key, axis_letter(axis));
    return LIST_FITS;
}

static const char *complaint(builder *b, const stored_field *field, int axis, number_list list,
                             const char *list_name, list_verdict verdict)
{
    if (verdict == LIST_IS_UNORDERED)
        return text_of(b, "the coordinates in %s neither rise nor fall throughout", list_name);
    return text_of(b, "%s has %" PRId64 " coordinates, but there are %" PRId64 " samples on %c",
                   list_name, list.count, field->size[axis], axis_letter(axis));
}

bool place_or_warn(builder *b, stored_field *field, int axis, number_list list,
                   const char *list_name)
{
    const list_verdict verdict = place_by_list(b, field, axis, list);
    if (verdict != LIST_FITS)
        add_warning(b, "Left out coordinates of %s: %s", field->key,
                    complaint(b, field, axis, list, list_name, verdict));
    return verdict == LIST_FITS;
}

number_list across_date_line(builder *b, const node *dataset, number_list list)
{
    const bool is_longitude =
        word_in(word_of(cf_text(dataset, "units")), "degreeseast degreeeast degreese degreee") ||
        word_in(word_of(cf_text(dataset, "standard_name")), "longitude gridlongitude") ||
        word_in(word_of(dataset->name), "lon lons long longitude rlon");
    axis_geometry axis;
    if (!is_longitude || list.count < 3 || axis_of_list(list, true, &axis))
        return list;
    double *values = NEW(b, double, (size_t)list.count);
    values[0] = list.values[0];
    for (int64_t i = 1; i < list.count; i++)
        values[i] = list.values[i] - 360 * round((list.values[i] - values[i - 1]) / 360);
    const number_list unwrapped = {values, list.count, list.stored_as};
    if (!axis_of_list(unwrapped, true, &axis) || fabs(values[list.count - 1] - values[0]) > 720)
        return list;
    add_note(b, "The longitudes in %s jump by 360 degrees, and are shown without the jump",
             dataset->name);
    return unwrapped;
}

void mark_latitudes(stored_field *field, int axis, const node *list)
{
    axis_geometry *placed = &field->geometry.axes[axis];
    const word units = word_of(cf_text(list, "units"));
    const bool is_named =
        word_in(word_of(cf_text(list, "standard_name")), "latitude gridlatitude") ||
        word_in(word_of(list->name), "lat latitude rlat");
    placed->is_latitude = (word_in(units, "degreesnorth degreenorth degreesn degreen") ||
                           (is_named && (!*units.text || word_in(units, "degrees degree")))) &&
                          fmax(fabs(axis_position(placed, 0)),
                               fabs(axis_position(placed, placed->count - 1))) <= 90.001;
}

/* An array that changes along its own axis only is as good as a list. */
static hblock_status place_by_array(builder *b, stored_field *field, int axis, const node *dataset)
{
    char axes[MAX_AXES];
    mark_used(b, dataset);
    if (!match_term_axes(field, dataset, axes)) {
        set_problem(b, field, "the shape %s of %s does not fit its samples", shape_text(b, dataset),
                    dataset->path);
        return HBLOCK_OK;
    }
    const char *own = strchr(axes, axis_letter(axis));
    number_list list = {0};
    if (own && dataset->axis_count <= 3)
        TRY(read_as_list(b, field, dataset, (int)(own - axes), &list));
    if (list.count && place_by_list(b, field, axis, list) == LIST_FITS)
        return HBLOCK_OK;
    curve *bent = changed_curve(b, field);
    TRY(take_term(b, field, (stored_dataset){b->file, dataset}, axes, cf_packing(b, dataset), bent,
                  axis));
    if (gives_corners(field, &bent->terms[axis]))
        field->centering = CENTERING_CELLS;
    field->geometry.curve = bent;
    field->geometry.axes[axis] = (axis_geometry){.spacing = 1};
    return HBLOCK_OK;
}

/* The path may start at the root, or at any group above the field, such as its step. */
static hblock_status place_by_user(builder *b, stored_field *field, int axis, const char *path)
{
    const node *found = node_find(b->file->root, path);
    for (const node *above = first_block(field)->dataset; !found && above; above = above->parent)
        found = node_find(above, path);
    straighten(b, field, axis);
    if (found && may_curve(b) && !levels_of(field) && !why_no_field(b, found))
        return place_by_array(b, field, axis, found);
    if (!found || found->kind != NODE_DATASET || found->axis_count != 1 ||
        found->element.parts != 1)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                    "Coordinates names %s, which is not a %sdataset of numbers", path,
                    may_curve(b) && !levels_of(field) ? "" : "1D ");
    number_list list;
    TRY(read_list(b, found, &list));
    list = across_date_line(b, found, list);
    const list_verdict verdict = place_by_list(b, field, axis, list);
    if (verdict == LIST_FITS)
        mark_latitudes(field, axis, found);
    else
        set_problem(b, field, "%s", complaint(b, field, axis, list, path, verdict));
    return HBLOCK_OK;
}

void skip_layers(builder *b, stored_field *field, const int64_t layers[3])
{
    for (int a = 0; a < 3; a++) {
        if (!layers[a] || field->skipped[a] || field->size[a] <= 2 * layers[a])
            continue;
        stored_block *block = NEW(b, stored_block, 1);
        *block = *first_block(field);
        block->box.lo[a] -= layers[a];
        block->box.hi[a] -= layers[a];
        field->components.items->blocks = list_blocks(b, block, 1);
        field->skipped[a] = layers[a];
        field->size[a] -= 2 * layers[a];
    }
}

hblock_status finish_placement(builder *b, stored_field *field)
{
    const run_settings *user = b->settings;
    if (user->override_geometry) {
        if (!field->geometry_problem)
            field->overridden = memcpy(NEW(b, geometry, 1), &field->geometry, sizeof(geometry));
        field->geometry = geometry_default();
        field->geometry_problem = NULL;
    }
    for (int a = 0; a < 3; a++) {
        if (user->override_geometry)
            field->geometry.axes[a] = (axis_geometry){
                .origin = user->origin[a], .spacing = user->spacing[a], .is_stated = true};
        if (*text_at(user->coordinates, (size_t)a))
            TRY(place_by_user(b, field, a, user->coordinates.items[a]));
        const char *fault = axis_check(&field->geometry.axes[a], field->size[a]);
        if (fault && !field->geometry_problem)
            field->geometry_problem = text_of(b, "on %c, %s", axis_letter(a), fault);
    }
    if (field->geometry_problem) {
        set_problem(b, field, "%s; give Origin and Spacing with OverrideGeometry",
                    field->geometry_problem);
        field->geometry = geometry_default();
    }
    return HBLOCK_OK;
}
