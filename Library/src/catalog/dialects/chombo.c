/* Chombo's layout, also as AMReX and PLUTO write it. Each level lists its boxes, and stores them
 * end to end in 1D datasets, a box's components one after the other. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/patches.h"
#include "catalog/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define VALUES ":datatype="
#define STAGGERED_KINDS "fluxbox nodefarraybox edgedatabox curlbox ebfluxfab"

typedef struct {
    int axis_count;
    hierarchy *levels;
    const node *groups[MAX_LEVELS];
    size_t first_patch[MAX_LEVELS + 1];
} layout;

static bool recognises(const node *root)
{
    return node_child(root, "Chombo_global") && node_child(root, "level_0");
}

/* The first cell and the number of cells on each axis. */
static hblock_status read_domain(builder *b, const layout *file, int level, double first[3],
                                 double cells[3])
{
    double ends[6];
    if (attribute_numbers(node_attribute(file->groups[level], "prob_domain"), ends, 6) !=
        2 * file->axis_count)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "level %d has no usable prob_domain", level);
    for (int a = 0; a < 3; a++) {
        first[a] = a < file->axis_count ? ends[a] : 0;
        cells[a] = a < file->axis_count ? ends[file->axis_count + a] - ends[a] + 1 : 1;
    }
    return HBLOCK_OK;
}

static hblock_status span_domain(builder *b, const layout *file)
{
    const node *group = file->groups[0];
    const double dx = attribute_number_or(group, "dx", 1);
    double first[3], cells[3], low[3] = {0}, spacing[3] = {dx, dx, dx};
    TRY(read_domain(b, file, 0, first, cells));
    const node *root = b->file->root;
    double aspect[3] = {1, 1, 1};
    if (!attribute_numbers(node_attribute(group, "Vec_dx"), spacing, 3))
        attribute_numbers(node_attribute(root, "aspect_ratio"), aspect, 3);
    /* AMReX gives the domain's corner on each level. The root gives the place of the index 0. */
    const bool states_corner = attribute_numbers(node_attribute(group, "prob_lo"), low, 3) > 0;
    if (!states_corner)
        attribute_numbers(first_attribute(root, (const char *[]){"prob_lo", "origin", NULL}), low,
                          3);
    for (int a = 0; a < 3; a++) {
        spacing[a] *= aspect[a] * attribute_number_or(group, text_of(b, "g_x%dstretch", a + 1), 1);
        if (!states_corner)
            low[a] = attribute_number_or(group, text_of(b, "domBeg%d", a + 1), low[a]) +
                     first[a] * spacing[a];
        file->levels->lacks_axis[a] = a >= file->axis_count;
        if (a < file->axis_count)
            TRY(span_axis(b, file->levels, a, cells[a], low[a], low[a] + cells[a] * spacing[a]));
    }
    return HBLOCK_OK;
}

static hblock_status add_boxes(builder *b, layout *file, int level)
{
    hierarchy *levels = file->levels;
    double first[3], cells[3], ratio[3];
    TRY(read_domain(b, file, level, first, cells));
    for (int a = 0; level > 0 && a < 3; a++)
        ratio[a] = cells[a] / (double)(levels->size[a] * levels->scale[level - 1][a]);
    if (level > 0)
        TRY(add_level(b, levels, ratio));
    const int64_t count = node_values(node_child(file->groups[level], "boxes")),
                  width = 2 * file->axis_count;
    hblock_attribute ends;
    TRY(read_numbers(b, file->groups[level], "boxes", count * width, &ends));
    for (int64_t i = 0; i < count; i++) {
        double lo[3] = {0}, hi[3] = {1, 1, 1};
        for (int a = 0; a < 3 && a < file->axis_count; a++) {
            lo[a] = number_at(&ends, i * width + a) - first[a];
            hi[a] = number_at(&ends, i * width + file->axis_count + a) + 1 - first[a];
        }
        TRY(add_patch(b, levels, level, i, lo, hi));
    }
    file->first_patch[level + 1] = levels->patch_count;
    return HBLOCK_OK;
}

/* PLUTO's dx is then a step in the logarithm of r. */
static hblock_status stretch_radius(builder *b, const layout *file)
{
    double *faces;
    int64_t count;
    TRY(new_faces(b, file->levels, 0, &faces, &count));
    const axis_geometry *radius = &file->levels->geometry.axes[0];
    for (int64_t i = 0; i < count; i++)
        faces[i] = radius->origin * exp(radius->spacing * (double)file->levels->size[0] *
                                        (double)i / (double)(count - 1));
    return take_faces(b, file->levels, 0, faces);
}

/* PLUTO numbers its systems from 1, and AMReX from 0. PLUTO's 2 and AMReX's 1 are (r, z). */
static coordinate_system find_system(const node *root)
{
    const double pluto = attribute_number_or(node_child(root, "level_0"), "geometry", 1),
                 amrex = attribute_number_or(root, "coordinate_system", 0);
    if (pluto == 2 || amrex == 1)
        return system_of(HBLOCK_SYSTEM_CYLINDRICAL, (int[]){0, 2, 1});
    return system_of(pluto == 3                 ? HBLOCK_SYSTEM_CYLINDRICAL
                     : pluto == 4 || amrex == 2 ? HBLOCK_SYSTEM_SPHERICAL
                                                : HBLOCK_SYSTEM_AUTO,
                     NULL);
}

static hblock_status read_levels(builder *b, layout *file)
{
    const node *root = b->file->root;
    const double axes = attribute_number_or(node_child(root, "Chombo_global"), "SpaceDim", 0);
    if (!(axes >= 1 && axes <= 3))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "its SpaceDim is %g, and not 1, 2 or 3", axes);
    file->axis_count = (int)axes;
    const double centering = attribute_number_or(root, "data_centering", 0);
    if (centering != 0)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a Chombo file whose values lie on nodes, faces or edges (its "
                    "data_centering is %g), and only cells are read",
                    centering);
    int count = 0;
    int64_t boxes = 0;
    for (const node *listed;
         count < MAX_LEVELS && (listed = node_find(root, text_of(b, "level_%d/boxes", count))) &&
         node_values(listed) > 0;
         count++) {
        file->groups[count] = listed->parent;
        boxes += node_values(listed);
    }
    if (count < attribute_number_or(root, "num_levels", 0) &&
        !node_find(root, text_of(b, "level_%d/boxes", count)))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "the boxes of level %d are missing", count);
    TRY(new_hierarchy(b, boxes, &file->levels));
    TRY(span_domain(b, file));
    for (int level = 0; level < count; level++)
        TRY(add_boxes(b, file, level));
    if (attribute_number_or(file->groups[0], "logr", 0) != 0)
        TRY(stretch_radius(b, file));
    file->levels->geometry.system = find_system(root);
    return find_leaves(b, file->levels);
}

/* Returns how many components the level's dataset has, or 0 if it does not hold the boxes' cells.
 */
static int64_t find_source(builder *b, const layout *file, int level, const char *name,
                           const char *stem, level_source *source)
{
    const node *group = file->groups[level], *dataset = source->dataset = node_child(group, name);
    if (!dataset || dataset->kind != NODE_DATASET || dataset->axis_count != 1 ||
        dataset->element.parts != 1 || dataset->shape[0] > MAX_SAMPLES)
        return 0;
    attribute_indices(
        node_attribute(node_child(group, text_of(b, "%s_attributes", stem)), "outputGhost"),
        source->ghosts, file->axis_count);
    const size_t first = file->first_patch[level], count = file->first_patch[level + 1] - first;
    int64_t *offsets = NEW(b, int64_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        const hblock_box box = file->levels->patches[first + i].box;
        double volume = 1;
        for (int a = 0; a < 3; a++)
            volume *= (double)(box.hi[a] - box.lo[a] + 2 * source->ghosts[a]);
        if ((double)offsets[i] + volume > (double)dataset->shape[0])
            return 0;
        offsets[i + 1] = offsets[i] + (int64_t)volume;
    }
    const int64_t components =
        dataset->shape[0] % offsets[count] ? 0 : dataset->shape[0] / offsets[count];
    for (size_t i = 0; i <= count; i++)
        offsets[i] *= components;
    source->offsets = offsets;
    return components;
}

static void add_component_of(builder *b, const layout *file, const level_source found[],
                             int64_t index, stored_field *field)
{
    level_source *sources = NEW(b, level_source, (size_t)file->levels->level_count);
    for (int level = 0; level < file->levels->level_count; level++) {
        sources[level] = found[level];
        sources[level].components_before = index;
    }
    add_patch_component(b, field, (patch_source){file->levels, PATCHES_END_TO_END, 0, sources});
}

/* The root names the components of `data`. A checkpoint has a dataset for each variable instead. */
static void add_dataset(builder *b, const layout *file, const char *name, field_list *fields)
{
    const char *mark = strstr(name, VALUES), *stem = copy_text(b, name, (size_t)(mark - name));
    const node *about = node_child(file->groups[0], text_of(b, "%s_attributes", stem));
    const char *kind = attribute_text(node_attribute(about, "objectType"));
    if (kind && word_in(word_of(kind), STAGGERED_KINDS)) {
        add_warning(b, "Left out %s: it is a %s, whose values lie on nodes, faces or edges", stem,
                    kind);
        return;
    }
    level_source sources[MAX_LEVELS] = {0};
    const int64_t components = find_source(b, file, 0, name, stem, sources);
    const bool is_data = strcmp(stem, "data") == 0;
    /* Values on faces may fill the boxes' cells a whole number of times, by chance. */
    const double named = attribute_number_or(b->file->root, "num_components", (double)components),
                 stated = attribute_number_or(about, "comps", is_data ? named : 1);
    const bool is_one_of_many = is_data && node_child(file->groups[0], "data" VALUES "1");
    bool fits = components > 0 && components <= MAX_ATTRIBUTE_VALUES &&
                ((double)components == stated || (is_one_of_many && components == 1));
    for (int level = 1; fits && level < file->levels->level_count; level++)
        fits = find_source(b, file, level, name, stem, &sources[level]) == components;
    if (!fits) {
        add_warning(
            b, "Left out %s: on some level it does not have a value for each cell of the boxes",
            stem);
        return;
    }
    const int64_t first = clamp64(strtoll(mark + strlen(VALUES), NULL, 10), 0, MAX_OBJECTS);
    for (int64_t c = 0; c < components; c++) {
        const char *number = text_of(b, "component_%" PRId64, first + c),
                   *label = attribute_text(node_attribute(b->file->root, number));
        if (is_data || c == 0) {
            stored_field *added = new_field(b, text_of(b, "/%s",
                                                       !is_data ? stem
                                                       : label  ? label
                                                                : number));
            added->keeps_whole_key = true;
            *APPEND(b, *fields) = added;
        }
        add_component_of(b, file, sources, c, fields->items[fields->count - 1]);
    }
}

static hblock_status interpret(builder *b)
{
    layout file = {0};
    TRY(read_levels(b, &file));
    field_list fields = {0};
    for (size_t i = 0; i < file.groups[0]->children.count; i++)
        if (strstr(file.groups[0]->children.items[i]->name, VALUES))
            add_dataset(b, &file, file.groups[0]->children.items[i]->name, &fields);
    const double time = attribute_number_or(b->file->root, "time",
                                            attribute_number_or(file.groups[0], "time", NAN));
    return add_refined_step(b, fields, time, (hblock_attributes){0});
}

const dialect chombo_dialect = {"Chombo", .recognises = recognises, .interpret = interpret};
