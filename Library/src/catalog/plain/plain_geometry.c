#include "catalog/plain/plain_geometry.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/statements.h"
#include "catalog/words.h"

static void take_centering(stored_field *field, const node *holder)
{
    static const char *const names[] = {"centering", "centring", "center", "location", NULL};
    const char *stated = attribute_text(first_attribute(holder, names));
    const word name = word_of(holder->name), value = word_of(stated ? stated : "");
    if (field->centering != CENTERING_AUTO)
        return;
    if (word_in(value, "cell cells zone zonal cellcentered") || word_in(name, "celldata"))
        field->centering = CENTERING_CELLS;
    else if (word_in(value, "node nodes nodal point points vertex") || word_in(name, "pointdata"))
        field->centering = CENTERING_POINTS;
}

static hblock_status take_holder(builder *b, stored_field *field, const node *holder,
                                 extents *found)
{
    for (size_t i = 0; i < holder->attributes.count; i++)
        take_attribute(b, field, &holder->attributes.items[i], holder->kind == NODE_DATASET, found);
    if (b->dialect->learn_extents)
        TRY(b->dialect->learn_extents(b, field, holder, found));
    take_centering(field, holder);
    if (holder->kind != NODE_GROUP)
        return HBLOCK_OK;

    const node_list near = nearby_in(b, holder);
    meaning meant;
    for (size_t i = 0; i < near.count; i++)
        if (find_meaning(near.items[i]->name, &meant))
            TRY(take_dataset(b, field, near.items[i], meant, found));
    return HBLOCK_OK;
}

static const node *scale_of(const stored_field *field, int axis)
{
    const node *scale = dimension_of(field, axis);
    return scale && !cf_is_bare_dimension(scale) ? scale : NULL;
}

/* A list may have a halo that the field lacks. */
static const node *list_for(builder *b, const stored_field *field, int axis, int extra,
                            const int64_t halos[3])
{
    const node *dataset = first_block(field)->dataset;
    const int64_t length = field->size[axis] + extra, halo = halos[axis];
    const node *list = nearby_list(b, dataset, axis_letter(axis), length + 2 * halo);
    return list || !halo ? list : nearby_list(b, dataset, axis_letter(axis), length);
}

/* A dataset x of two numbers gives the ends of a longer axis. */
static hblock_status take_ends(builder *b, const stored_field *field, int axis, extents *found)
{
    const node *ends = nearby_list(b, first_block(field)->dataset, axis_letter(axis), 2);
    number_list list = {0};
    if (ends && ends->axis_count == 1 && !node_attribute(ends, "CLASS") && field->size[axis] > 2 &&
        !found->known[SPACING][axis] && !found->known[ORIGIN][axis])
        TRY(read_list(b, ends, &list));
    for (int end = 0; ends && list.count == 2 && list.values[0] < list.values[1] && end < 2; end++)
        learn(found, (meaning){end ? UPPER : ORIGIN, axis}, ends->name, list.values[end]);
    return HBLOCK_OK;
}

static hblock_status place_by_attributes(builder *b, stored_field *field, int64_t halos[3],
                                         const char *sources[3])
{
    const stored_block *first = first_block(field);
    const stated_mesh stated = mesh_stated_for(b, first->dataset, first->form->axes);
    extents found = {0};
    for (const node *holder = first->dataset; holder; holder = holder->parent)
        TRY(take_holder(b, field, holder, &found));
    bool has_lists = false;
    for (int a = 0; a < 3; a++) {
        const double *below = stated.found.value[HALO_BELOW];
        halos[a] = field->skipped[a] || below[a] != stated.found.value[HALO_ABOVE][a]
                       ? field->skipped[a]
                       : (int64_t)below[a];
        has_lists |= scale_of(field, a) || list_for(b, field, a, 0, halos);
        TRY(take_ends(b, field, a, &found));
    }
    place_by_extents(b, field, &stated, &found, has_lists, sources);
    return HBLOCK_OK;
}

/*
 * Lists that are one longer than the field give the faces of cells. It takes two of them, since one
 * could be chance. No axis may have a list of centres only, for then the field is staggered.
 */
static bool lists_give_faces(builder *b, const stored_field *field, const int64_t halos[3])
{
    int axes_with_faces = 0;
    for (int a = 0; a < 3; a++) {
        if (field->lacks_axis[a])
            continue;
        const bool has_faces = list_for(b, field, a, 1, halos) != NULL;
        if (scale_of(field, a) || (!has_faces && list_for(b, field, a, 0, halos)))
            return false;
        axes_with_faces += has_faces;
    }
    return axes_with_faces >= 2 && field->centering != CENTERING_POINTS;
}

/* Gives `source` the name of the list that places the axis, if one does. */
static hblock_status place_axis(builder *b, stored_field *field, int axis, bool has_faces,
                                const int64_t halos[3], const char **source)
{
    const node *scale = scale_of(field, axis);
    number_list list = {0};
    if (scale && (field->centering ? field->centering : (centering_kind)b->settings->centering) ==
                     CENTERING_CELLS)
        TRY(cf_read_faces(b, scale, &list));
    if (!scale && b->dialect->coordinates_of)
        scale = b->dialect->coordinates_of(b, field, axis);
    const node *found = scale ? scale : list_for(b, field, axis, has_faces, halos);
    if (found && list.count == 0)
        TRY(read_nearby_list(b, found, &list));
    if (!found || list.count == 0)
        return HBLOCK_OK;
    if (!field->skipped[axis] && list.count - has_faces == field->size[axis] + 2 * halos[axis]) {
        list.values += halos[axis];
        list.count -= 2 * halos[axis];
    }
    list = across_date_line(b, found, list);
    if (axis == 2)
        list = cf_vertical(b, found, list);
    if (place_or_warn(b, field, axis, list, found->path)) {
        *source = found->name;
        field->geometry.axes[axis].is_dimensions_own = scale != NULL;
        mark_latitudes(field, axis, found);
        field->geometry.axes[axis].points_down =
            b->settings->system != HBLOCK_SYSTEM_GLOBE && cf_points_down(found);
    }
    if (!scale)
        add_note(b, "Guessed geometry: the datasets named like %s hold coordinates", found->name);

    return HBLOCK_OK;
}

static void note_sources(builder *b, const stored_field *field, const char *const sources[3])
{
    const char *text = "";
    for (int a = 0; a < 3; a++)
        if (!field->lacks_axis[a])
            text = text_of(b, "%s%s%c %s%s", text, *text ? "; " : "", axis_letter(a),
                           sources[a] ? "is from " : "is indices", sources[a] ? sources[a] : "");
    add_note(b, "Guessed geometry: %s", text);
}

static bool is_collocated(const stored_field *field)
{
    const double *shift = field->components.items->shift;
    return shift[0] != 0 || shift[1] != 0 || shift[2] != 0;
}

/* A field that is collocated gets its positions from the fields whose mesh it joins. */
static hblock_status place_curved(builder *b, stored_field *field, const char *sources[3])
{
    const char *const by_list = sources[0];
    if (!is_collocated(field)) {
        TRY(cf_place_by_planes(b, field, sources));
        const bool is_placed = sources[0] && sources[1] && (sources[2] || field->lacks_axis[2]);
        if (!is_placed && sources[0] == by_list)
            TRY(place_by_position_arrays(b, field, sources));
        TRY(cf_place_by_formula(b, field, sources));
        if (b->dialect->place_heights)
            TRY(b->dialect->place_heights(b, field));
    }
    if (field->geometry.curve && field->geometry.curve->height == HEIGHT_GEOPOTENTIAL)
        sources[2] = "the geopotential";
    return place_polar(b, field, sources);
}

hblock_status place_plain(builder *b, stored_field *field)
{
    if (field->centering == CENTERING_AUTO && b->dialect->centering_of)
        field->centering = b->dialect->centering_of(b->file->root, first_block(field)->dataset);
    const char *by_attributes[3] = {0}, *by_lists[3] = {0}, *sources[3];
    int64_t halos[3];
    TRY(place_by_attributes(b, field, halos, by_attributes));
    const bool has_faces = lists_give_faces(b, field, halos);
    for (int a = 0; a < 3; a++)
        if (!field->lacks_axis[a])
            TRY(place_axis(b, field, a, has_faces, halos, &by_lists[a]));
    if (b->dialect->is_tile && b->dialect->is_tile(b->file->root))
        TRY(b->dialect->place_tile(b, field));
    if (may_curve(b))
        TRY(place_curved(b, field, by_lists));
    bool is_plain_to_see = true;
    for (int a = 0; a < 3; a++) {
        sources[a] = by_lists[a] ? by_lists[a] : by_attributes[a];
        is_plain_to_see &= by_lists[a] || field->lacks_axis[a];
    }
    if (!is_plain_to_see && geometry_is_stated(&field->geometry) && !b->settings->override_geometry)
        note_sources(b, field, sources);
    return finish_placement(b, field);
}
