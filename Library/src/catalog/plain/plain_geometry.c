#include "catalog/plain/plain_geometry.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/extents.h"
#include "catalog/plain/nearby.h"
#include "catalog/words.h"

static void take_centering(stored_field *field, const node *holder)
{
    static const char *const names[] = {"centering", "centring", "center", "location", NULL};
    const char *stated = attribute_text(first_attribute(holder, names));
    const word name = word_of(holder->name), value = word_of(stated ? stated : "");
    if (field->centering != HBLOCK_CENTERING_AUTO)
        return;
    if (word_in(value, "cell cells zone zonal cellcentered") || word_in(name, "celldata"))
        field->centering = HBLOCK_CENTERING_CELLS;
    else if (word_in(value, "node nodes nodal point points vertex") || word_in(name, "pointdata"))
        field->centering = HBLOCK_CENTERING_POINTS;
}

static hblock_status take_holder(builder *b, stored_field *field, const node *holder,
                                 extents *found)
{
    for (size_t i = 0; i < holder->attributes.count; i++)
        take_attribute(b, field, &holder->attributes.items[i], holder->kind == NODE_DATASET, found);
    if (b->dialect->learn_extents)
        b->dialect->learn_extents(b, field, holder, found);
    take_centering(field, holder);
    if (holder->kind != NODE_GROUP)
        return HBLOCK_OK;

    const node_list near = nearby_in(b, holder);
    for (size_t i = 0; i < near.count; i++) {
        if (node_values(near.items[i]) > 3 || !is_geometry_name(near.items[i]->name))
            continue;
        number_list list;
        TRY(read_list(b, near.items[i], &list));
        take_attribute(b, field,
                       &(hblock_attribute){near.items[i]->name, HBLOCK_FLOAT64, (size_t)list.count,
                                           list.values},
                       false, found);
    }
    return HBLOCK_OK;
}

static hblock_status place_by_attributes(builder *b, stored_field *field)
{
    extents found = {0};
    for (const node *holder = first_block(field)->dataset; holder; holder = holder->parent)
        TRY(take_holder(b, field, holder, &found));
    const hblock_centering centering = field->centering ? field->centering : b->options->centering;
    for (int a = 0; a < 3; a++) {
        const int64_t intervals = field->size[a] - (centering != HBLOCK_CENTERING_CELLS);
        if (found.known[UPPER][a] && found.known[ORIGIN][a] && intervals > 0)
            learn(&found, SPACING, a,
                  (found.value[UPPER][a] - found.value[ORIGIN][a]) / (double)intervals);
        if (found.has_lone_dx && !found.known[SPACING][a] && !field->lacks_axis[a]) {
            add_note(b, "Guessed geometry: the spacing on %c is that on x", axis_letter(a));
            learn(&found, SPACING, a, found.value[SPACING][0]);
        }
        field->geometry.axes[a] =
            (axis_geometry){.origin = found.value[ORIGIN][a],
                            .spacing = found.known[SPACING][a] ? found.value[SPACING][a] : 1,
                            .is_stated = found.known[ORIGIN][a] || found.known[SPACING][a]};
    }
    return HBLOCK_OK;
}

static const node *scale_of(const stored_field *field, int axis)
{
    const stored_block *first = first_block(field);
    const char *letter = strchr(first->form->axes, axis_letter(axis));
    const node *scale = letter && first->dataset->scales
                            ? first->dataset->scales[letter - first->form->axes]
                            : NULL;
    const bool is_collocated = field->components.items->shift[axis] != 0;
    return scale && !is_collocated && scale->axis_count == 1 && scale->element.parts == 1 &&
                   !cf_is_bare_dimension(scale)
               ? scale
               : NULL;
}

static const node *list_for(builder *b, const stored_field *field, int axis, int extra)
{
    const node *dataset = first_block(field)->dataset;
    const int64_t length = field->size[axis] + extra, skipped = field->skipped[axis];
    const node *list = nearby_list(b, dataset, axis_letter(axis), length + 2 * skipped);
    return list || !skipped ? list : nearby_list(b, dataset, axis_letter(axis), length);
}

/*
 * Lists that are one longer than the field give the faces of cells. It takes two of them, since one
 * could be chance. No axis may have a list of centres only, for then the field is staggered.
 */
static bool lists_give_faces(builder *b, const stored_field *field)
{
    int axes_with_faces = 0;
    for (int a = 0; a < 3; a++) {
        if (field->lacks_axis[a])
            continue;
        const bool has_faces = list_for(b, field, a, 1) != NULL;
        if (scale_of(field, a) || (!has_faces && list_for(b, field, a, 0)))
            return false;
        axes_with_faces += has_faces;
    }
    return axes_with_faces >= 2 && field->centering != HBLOCK_CENTERING_POINTS;
}

hblock_status place_plain(builder *b, stored_field *field)
{
    if (field->centering == HBLOCK_CENTERING_AUTO && b->dialect->centering_of)
        field->centering = b->dialect->centering_of(b->file->root, first_block(field)->dataset);
    TRY(place_by_attributes(b, field));
    const bool has_faces = lists_give_faces(b, field);
    for (int a = 0; a < 3; a++) {
        const node *scale = scale_of(field, a);
        if (!scale && !field->lacks_axis[a] && b->dialect->coordinates_of)
            scale = b->dialect->coordinates_of(b->file->root, a);
        const node *found =
            scale || field->lacks_axis[a] ? scale : list_for(b, field, a, has_faces);
        number_list list = {0};
        if (found)
            TRY(read_nearby_list(b, found, &list));
        if (list.count == 0)
            continue;
        place_or_warn(b, field, a, list, found->path);
        if (!scale)
            add_note(b, "Guessed geometry: the datasets named like %s hold coordinates",
                     found->name);
    }
    return finish_placement(b, field);
}
