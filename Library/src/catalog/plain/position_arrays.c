#include "catalog/plain/plain_geometry.h"

#include "catalog/curves.h"
#include "catalog/lists.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"

#include <math.h>
#include <stdio.h>

enum { ALONG_SEVERAL = -1, ALONG_NONE = -2 };

typedef struct {
    const node *arrays[3]; /* z may be NULL. */
    bool is_surveyed, is_mesh;
    int along[3]; /* The one axis of its dataset along which each changes. */
} position_arrays;

typedef struct {
    position_arrays *items;
    size_t count;
} candidate_list;

static bool have_one_shape(const node *a, const node *b)
{
    return b && b->kind == NODE_DATASET && b->element.parts == 1 &&
           a->axis_count == b->axis_count && memcmp(a->shape, b->shape, sizeof a->shape) == 0;
}

static void add_candidate(builder *b, const node *group, candidate_list *found)
{
    static const char *const names[][3] = {{"x", "y", "z"},
                                           {"x0_B0", "x1_B0", "x2_B0"},
                                           {"x_coord", "y_coord", "z_coord"},
                                           {"CoordinateX", "CoordinateY", "CoordinateZ"}};
    size_t set = 0;
    while (set + 1 < COUNT_OF(names) && !node_child_any_case(group, names[set][0]))
        set++;
    const node *x = node_child_any_case(group, names[set][0]),
               *y = node_child_any_case(group, names[set][1]),
               *z = node_child_any_case(group, names[set][2]);
    if (!x || x->axis_count > 3 || why_no_field(b, x) || !have_one_shape(x, x) ||
        !have_one_shape(x, y) || (x->axis_count == 3 && !have_one_shape(x, z)) ||
        (x->stepped && x->stepped->has_gaps))
        return;
    for (int d = 0; d < x->axis_count; d++)
        if (x->shape[d] > MAX_LIST_LENGTH || (x->axis_count == 2 && x->shape[d] == 1))
            return;
    *APPEND(b, *found) = (position_arrays){.arrays = {x, y, have_one_shape(x, z) ? z : NULL}};
}

static candidate_list candidates_in(builder *b, const node *group)
{
    char key[32];
    snprintf(key, sizeof key, "in %p", (const void *)group);
    candidate_list *found = table_find(&b->terms, key);
    if (found)
        return *found;
    *slot_in(b, &b->terms, text_of(b, "%s", key)) = found = NEW(b, candidate_list, 1);
    add_candidate(b, group, found);
    for (size_t i = 0; i < group->children.count; i++)
        if (holds_coordinates(group->children.items[i]))
            add_candidate(b, group->children.items[i], found);
    return *found;
}

/* Across an axis of one sample, the normal of the other two stands in. */
static double signed_size(double steps[3][3], bool *is_surface)
{
    int flat = -1;
    for (int d = 0; d < 3; d++)
        if (steps[d][0] == 0 && steps[d][1] == 0 && steps[d][2] == 0)
            flat = d;
    const double *u = steps[(flat + 4) % 3], *v = steps[(flat + 5) % 3], *w = steps[2];
    const double normal[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                              u[0] * v[1] - u[1] * v[0]};
    *is_surface = flat >= 0;
    return *is_surface ? (normal[2] != 0 ? normal[2] : normal[0] + normal[1])
                       : normal[0] * w[0] + normal[1] * w[1] + normal[2] * w[2];
}

/* Cells from all over a mesh have one handedness. Those of a vector's components have both. */
static hblock_status test_folding(builder *b, position_arrays *found)
{
    number_list here[3] = {0}, beside[3][3] = {0};
    for (int c = 0; c < 3 && found->arrays[c]; c++) {
        const stored_dataset from = {b->file, found->arrays[c]};
        TRY(read_lattice(b, from, -1, &here[c]));
        for (int d = 0; d < from.dataset->axis_count; d++)
            TRY(read_lattice(b, from, d, &beside[d][c]));
    }
    int64_t positive = 0, negative = 0, missing = 0;
    bool is_surface = false;
    for (int64_t i = 0; i < here->count; i++) {
        double steps[3][3] = {0}, reach = 0;
        for (int k = 0; k < 9; k++)
            if (beside[k / 3][k % 3].count)
                reach += fabs(steps[k / 3][k % 3] =
                                  beside[k / 3][k % 3].values[i] - here[k % 3].values[i]);
        const double size = signed_size(steps, &is_surface),
                     noise = 1e-12 * pow(reach, is_surface ? 2 : 3);
        positive += size > noise;
        negative += size < -noise;
        missing += isnan(size) != 0;
    }
    /* A surface may bend back in space, so there the group's name has to tell. */
    found->is_mesh =
        2 * (positive + negative) > here->count - missing &&
        (!positive || !negative || (is_surface && holds_coordinates(found->arrays[0]->parent)));
    return HBLOCK_OK;
}

static hblock_status survey(builder *b, position_arrays *found)
{
    if (found->is_surveyed)
        return HBLOCK_OK;
    found->is_surveyed = true;
    for (int c = 0; c < 3; c++) {
        found->along[c] = found->arrays[c] ? ALONG_SEVERAL : ALONG_NONE;
        for (int d = 0; found->arrays[c] && d < found->arrays[c]->axis_count; d++) {
            number_list list;
            TRY(read_list_along(b, found->arrays[c], d, &list));
            if (list.count)
                found->along[c] = found->along[c] == ALONG_SEVERAL ? d : ALONG_NONE;
        }
    }
    return test_folding(b, found);
}

/* Datasets x, y and z alone in a group are a vector, which no field lies beside. */
static bool may_place(const position_arrays *found, const node *dataset)
{
    const node *group = found->arrays[0]->parent;
    return !group->parent || holds_coordinates(group) ||
           (dataset->parent == group && group->children.count > 2U + (found->arrays[2] != NULL)) ||
           dataset->parent != group;
}

static bool name_axes(const position_arrays *found, const node *dataset, char axes[MAX_AXES])
{
    const node *x = found->arrays[0];
    char named[MAX_AXES];
    memcpy(named, axes, sizeof named);
    int d = 0;
    for (char *letter = named; (letter = strchr(letter, '?')) && d < x->axis_count; d++) {
        const int64_t excess = x->shape[d] - dataset->shape[letter - named];
        for (int c = 0; c < 3; c++)
            if (found->along[c] == d && (excess == 0 || excess == 1) &&
                !strchr(named, axis_letter(c)))
                *letter = axis_letter(c);
        if (*letter == '?')
            return false;
    }
    if (d < x->axis_count || strchr(named, '?'))
        return false;
    memcpy(axes, named, sizeof named);
    return true;
}

bool take_order_of_positions(builder *b, const node *dataset, char axes[MAX_AXES])
{
    for (const node *group = dataset->parent; group && may_curve(b); group = group->parent) {
        const candidate_list near = candidates_in(b, group);
        for (size_t i = 0; i < near.count; i++)
            if (may_place(&near.items[i], dataset) && survey(b, &near.items[i]) == HBLOCK_OK &&
                near.items[i].is_mesh && name_axes(&near.items[i], dataset, axes))
                return true;
    }
    return false;
}

static hblock_status try_as_lists(builder *b, const position_arrays *found, const char *axes,
                                  stored_field *field, bool *are_lists)
{
    stored_field placed = *field;
    *are_lists = true;
    for (int a = 0; *are_lists && a < 3 && found->arrays[a]; a++) {
        const char *own = strchr(axes, axis_letter(a));
        number_list list = {0};
        if (own || found->along[a] == ALONG_NONE)
            TRY(read_list_along(b, found->arrays[a], own ? (int)(own - axes) : 0, &list));
        if (!own && list.count && field->lacks_axis[a])
            placed.geometry.axes[a].origin = list.values[0];
        else
            *are_lists = own && list.count && place_by_list(b, &placed, a, list) == LIST_FITS;
    }
    if (*are_lists)
        *field = placed;
    return HBLOCK_OK;
}

static hblock_status place_by(builder *b, const position_arrays *found, const char *axes,
                              stored_field *field, const char *sources[3])
{
    bool are_lists;
    TRY(try_as_lists(b, found, axes, field, &are_lists));
    curve *bent = are_lists ? NULL : changed_curve(b, field);
    for (int a = 0; a < 3 && found->arrays[a]; a++) {
        sources[a] = found->arrays[a]->name;
        if (!bent)
            continue;
        TRY(take_term(b, field, (stored_dataset){b->file, found->arrays[a]}, axes,
                      cf_packing(b, found->arrays[a]), bent, a));
        field->geometry.axes[a] = (axis_geometry){.spacing = 1};
    }
    if (bent && gives_corners(field, &bent->terms[TERM_X]))
        field->centering = CENTERING_CELLS;
    field->geometry.curve = bent;
    add_note(b, "Guessed geometry: the datasets named like %s hold coordinates",
             found->arrays[0]->name);
    return HBLOCK_OK;
}

hblock_status place_by_position_arrays(builder *b, stored_field *field, const char *sources[3])
{
    const node *dataset = first_block(field)->dataset;
    for (const node *group = dataset->parent; group; group = group->parent) {
        const candidate_list near = candidates_in(b, group);
        const position_arrays *best = NULL;
        char axes[MAX_AXES];
        for (position_arrays *own = near.items; own && own < near.items + near.count; own++) {
            if (!may_place(own, dataset) || !match_term_axes(field, own->arrays[0], axes))
                continue;
            TRY(survey(b, own));
            for (int c = 0; own->is_mesh && c < 3 && own->arrays[c]; c++)
                mark_used(b, own->arrays[c]);
            /* The corners of cells say more than their centres. */
            if (own->is_mesh &&
                (!best || node_values(own->arrays[0]) > node_values(best->arrays[0])))
                best = own;
        }
        if (best && match_term_axes(field, best->arrays[0], axes))
            return place_by(b, best, axes, field, sources);
    }
    return HBLOCK_OK;
}
