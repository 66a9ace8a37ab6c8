/* VTKHDF ImageData and RectilinearGrid. */
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/words.h"

#include <math.h>

#define LATEST_VERSION 2

typedef struct {
    const node *group, *steps;
    bool is_rectilinear;
    int64_t points[3];
    geometry geometry;
    const char *geometry_problem;
    number_list coordinates[3];
} image;

static const char *const coordinate_names[] = {"XCoordinates", "YCoordinates", "ZCoordinates"};

static bool recognises(const node *root)
{
    return node_child(root, "VTKHDF") != NULL;
}

static hblock_status read_optional(builder *b, const node *dataset, number_list *list)
{
    *list = (number_list){0};
    return dataset && dataset->kind == NODE_DATASET ? read_list(b, dataset, list) : HBLOCK_OK;
}

/* Entry `index` of a list of offsets or sizes, or -1 if it is none. */
static int64_t offset_in(number_list offsets, int64_t index)
{
    const bool is_good = index < offsets.count && offsets.values[index] >= 0 &&
                         offsets.values[index] < (double)MAX_SAMPLES;
    return is_good ? (int64_t)offsets.values[index] : -1;
}

static void read_attribute(builder *b, image *im, const char *name, double numbers[], int count)
{
    const hblock_attribute *attribute = node_attribute(im->group, name);
    if (attribute && attribute_numbers(attribute, numbers, count) != count)
        im->geometry_problem = text_of(b, "the attribute %s is not %d numbers", name, count);
}

static hblock_status read_mesh(builder *b, image *im)
{
    double extent[6] = {0, -1, 0, -1, 0, -1}, dimensions[3] = {0}, origin[3] = {0},
           spacing[3] = {1, 1, 1};
    im->geometry = geometry_default();
    read_attribute(b, im, "WholeExtent", extent, 6);
    read_attribute(b, im, "Dimensions", dimensions, 3);
    read_attribute(b, im, "Origin", origin, 3);
    read_attribute(b, im, "Spacing", spacing, 3);
    read_attribute(b, im, "Direction", im->geometry.direction, 9);
    for (int a = 0; a < 3; a++) {
        TRY(read_optional(b, node_child(im->group, coordinate_names[a]), &im->coordinates[a]));
        double points = extent[2 * a + 1] - extent[2 * a] + 1;
        if (points == 0)
            points = dimensions[a] != 0 ? dimensions[a] : (double)im->coordinates[a].count;
        if (!(points >= 1 && points <= INT32_MAX && fabs(extent[2 * a]) <= INT32_MAX))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "/VTKHDF has no usable WholeExtent on %c",
                        axis_letter(a));
        im->points[a] = (int64_t)points;
        im->geometry.first_index[a] = (int64_t)extent[2 * a];
        im->geometry.axes[a] =
            (axis_geometry){.origin = origin[a], .spacing = spacing[a], .is_stated = true};
    }
    return HBLOCK_OK;
}

/* Writers differ on whether an axis of one point is stored. */
static bool match_axes(const image *im, const node *dataset, bool on_cells, bool keep_flat,
                       char axes[])
{
    int d = 0;
    memset(axes, 0, MAX_AXES);
    if (im->steps)
        axes[d++] = 't';
    for (int a = 2; a >= 0; a--) {
        if (im->points[a] == 1 && !keep_flat)
            continue;
        if (d == dataset->axis_count || dataset->shape[d] != max64(im->points[a] - on_cells, 1))
            return false;
        axes[d++] = axis_letter(a);
    }
    if (d + 1 == dataset->axis_count)
        axes[d++] = 'c';
    return d == dataset->axis_count;
}

static hblock_status place(builder *b, const image *im, int64_t step_index, stored_field *field)
{
    field->geometry = im->geometry;
    field->geometry_problem = im->geometry_problem;
    for (int a = 0; a < 3; a++) {
        field->lacks_axis[a] = im->points[a] == 1;
        if (!im->is_rectilinear)
            continue;
        number_list offsets, list = im->coordinates[a];
        TRY(read_optional(b, node_child(im->steps, text_of(b, "%sOffsets", coordinate_names[a])),
                          &offsets));
        const int64_t start = offsets.count ? offset_in(offsets, step_index) : 0;
        const bool is_there = start >= 0 && start + im->points[a] <= list.count;
        if (!is_there || place_by_list(b, field, a,
                                       (number_list){list.values + start, im->points[a],
                                                     list.stored_as}) != LIST_FITS)
            field->geometry_problem =
                text_of(b, "%s is too short or out of order", coordinate_names[a]);
        axis_geometry *axis = &field->geometry.axes[a];
        if (!axis->positions) /* An even axis counts from index 0, not from the extent's start. */
            axis->origin -= (double)im->geometry.first_index[a] * axis->spacing;
    }
    field->geometry.is_rectilinear = im->is_rectilinear;
    return finish_placement(b, field);
}

/* The group names its active arrays, or since version 2.6 each array may say so itself. */
static bool is_active(const node *dataset)
{
    const char *scalars = attribute_text(node_attribute(dataset->parent, "Scalars")),
               *vectors = attribute_text(node_attribute(dataset->parent, "Vectors")),
               *role = attribute_text(node_attribute(dataset, "Attribute"));
    return (scalars && strcmp(scalars, dataset->name) == 0) ||
           (vectors && strcmp(vectors, dataset->name) == 0) ||
           (role && word_in(word_of(role), "scalars vectors"));
}

static hblock_status read_array(builder *b, const image *im, const node *dataset, bool on_cells)
{
    node as_2d = *dataset; /* Here a line of points is a field too. */
    if (as_2d.axis_count == 1)
        as_2d.shape[as_2d.axis_count++] = 1;
    const char *reason = why_no_field(b, &as_2d);
    char axes[MAX_AXES];
    if (!reason && !match_axes(im, dataset, on_cells, true, axes) &&
        !match_axes(im, dataset, on_cells, false, axes))
        reason = text_of(b, "its shape %s does not fit the extent", shape_text(b, dataset));
    if (reason) {
        add_warning(b, "Left out %s: %s", dataset->path, reason);
        return HBLOCK_OK;
    }
    number_list offsets;
    TRY(read_optional(
        b,
        node_child(node_child(im->steps, on_cells ? "CellDataOffsets" : "PointDataOffsets"),
                   dataset->name),
        &offsets));
    stored_field *field = NULL;
    for (int64_t s = 0; s < (int64_t)b->steps.count; s++) {
        if (!field || im->is_rectilinear) {
            field = new_field(b, dataset->path);
            add_component(b, field, dataset, axes, packing_scaled(1));
            field->centering = on_cells ? CENTERING_CELLS : CENTERING_POINTS;
            field->attributes = dataset->attributes;
            field->is_active = is_active(dataset);
            TRY(place(b, im, s, field));
        }
        const int64_t index = offsets.count ? offset_in(offsets, s) : s;
        if (index >= 0 && index < max64(time_axis_length(field), 1))
            TRY(add_field(b, &b->steps.items[s], field, index));
        else
            add_warning(b, "Left out some steps of %s: they lie beyond its end", dataset->path);
    }
    return HBLOCK_OK;
}

static hblock_status read_field_data(builder *b, const image *im, const node *dataset)
{
    hblock_attribute all = {0};
    number_list offsets, sizes;
    if (dataset->kind == NODE_DATASET && node_values(dataset) <= MAX_ATTRIBUTE_VALUES)
        TRY(read_small(b, dataset, &all));
    TRY(read_optional(b, node_child(node_child(im->steps, "FieldDataOffsets"), dataset->name),
                      &offsets));
    TRY(read_optional(b, node_child(node_child(im->steps, "FieldDataSizes"), dataset->name),
                      &sizes));
    if (all.count == 0) {
        add_note(b, "Left out %s: it is empty, too large or unreadable", dataset->path);
        return HBLOCK_OK;
    }
    const int64_t row =
        dataset->axis_count > 1 ? (int64_t)all.count / max64(dataset->shape[0], 1) : 1;
    for (int64_t s = 0; s < (int64_t)b->steps.count; s++) {
        const int64_t first = offsets.count ? offset_in(offsets, s) : 0,
                      rows = (int64_t)all.count / max64(row, 1);
        const int64_t count = sizes.count ? offset_in(sizes, 2 * s + 1) : offsets.count ? 1 : rows;
        if (first >= 0 && count >= 0 && first + count <= rows)
            *APPEND(b, b->steps.items[s].attributes) = (hblock_attribute){
                dataset->name, all.type, (size_t)(count * row),
                (const char *)all.values + (size_t)(first * row) * hblock_type_size(all.type),
                row > 1 && all.type != HBLOCK_TEXT ? (int)row : 0};
    }
    return HBLOCK_OK;
}

static hblock_status read_steps(builder *b, const image *im)
{
    number_list times;
    TRY(read_optional(b, node_child(im->steps, "Values"), &times));
    const double count =
        im->steps ? attribute_number_or(im->steps, "NSteps", (double)times.count) : 1;
    if (!(count >= 0 && count <= MAX_STEPS))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "NSteps is %g; the limit is %d", count,
                    MAX_STEPS);
    for (int s = 0; s < (int)count; s++) {
        step *moment = add_step(b);
        moment->has_number = im->steps != NULL;
        moment->number = s;
        moment->has_time = s < times.count && isfinite(moment->time = times.values[s]);
    }
    return HBLOCK_OK;
}

static hblock_status interpret(builder *b)
{
    image im = {.group = node_child(b->file->root, "VTKHDF")};
    im.steps = node_child(im.group, "Steps");
    const char *type = attribute_text(node_attribute(im.group, "Type"));
    if (!type) /* Version 1 did not state it. */
        type = node_attribute(im.group, "WholeExtent") ? "ImageData" : "UnstructuredGrid";
    im.is_rectilinear = word_in(word_of(type), "rectilineargrid");
    if (!im.is_rectilinear && !word_in(word_of(type), "imagedata"))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a VTKHDF %s, and only ImageData, RectilinearGrid and OverlappingAMR are "
                    "supported",
                    type);
    double version[2];
    if (attribute_numbers(node_attribute(im.group, "Version"), version, 2) &&
        version[0] > LATEST_VERSION)
        add_warning(b,
                    "The file is of VTKHDF version %g, and may be misread: only versions up to %d "
                    "are known",
                    version[0], LATEST_VERSION);
    TRY(read_mesh(b, &im));
    TRY(read_steps(b, &im));
    for (int kind = 0; kind < 3; kind++) {
        const node *arrays =
            node_child(im.group, (const char *[]){"PointData", "CellData", "FieldData"}[kind]);
        for (size_t i = 0; arrays && i < arrays->children.count; i++)
            TRY(kind == 2 ? read_field_data(b, &im, arrays->children.items[i])
                          : read_array(b, &im, arrays->children.items[i], kind == 1));
    }
    return HBLOCK_OK;
}

const dialect vtkhdf_dialect = {"VTKHDF", .recognises = recognises, .interpret = interpret};
