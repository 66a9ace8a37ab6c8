/* Legacy VTK, NRRD, MetaImage and BOV, whose headers state one grid. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/placement.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"
#include "store/grid_tree.h"

#include <math.h>

typedef struct {
    double points[3];
    geometry geometry;
    const char *problem;
    number_list lists[3];
    stored_field *terms[3];
    uint64_t fingerprint;
    bool has_scalars, has_vectors;
} stated_grid;

static bool recognises(const node *root)
{
    const hblock_attribute *points = node_attribute(root, GRID_POINTS);
    return points && points->type == HBLOCK_FLOAT64 && points->count == 3 && root->children.count;
}

static hblock_status read_geometry(builder *b, stated_grid *grid)
{
    const node *root = b->file->root, *group = node_child(root, GRID_GEOMETRY),
               *positions = node_child(group, "POINTS");
    double origin[3] = {0}, spacing[3] = {1, 1, 1};
    attribute_numbers(node_attribute(root, GRID_POINTS), grid->points, 3);
    attribute_numbers(node_attribute(root, GRID_ORIGIN), origin, 3);
    attribute_numbers(node_attribute(root, GRID_SPACING), spacing, 3);
    grid->geometry = geometry_default();
    attribute_numbers(node_attribute(root, GRID_DIRECTION), grid->geometry.direction, 9);
    for (int a = 0; a < 3; a++) {
        const node *list = node_child(group, (const char *[]){"X", "Y", "Z"}[a]);
        if (!positions)
            grid->geometry.axes[a] = (axis_geometry){origin[a], spacing[a], .is_stated = true};
        if (list && list->kind == NODE_DATASET)
            TRY(read_list(b, list, &grid->lists[a]));
        if (list && (double)grid->lists[a].count != grid->points[a])
            grid->problem =
                text_of(b, "its coordinates on %c are not as many as its points", axis_letter(a));
        if (!positions || why_no_field(b, positions) || positions->axis_count != 4 || !may_curve(b))
            continue;
        dataset_part taken = all_of(positions);
        taken.start[3] = a;
        grid->terms[a] = new_field(b, positions->path);
        add_part(b, grid->terms[a], (stored_dataset){b->file, positions}, &taken, "zyxi",
                 packing_scaled(1));
    }
    grid->fingerprint = fingerprint_of_positions(b, grid->terms);
    return HBLOCK_OK;
}

static hblock_status place(builder *b, const stated_grid *grid, stored_field *field)
{
    field->geometry = grid->geometry;
    field->geometry_problem = grid->problem;
    curve *bent = grid->terms[0] ? changed_curve(b, field) : NULL;
    for (int a = 0; a < 3; a++) {
        field->lacks_axis[a] =
            field->size[a] == 1 && (grid->points[a] == 1 || field->centering == CENTERING_POINTS);
        field->geometry.axes[a].origin +=
            (double)field->skipped[a] * field->geometry.axes[a].spacing;
        if (!grid->problem && grid->lists[a].count &&
            place_by_list(b, field, a, grid->lists[a]) != LIST_FITS)
            field->geometry_problem = text_of(
                b, "its coordinates on %c neither rise nor fall throughout", axis_letter(a));
        if (bent)
            set_term(field, grid->terms[a], bent, a);
    }
    if ((field->geometry.curve = bent))
        bent->fingerprint = grid->fingerprint;
    return finish_placement(b, field);
}

/* VTK makes the first scalars and the first vectors the active ones. */
static void take_role(stated_grid *grid, const node *dataset, stored_field *field)
{
    const word role = word_of(cf_text(dataset, GRID_ROLE));
    bool *is_taken = word_in(role, "scalars")   ? &grid->has_scalars
                     : word_in(role, "vectors") ? &grid->has_vectors
                                                : NULL;
    if (is_taken) {
        field->is_active = !*is_taken;
        *is_taken = true;
    }
    if (word_in(role, "vectors normals"))
        field->basis = grid->terms[0] ? BASIS_CARTESIAN : BASIS_UNSTATED;
}

static hblock_status read_array(builder *b, stated_grid *grid, const node *dataset, bool on_cells,
                                field_list *fields)
{
    const char *axes = cf_text(dataset, GRID_AXES);
    node as_2d = *dataset; /* Here a line of samples is a field too. */
    if (as_2d.axis_count == 1)
        as_2d.shape[as_2d.axis_count++] = 1;
    const char *reason = why_no_field(b, &as_2d);
    if (reason || strlen(axes) != (size_t)dataset->axis_count || !axes_are_valid(axes)) {
        add_warning(b, "Left out %s: %s", dataset->name, reason ? reason : "it has no axes");
        return HBLOCK_OK;
    }
    if (node_attribute(b->file->root, GRID_NOTE) && !node_child(b->file->root, GRID_GEOMETRY) &&
        strlen(b->axis_order) == strlen(axes)) {
        axes = b->axis_order;
        b->axis_order_was_used = true;
    }
    double scaling[2] = {1, 0};
    attribute_numbers(node_attribute(dataset, GRID_SCALING), scaling, 2);
    packing packed = packing_scaled(scaling[0]);
    packed.offset = scaling[1];
    if (!packing_is_trivial(&packed) && b->settings->apply_scaling)
        add_note(b, "The values of %s are scaled as its header says; see ApplyScaling",
                 dataset->name);
    stored_field *field = *APPEND(b, *fields) = new_field(b, text_of(b, "/%s", dataset->name));
    add_component(b, field, dataset, axes, packed);
    field->keeps_whole_key = true;
    field->centering = on_cells ? CENTERING_CELLS : CENTERING_POINTS;
    take_role(grid, dataset, field);
    return place(b, grid, field);
}

static hblock_status read_field_data(builder *b, step *moment)
{
    const node *root = b->file->root, *group = node_child(root, GRID_FIELD_DATA);
    moment->time = attribute_number_or(root, GRID_TIME, NAN);
    if (node_attribute(root, "title"))
        *APPEND(b, moment->attributes) = *node_attribute(root, "title");
    for (size_t i = 0; group && i < group->children.count; i++) {
        const node *dataset = group->children.items[i];
        hblock_attribute values = {0};
        if (dataset->kind == NODE_DATASET && node_values(dataset) <= MAX_ATTRIBUTE_VALUES)
            TRY(read_small(b, dataset, &values));
        if (values.count)
            *APPEND(b, moment->attributes) =
                (hblock_attribute){dataset->name, values.type, values.count, values.values,
                                   dataset->axis_count == 2 ? (int)dataset->shape[1] : 0};
        else
            add_note(b, "Left out the field data %s: it is empty, too large or no numbers",
                     dataset->name);
        if (values.count == 1 && word_in(word_of(dataset->name), "time timevalue"))
            moment->time = number_at(&values, 0);
    }
    moment->has_time = isfinite(moment->time);
    return HBLOCK_OK;
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    stated_grid grid = {0};
    step first = {.file = b->file};
    field_list fields = {0};
    TRY(read_geometry(b, &grid));
    TRY(read_field_data(b, &first));
    for (int on_cells = 0; on_cells < 2; on_cells++) {
        const node *group = node_child(root, on_cells ? GRID_CELL_DATA : GRID_POINT_DATA);
        for (size_t i = 0; group && i < group->children.count; i++)
            TRY(read_array(b, &grid, group->children.items[i], on_cells, &fields));
    }
    if (node_attribute(root, GRID_NOTE) && !b->axis_order_was_used)
        add_note(b, "%s", cf_text(root, GRID_NOTE));
    if (node_attribute(root, GRID_WARNING))
        add_warning(b, "%s", cf_text(root, GRID_WARNING));
    const int64_t count = fields.count ? time_axis_length(*fields.items) : 0;
    if (count > MAX_STEPS)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it has more steps than the limit of %d",
                    MAX_STEPS);
    for (int64_t t = 0; t < max64(count, 1); t++) {
        step *moment = memcpy(add_step(b), &first, sizeof first);
        moment->time += t ? (double)t * attribute_number_or(root, GRID_TIME_STEP, NAN) : 0;
        moment->has_time = isfinite(moment->time);
        moment->has_number = count > 1;
        moment->number = (double)t;
        for (size_t i = 0; i < fields.count; i++)
            TRY(add_field(b, moment, fields.items[i], t));
    }
    return HBLOCK_OK;
}

const dialect stated_grid_dialect = {"", .recognises = recognises, .interpret = interpret};
