/* Where plain files keep their geometry: scales, lists of coordinates, and attributes. */
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialects/fides.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

typedef enum { ORIGIN, SPACING, UPPER, QUANTITIES } quantity;

/* For each quantity: names for all axes, then for x, y and z. */
static const char *const spellings[QUANTITIES][4] = {
    {"origin gridorigin lower lowerbounds lowercorner leftedge domainleftedge problo xyz0 x0y0z0 "
     "fidesorigin",
     "x0 xmin xlo xlower xorigin originx xstart", "y0 ymin ylo ylower yorigin originy ystart",
     "z0 zmin zlo zlower zorigin originz zstart"},
    {"spacing gridspacing dxdydz dxyz delta deltas cellsize voxelsize elementsizeum fidesspacing",
     "dx deltax hx xspacing spacingx xstep", "dy deltay hy yspacing spacingy ystep",
     "dz deltaz hz zspacing spacingz zstep"},
    {"upper upperbounds uppercorner rightedge domainrightedge probhi", "xmax xhi xupper",
     "ymax yhi yupper", "zmax zhi zupper"}};

/* The place in `spellings`, counted through its rows, or -1. */
static int meaning_of(const char *name)
{
    const word wanted = word_of(name);
    for (int i = 0; i < QUANTITIES * 4; i++)
        if (word_in(wanted, spellings[i / 4][i % 4]))
            return i;
    return -1;
}

bool is_geometry_name(const char *name)
{
    return meaning_of(name) >= 0;
}

typedef struct {
    double value[QUANTITIES][3];
    bool known[QUANTITIES][3];
    bool has_lone_dx;
} extents;

/* What is nearest to the field was found first, and wins. */
static void learn(extents *found, quantity what, int axis, double value)
{
    if (!found->known[what][axis])
        found->value[what][axis] = value;
    found->known[what][axis] = true;
}

static void take_attribute(builder *b, stored_field *field, const hblock_attribute *attribute,
                           bool is_its_own, extents *found)
{
    const int meaning = meaning_of(attribute->name);
    if (meaning < 0)
        return;
    const quantity what = (quantity)(meaning / 4);
    const int axis = meaning % 4 - 1,
              present = 3 - field->lacks_axis[0] - field->lacks_axis[1] - field->lacks_axis[2];
    const bool is_z_first = word_in(word_of(attribute->name), "elementsizeum");
    double numbers[3];
    const int count = attribute_numbers(attribute, numbers, 3);
    if (count == 1 && axis >= 0) {
        learn(found, what, axis, numbers[0]);
        found->has_lone_dx |= what == SPACING && axis == 0;
    } else if (axis <= 0 && (count == 1 || count == 3 || count == present)) {
        for (int a = 0, next = 0; a < 3; a++)
            if (count == 3 || !field->lacks_axis[a])
                learn(found, what, a,
                      numbers[count == 1   ? 0
                              : is_z_first ? count - 1 - next++
                                           : next++]);
    } else if (is_its_own && (count || attribute->type != HBLOCK_TEXT || what == SPACING)) {
        field->geometry_problem =
            text_of(b, "its attribute %s is not one number for each axis", attribute->name);
    } else {
        add_note(b, "Left out the attribute %s: it is not one number for each axis",
                 attribute->name);
    }
}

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

/* MINC describes each axis with an object named after its label. */
static void take_axis_objects(const node *holder, extents *found)
{
    for (int a = 0; a < 3; a++) {
        const node *axis = node_child(node_child(holder, "dimensions"),
                                      (const char *[]){"xspace", "yspace", "zspace"}[a]);
        if (axis) {
            learn(found, ORIGIN, a, attribute_number_or(axis, "start", 0));
            learn(found, SPACING, a, attribute_number_or(axis, "step", 1));
        }
    }
}

static hblock_status take_holder(builder *b, stored_field *field, const node *holder,
                                 extents *found)
{
    for (size_t i = 0; i < holder->attributes.count; i++)
        take_attribute(b, field, &holder->attributes.items[i], holder->kind == NODE_DATASET, found);
    take_centering(field, holder);
    if (holder->kind != NODE_GROUP)
        return HBLOCK_OK;
    take_axis_objects(holder, found);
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
    for (const node *holder = field->components.items->dataset; holder; holder = holder->parent)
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
    const stored_component *first = field->components.items;
    const char *letter = strchr(first->axes, axis_letter(axis));
    const node *scale =
        letter && first->dataset->scales ? first->dataset->scales[letter - first->axes] : NULL;
    const bool is_collocated = first->shift[axis] != 0;
    return scale && !is_collocated && scale->axis_count == 1 && scale->element.parts == 1 &&
                   !cf_is_bare_dimension(scale)
               ? scale
               : NULL;
}

static const node *list_for(builder *b, const stored_field *field, int axis, int extra)
{
    const node *dataset = field->components.items->dataset;
    const int64_t length = field->size[axis] + extra, skipped = field->skipped[axis];
    const node *list = nearby_list(b, dataset, axis_letter(axis), length + 2 * skipped);
    return list || !skipped ? list : nearby_list(b, dataset, axis_letter(axis), length);
}

/* One longer list could be chance, and a staggered array has faces on some axes only. */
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
    if (field->centering == HBLOCK_CENTERING_AUTO)
        field->centering = fides_centering(b->file->root, field->components.items->dataset);
    TRY(place_by_attributes(b, field));
    const bool has_faces = lists_give_faces(b, field);
    for (int a = 0; a < 3; a++) {
        const node *scale = scale_of(field, a);
        if (!scale && !field->lacks_axis[a])
            scale = fides_coordinates(b->file->root, a);
        const node *found =
            scale || field->lacks_axis[a] ? scale : list_for(b, field, a, has_faces);
        number_list list = {0};
        if (found)
            TRY(read_list(b, found, &list));
        if (list.count == 0)
            continue;
        place_or_warn(b, field, a, list, found->path);
        if (!scale)
            add_note(b, "Guessed geometry: the datasets named like %s hold coordinates",
                     found->name);
    }
    return finish_placement(b, field);
}
