#include "catalog/plain/cf.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/lists.h"
#include "catalog/placement.h"
#include "catalog/words.h"

#include <math.h>

/* A model's grid may be in a file of its own, which is opened with the others. */
static stored_dataset find_variable(builder *b, const stored_field *field, const char *name)
{
    const node *own = cf_next_named(b, first_block(field)->dataset, &(const char *){name});
    if (own || field->tile.set_size || !*name)
        return (stored_dataset){b->file, own};
    stored_dataset *known = table_find(&b->terms, name);
    if (known)
        return *known;
    *slot_in(b, &b->terms, text_of(b, "%s", name)) = known = NEW(b, stored_dataset, 1);
    for (size_t i = 0; !known->dataset && i < b->run_files.count; i++) {
        const scanned_file *other = &b->run_files.items[i];
        const node *found = node_child(other->root, name);
        const bool is_timed = found && found->scales && found->scales[0] && found->shape[0] > 1 &&
                              (cf_axis(found->scales[0]) == 't' ||
                               strstr(word_of(found->scales[0]->name).text, "time"));
        if (found && found->kind == NODE_DATASET && !is_timed)
            *known = (stored_dataset){other, found};
    }
    return *known;
}

static const char *next_word(builder *b, const char **text)
{
    *text += strspn(*text, " ,:");
    const size_t length = strcspn(*text, " ,:");
    *text += length;
    return copy_text(b, *text - length, length);
}

static bool lies_on_plane(const stored_field *field, const node *dataset, char axes[MAX_AXES])
{
    return dataset && dataset->scales && match_term_axes(field, dataset, axes) &&
           strchr(axes, 'x') && strchr(axes, 'y');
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
    static const char *const usual[2] = {"lon nav_lon glamt XLONG XLONG_M XLONG_U XLONG_V lon_rho "
                                         "lon_u lon_v lon_psi x x_rho x_u x_v x_psi",
                                         "lat nav_lat gphit XLAT XLAT_M XLAT_U XLAT_V lat_rho "
                                         "lat_u lat_v lat_psi y y_rho y_u y_v y_psi"};
    const char *lists[] = {cf_text(first_block(field)->dataset, "coordinates"),
                           may_guess ? usual[axis] : ""};
    stored_dataset staggered = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *names = lists[i]; *names;) {
            const stored_dataset named = find_variable(b, field, next_word(b, &names));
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
            TRY(read_list_along(b, planes[a].dataset,
                                (int)(strchr(axes[a], axis_letter(a)) - axes[a]), &list));
        *are_lists = list.values && list.count == field->size[a] + 2 * field->skipped[a] &&
                     !cf_is_unwritten(planes[a].dataset, list.values[0]) &&
                     !cf_is_unwritten(planes[a].dataset, list.values[list.count - 1]) &&
                     place_by_list(b, &placed, a, list) == LIST_FITS;
    }
    if (*are_lists)
        *field = placed;
    return HBLOCK_OK;
}

hblock_status cf_place_by_planes(builder *b, stored_field *field, const char *sources[3])
{
    const bool is_globe = b->settings->system == HBLOCK_SYSTEM_GLOBE;
    if (!first_block(field)->dataset->scales || field->lacks_axis[0] || field->lacks_axis[1] ||
        (is_projected(field) && !is_globe))
        return HBLOCK_OK;
    const node *scale = dimension_of(field, 0);
    const bool may_guess = !sources[0] || (is_globe && scale && !holds_longitudes(scale));
    char axes[2][MAX_AXES];
    const stored_dataset planes[2] = {find_plane(b, field, 0, may_guess, axes[0]),
                                      find_plane(b, field, 1, may_guess, axes[1])};
    if (!planes[0].dataset || !planes[1].dataset)
        return HBLOCK_OK;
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
    const stored_dataset from = find_variable(b, field, name);
    char axes[MAX_AXES];
    if (from.dataset && match_term_axes(field, from.dataset, axes))
        return take_term(b, field, from, axes, cf_packing(b, from.dataset), bent, term);
    *is_taken = false;
    return HBLOCK_OK;
}

/* The variable that stands for a term in a text such as "s: s_rho eta: zeta", or "". */
static const char *variable_for(builder *b, const char *terms, const char *term)
{
    while (*terms) {
        const char *name = next_word(b, &terms), *variable = next_word(b, &terms);
        if (is_alike(name, term))
            return variable;
    }
    return "";
}

static hblock_status read_constant(builder *b, const stored_field *field, const char *name,
                                   double *value)
{
    const stored_dataset from = find_variable(b, field, name);
    hblock_attribute stored = {0};
    if (from.dataset && from.dataset->element.parts == 1 && node_values(from.dataset) == 1)
        TRY(read_small_from(b, from, &stored));
    *value =
        stored.count == 1 ? number_at(&stored, 0) : attribute_number_or(b->file->root, name, NAN);
    return HBLOCK_OK;
}

/* ROMS files often state no formula, or a wrong one, but Vtransform tells it. */
static hblock_status find_formula(builder *b, const stored_field *field, const node *scale,
                                  height_formula *formula, const char **terms)
{
    static const char *const names[] = {[HEIGHT_OCEAN_SIGMA] = "ocean_sigma_coordinate",
                                        [HEIGHT_OCEAN_S] = "ocean_s_coordinate",
                                        [HEIGHT_OCEAN_G1] = "ocean_s_coordinate_g1",
                                        [HEIGHT_OCEAN_G2] = "ocean_s_coordinate_g2"};
    *formula = HEIGHT_AS_STORED;
    *terms = cf_text(scale, "formula_terms");
    for (height_formula kind = HEIGHT_OCEAN_SIGMA; **terms && kind <= HEIGHT_OCEAN_G2; kind++)
        if (is_alike(cf_text(scale, "standard_name"), names[kind]))
            *formula = kind;
    const bool is_rho = strcmp(scale->name, "s_rho") == 0;
    double transform = NAN;
    if (is_rho || strcmp(scale->name, "s_w") == 0)
        TRY(read_constant(b, field, "Vtransform", &transform));
    if (transform == 1 || transform == 2) {
        *formula = transform == 1 ? HEIGHT_OCEAN_G1 : HEIGHT_OCEAN_G2;
        *terms = text_of(b, "s: %s C: %s eta: zeta depth: h depth_c: hc", scale->name,
                         is_rho ? "Cs_r" : "Cs_w");
    }
    return HBLOCK_OK;
}

hblock_status cf_place_by_formula(builder *b, stored_field *field, const char *sources[3])
{
    const node *scale = dimension_of(field, 2);
    height_formula formula = HEIGHT_AS_STORED;
    const char *terms = "";
    if (scale)
        TRY(find_formula(b, field, scale, &formula, &terms));
    if (formula == HEIGHT_AS_STORED) {
        if (*terms)
            add_note(b, "Left out the formula_terms of %s, so z is %s itself and no true height",
                     scale->name, scale->name);
        return HBLOCK_OK;
    }
    curve *bent = changed_curve(b, field);
    bool is_whole = true, has_surface = true;
    bent->height = formula;
    TRY(cf_take_term(b, field,
                     variable_for(b, terms, formula == HEIGHT_OCEAN_SIGMA ? "sigma" : "s"), bent,
                     TERM_S, &is_whole));
    TRY(cf_take_term(b, field, variable_for(b, terms, "depth"), bent, TERM_DEPTH, &is_whole));
    TRY(cf_take_term(b, field, variable_for(b, terms, "eta"), bent, TERM_ETA, &has_surface));
    if (formula >= HEIGHT_OCEAN_G1)
        TRY(cf_take_term(b, field, variable_for(b, terms, "C"), bent, TERM_C, &is_whole));
    if (formula != HEIGHT_OCEAN_SIGMA)
        TRY(read_constant(b, field, variable_for(b, terms, "depth_c"), &bent->depth_c));
    if (formula == HEIGHT_OCEAN_S) {
        TRY(read_constant(b, field, variable_for(b, terms, "a"), &bent->a));
        TRY(read_constant(b, field, variable_for(b, terms, "b"), &bent->b));
    }
    if (!is_whole || !isfinite(bent->depth_c + bent->a + bent->b)) {
        add_note(b,
                 "Left out the true heights on %s: a variable among \"%s\" is missing or does not "
                 "fit. If it is in a grid file, open that too",
                 scale->name, terms);
        return HBLOCK_OK;
    }
    if (!has_surface)
        add_note(b, "Guessed geometry: the surface above %s is missing, and is taken to be at 0",
                 scale->name);
    field->geometry.curve = bent;
    sources[2] = "its formula";
    return HBLOCK_OK;
}
