/* MINC 2: a group named dimensions has an object for each axis, with its start, step and direction.
 * Integers are scaled so that their valid range spans each slice's image-min to image-max. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain.h"
#include "catalog/plain/plain_geometry.h"

#include <math.h>

static const node *axis_object(const node *holder, int axis)
{
    static const char *const names[] = {"xspace", "yspace", "zspace"};
    return node_child(node_child(holder, "dimensions"), names[axis]);
}

static bool describes_axes(const node *holder)
{
    return axis_object(holder, 0) || axis_object(holder, 1) || axis_object(holder, 2);
}

static bool recognises(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++)
        if (describes_axes(root->children.items[i]))
            return true;
    return describes_axes(root);
}

/* An irregular axis lists its positions. */
static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    const node *listed = axis_object(node_child(b->file->root, "minc-2.0"), axis);
    return listed && listed->kind == NODE_DATASET && listed->axis_count == 1 &&
                   listed->shape[0] == field->size[axis] && field->size[axis] > 1
               ? listed
               : NULL;
}

/* Each start is a distance along its own axis. */
static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    (void)b;
    double origin[3] = {0}, *direction = field->geometry.direction;
    for (int a = 0; a < 3; a++) {
        const node *axis = axis_object(holder, a);
        double cosines[3] = {0};
        attribute_numbers(node_attribute(axis, "direction_cosines"), cosines, 3);
        const double length = hypot(hypot(cosines[0], cosines[1]), cosines[2]);
        for (int row = 0; row < 3; row++) {
            if (isnormal(length))
                direction[3 * row + a] = cosines[row] / length;
            origin[row] += direction[3 * row + a] * attribute_number_or(axis, "start", 0);
        }
    }
    for (int a = 0; a < 3; a++) {
        const node *axis = axis_object(holder, a);
        if (axis) {
            learn(found, (meaning){ORIGIN, a}, axis->name, origin[a]);
            learn(found, (meaning){SPACING, a}, axis->name, attribute_number_or(axis, "step", 1));
        }
    }
    return HBLOCK_OK;
}

/* False unless the list has a value for each entry of some of the image's first two axes. */
static bool find_pitches(const node *image, const node *list, int64_t pitch[2])
{
    if (node_values(list) == 1)
        return true;
    const char *all = attribute_text(node_attribute(image, "dimorder")),
               *own = attribute_text(node_attribute(list, "dimorder"));
    const int first = all && own && strncmp(all, own, strlen(own)) != 0;
    if (first + list->axis_count > 2)
        return false;
    for (int64_t d = list->axis_count - 1, step = 1; d >= 0; step *= list->shape[d--]) {
        if (list->shape[d] != image->shape[first + d])
            return false;
        pitch[first + d] = step;
    }
    return true;
}

static hblock_status scale_slices(builder *b, stored_field *field)
{
    const node *image = first_block(field)->dataset,
               *least = node_child(image->parent, "image-min"),
               *most = node_child(image->parent, "image-max");
    const hblock_type type = image->element.type;
    if (type_is_float(type) || !b->settings->apply_scaling || !least || !most ||
        least->kind != NODE_DATASET || most->kind != NODE_DATASET)
        return HBLOCK_OK;
    const double span = ldexp(1, 8 * (int)hblock_type_size(type)),
                 lowest = type == HBLOCK_INT8 || type == HBLOCK_INT16 || type == HBLOCK_INT32
                              ? -span / 2
                              : 0;
    double valid[2] = {lowest, lowest + span - 1};
    attribute_numbers(node_attribute(image, "valid_range"), valid, 2);
    number_list lows, highs;
    TRY(read_list(b, least, &lows));
    TRY(read_list(b, most, &highs));
    double *scales = NEW(b, double, (size_t)lows.count),
           *offsets = NEW(b, double, (size_t)lows.count);
    slice_scaling *slices = NEW(b, slice_scaling, 1);
    *slices = (slice_scaling){scales, offsets, {0}};
    if (lows.count != node_values(least) || lows.count != highs.count ||
        !isnormal(valid[1] - valid[0]) || !find_pitches(image, least, slices->pitch)) {
        set_problem(
            b, field,
            "its image-min, image-max or valid_range does not fit it; turn ApplyScaling off");
        return HBLOCK_OK;
    }
    bool is_scaled = false;
    for (int64_t i = 0; i < lows.count; i++) {
        scales[i] = (highs.values[i] - lows.values[i]) / fabs(valid[1] - valid[0]);
        offsets[i] = lows.values[i] - fmin(valid[0], valid[1]) * scales[i];
        is_scaled |= scales[i] != 1 || offsets[i] != 0;
    }
    if (!is_scaled) /* Labels stay integers. */
        return HBLOCK_OK;
    packing *packed = &((block_form *)first_block(field)->form)->packing;
    packed->scale = scales[0];
    packed->offset = offsets[0];
    packed->slices = slices;
    field->type = hblock_type_size(type) <= 2 ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64;
    add_note(b, "The image is scaled by its image-min and image-max; see ApplyScaling");
    return HBLOCK_OK;
}

static hblock_status add_frames(builder *b, stored_field *field)
{
    const node *axis = node_find(b->file->root, "minc-2.0/dimensions/time");
    const int64_t count = time_axis_length(field);
    if (count > MAX_STEPS)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it has more steps than the limit of %d",
                    MAX_STEPS);
    number_list listed = {0};
    if (axis && axis->kind == NODE_DATASET && axis->axis_count == 1 && axis->shape[0] == count)
        TRY(read_list(b, axis, &listed));
    for (int64_t t = 0; t < max64(count, 1); t++) {
        step *moment = add_step(b);
        moment->has_number = count > 0;
        moment->number = (double)t;
        moment->time = listed.count > 1 ? listed.values[t]
                                        : attribute_number_or(axis, "start", 0) +
                                              (double)t * attribute_number_or(axis, "step", 1);
        moment->has_time = count > 0 && axis && isfinite(moment->time);
        TRY(add_field(b, moment, field, t));
    }
    return HBLOCK_OK;
}

/* The groups 1, 2 and so on beside the image's hold coarser copies. */
static hblock_status interpret(builder *b)
{
    const node *image = node_find(b->file->root, "minc-2.0/image/0/image");
    if (!image || image->kind != NODE_DATASET)
        return plain_interpret(b);
    field_list fields = {0};
    plain_describe(b, image, image->path, NULL, &fields);
    if (fields.count == 0)
        return HBLOCK_OK;
    TRY(plain_place(b, fields));
    TRY(scale_slices(b, *fields.items));
    return add_frames(b, *fields.items);
}

const dialect minc_dialect = {"MINC", .recognises = recognises, .interpret = interpret,
                              .learn_extents = learn_extents, .coordinates_of = coordinates_of};
