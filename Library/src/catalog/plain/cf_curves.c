#include "catalog/plain/cf.h"

#include "base/ascii.h"
#include "catalog/curves.h"
#include "catalog/lists.h"
#include "catalog/placement.h"
#include "catalog/words.h"

stored_dataset cf_find_variable(builder *b, const stored_field *field, const char *name)
{
    const node *own = cf_next_named(b, first_block(field)->dataset, &(const char *){name});
    own = own ? own : cf_only_position(b, name);
    if (own || field->tile.set_size || !*name)
        return (stored_dataset){b->file, own};
    stored_dataset *known = table_find(&b->terms, name);
    if (known)
        return *known;
    *slot_in(b, &b->terms, text_of(b, "%s", name)) = known = NEW(b, stored_dataset, 1);
    for (size_t i = 0; !known->dataset && i < b->run_files.count; i++) {
        const scanned_file *other = &b->run_files.items[i];
        const node *found = node_child(other->root, name);
        if (found && found->kind == NODE_DATASET && !(cf_is_timed(found) && found->shape[0] > 1))
            *known = (stored_dataset){other, found};
    }
    return *known;
}

const char *cf_next_word(builder *b, const char **text)
{
    *text += strspn(*text, " ,:");
    const size_t length = strcspn(*text, " ,:");
    *text += length;
    return copy_text(b, *text - length, length);
}

static bool lies_on_plane(const stored_field *field, const node *dataset, char axes[MAX_AXES])
{
    return dataset && dataset->axis_count > 1 &&
           !dataset->scales == !first_block(field)->dataset->scales &&
           match_term_axes(field, dataset, axes) && strchr(axes, 'x') && strchr(axes, 'y');
}

static bool is_coordinate_on(const node *dataset, int axis)
{
    const word name = word_of(dataset->name);
    return cf_axis(dataset) == axis_letter(axis) ||
           axis_of_label(dataset->name) == axis_letter(axis) ||
           strstr(name.text, axis ? "lat" : "lon") ||
           starts_alike(name.text, axis ? "gphi" : "glam", 4);
}

/* Of the arrays that fit, one with the field's own dimensions wins over a staggered one. */
static stored_dataset find_plane(builder *b, const stored_field *field, int axis, bool may_guess,
                                 char axes[MAX_AXES])
{
    static const char *const usual[2] = {
        "lon longitude Longitude nav_lon glamt XLONG XLONG_M XLONG_U XLONG_V lon_rho lon_u lon_v "
        "lon_psi x x_rho x_u x_v x_psi",
        "lat latitude Latitude nav_lat gphit XLAT XLAT_M XLAT_U XLAT_V lat_rho lat_u lat_v "
        "lat_psi y y_rho y_u y_v y_psi"};
    /* Where no dimensions have names, only shapes can be matched, so names must be clear. */
    static const char *const clear[2] = {"lon longitude Longitude", "lat latitude Latitude"};
    const node *own = first_block(field)->dataset;
    const char *lists[] = {cf_text(own, "coordinates"), !may_guess    ? ""
                                                        : own->scales ? usual[axis]
                                                                      : clear[axis]};
    stored_dataset staggered = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *names = lists[i]; *names;) {
            const stored_dataset named = cf_find_variable(b, field, cf_next_word(b, &names));
            if (!lies_on_plane(field, named.dataset, axes) ||
                !is_coordinate_on(named.dataset, axis))
                continue;
            bool is_own = true;
            for (int a = 0; a < 2; a++)
                is_own &= named.dataset->shape[strchr(axes, axis_letter(a)) - axes] ==
                          field->size[a] + 2 * field->skipped[a];
            if (is_own)
                return named;
            staggered = staggered.dataset ? staggered : named;
        }
    lies_on_plane(field, staggered.dataset, axes);
    return staggered;
}

/* A map projection is a flat mesh in its own right. */
static bool is_projected(const stored_field *field)
{
    const node *scale = dimension_of(field, 0);
    if (!scale || cf_is_bare_dimension(scale))
        return field->geometry.axes[0].is_stated;
    return word_in(word_of(cf_text(scale, "units")),
                   "m meter meters metre metres km kilometer kilometers") ||
           strstr(cf_text(scale, "standard_name"), "projection");
}

static hblock_status try_as_lists(builder *b, stored_field *field, const stored_dataset planes[2],
                                  char axes[2][MAX_AXES], bool *are_lists)
{
    stored_field placed = *field;
    *are_lists = true;
    for (int a = 0; *are_lists && a < 2; a++) {
        number_list list = {0};
        if (planes[a].file == b->file && planes[a].dataset->axis_count == 2)
            TRY(read_as_list(b, field, planes[a].dataset,
                             (int)(strchr(axes[a], axis_letter(a)) - axes[a]), &list));
        *are_lists = list.values && list.count == field->size[a] + 2 * field->skipped[a] &&
                     !cf_is_unwritten(planes[a].dataset, list.values[0]) &&
                     !cf_is_unwritten(planes[a].dataset, list.values[list.count - 1]) &&
                     place_by_list(b, &placed, a, list) == LIST_FITS;
    }
    if (*are_lists)
        mark_latitudes(memcpy(field, &placed, sizeof placed), 1, planes[1].dataset);
    return HBLOCK_OK;
}

static bool has_rotated_pole(builder *b, const stored_field *field)
{
    const node *own = first_block(field)->dataset;
    const node *mapping = cf_next_named(b, own, &(const char *){cf_text(own, "grid_mapping")});
    return is_alike(cf_text(mapping, "grid_mapping_name"), "rotated_latitude_longitude") ||
           is_alike(cf_text(dimension_of(field, 0), "standard_name"), "grid_longitude");
}

static void tell_of_lacking_planes(builder *b, const stored_field *field, bool is_misplaced)
{
    if (is_misplaced)
        add_warning(b,
                    "The grid has a rotated pole and no true longitudes and latitudes, so it is in "
                    "the wrong place on the globe. Set CoordinateSystem to Auto");
    for (const char *names = cf_text(first_block(field)->dataset, "coordinates"); *names;) {
        const char *name = cf_next_word(b, &names);
        if (strstr(word_of(name).text, "lon") && !cf_find_variable(b, field, name).dataset)
            add_note(
                b,
                "The fields are not placed by the longitudes in %s, which are missing. If they are "
                "in a grid file, open that too",
                name);
    }
}

hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3])
{
    const bool is_globe = b->settings->system == HBLOCK_SYSTEM_GLOBE;
    if (field->lacks_axis[0] || field->lacks_axis[1] || (is_projected(field) && !is_globe))
        return HBLOCK_OK;
    if (!first_block(field)->dataset->scales &&
        (cf_find_variable(b, field, "x").dataset || cf_find_variable(b, field, "X").dataset))
        return HBLOCK_OK; /* The plain rules know such arrays. */
    const node *scale = dimension_of(field, 0);
    const bool needs_planes = is_globe && has_rotated_pole(b, field);
    const bool may_guess =
        !sources[0] || needs_planes || (is_globe && scale && !holds_longitudes(scale));
    char axes[2][MAX_AXES];
    const stored_dataset planes[2] = {find_plane(b, field, 0, may_guess, axes[0]),
                                      find_plane(b, field, 1, may_guess, axes[1])};
    if (!planes[0].dataset || !planes[1].dataset) {
        tell_of_lacking_planes(b, field, needs_planes);
        return HBLOCK_OK;
    }
    bool are_lists;
    TRY(try_as_lists(b, field, planes, axes, &are_lists));
    curve *bent = are_lists ? NULL : changed_curve(b, field);
    for (int a = 0; a < 2; a++) {
        sources[a] = planes[a].dataset->name;
        if (bent)
            TRY(take_term(b, field, planes[a], axes[a], cf_packing(b, planes[a].dataset), bent, a));
    }
    field->geometry.curve = bent;
    return HBLOCK_OK;
}

hblock_status cf_take_term(builder *b, const stored_field *field, const char *name, curve *bent,
                           int term, bool *is_taken)
{
    const stored_dataset from = cf_find_variable(b, field, name);
    char axes[MAX_AXES];
    if (from.dataset && match_term_axes(field, from.dataset, axes))
        return take_term(b, field, from, axes, cf_packing(b, from.dataset), bent, term);
    *is_taken = false;
    return HBLOCK_OK;
}
