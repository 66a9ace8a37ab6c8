/* The fields of a file that follows no known convention. */
#include "catalog/plain/plain.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/statements.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

#include <inttypes.h>
#include <string.h>

/* netCDF-4 marks a variable that has the name of a dimension but is not its coordinate. */
static const char *without_marker(builder *b, const char *key)
{
    static const char marker[] = "/_nc4_non_coord_";
    const char *found = strstr(key, marker);
    return found ? text_of(b, "%.*s/%s", (int)(found - key), key, found + strlen(marker)) : key;
}

static bool scales_fit(const node *dataset, bool reversed)
{
    for (int d = 0; d < dataset->axis_count; d++) {
        const node *scale = dataset->scales[reversed ? dataset->axis_count - 1 - d : d];
        if (scale && (scale->axis_count != 1 || scale->shape[0] != dataset->shape[d]))
            return false;
    }
    return true;
}

/* Fortran programs count the axes from the other end, and some attach their scales so. */
static const node *with_scales_in_order(builder *b, const node *dataset)
{
    if (!dataset->scales || cf_is_variable(b, dataset) || scales_fit(dataset, false) ||
        !scales_fit(dataset, true))
        return dataset;
    node *mended = memcpy(NEW(b, node, 1), dataset, sizeof *dataset);
    mended->scales = NEW(b, const node *, MAX_DATASET_AXES);
    for (int d = 0; d < dataset->axis_count; d++)
        mended->scales[d] = dataset->scales[dataset->axis_count - 1 - d];
    add_note(b, "Guessed geometry: the scales of shape %s fit only in reverse order",
             shape_text(b, dataset));
    return mended;
}

static dataset_part pick_extra_index(builder *b, stored_field *field, const node *dataset,
                                     const char *axes)
{
    dataset_part taken = all_of(dataset);
    const char *letter = strchr(axes, 'i');
    if (!letter)
        return taken;
    const int64_t d = letter - axes, index = b->settings->extra_index, length = dataset->shape[d];
    const char *name =
        dataset->scales && dataset->scales[d] ? dataset->scales[d]->name : "its extra axis";
    b->extra_index_was_used = true;
    if (index >= 0 && index < length)
        taken.start[d] = index;
    else
        set_problem(b, field, "ExtraIndex is %" PRId64 ", but %s has the entries 0 to %" PRId64,
                    index, name, length - 1);
    if (length > 1)
        add_note(b, "Of the %" PRId64 " entries of %s, number %" PRId64 " is shown; see ExtraIndex",
                 length, name, index);
    return taken;
}

static void pad_to_dimensions(builder *b, stored_field *field)
{
    for (int a = 0; a < 3; a++) {
        const node *scale = dimension_of(field, a);
        const int64_t size = scale ? cf_dimension_length(b, scale) - 2 * field->skipped[a] : 0;
        if (!scale || size <= field->size[a])
            continue;
        add_note(b, "%s ends before its dimension %s does, and the rest is missing", field->key,
                 scale->name);
        field->size[a] = size;
        allow_gaps(field);
        if ((double)field->size[0] * (double)field->size[1] * (double)field->size[2] >
            (double)MAX_SAMPLES) {
            set_problem(b, field, "its dimensions are beyond the limit of 2^50 values");
            field->size[a] = 1;
        }
    }
}

/* NULL, after a note, if the dataset is no field. */
static stored_field *describe(builder *b, const node *dataset, const char *key)
{
    if ((dataset->stepped && dataset->stepped->is_value) || is_cell_matrix(dataset))
        return NULL;
    const char *reason = why_no_field(b, dataset);
    char axes[MAX_AXES];
    if (!reason)
        dataset = with_scales_in_order(b, dataset);
    else if (dataset->kind == NODE_UNREADABLE)
        add_warning(b, "Left out %s: %s", key, reason);
    else if (!cf_is_bare_dimension(dataset) && !cf_is_auxiliary(b, dataset))
        pass_over(b, dataset, key, reason);
    if (reason || !find_axes(b, dataset, key, axes))
        return NULL;
    stored_field *field = new_field(b, without_marker(b, key));
    dataset_part taken = pick_extra_index(b, field, dataset, axes);
    int64_t halos[3] = {0};
    find_halos(b, dataset, axes, &taken, halos);
    add_part(b, field, (stored_dataset){b->file, dataset}, &taken, axes,
             b->dialect->packing_of ? b->dialect->packing_of(b, dataset) : cf_packing(b, dataset));
    skip_layers(b, field, halos);
    if (first_block(field)->form->packing.has_default_fill && !type_is_float(field->type) &&
        cf_finds_default_fill(b, dataset))
        allow_gaps(field);
    field->attributes = dataset->attributes;
    for (int d = 0; dataset->scales && d < dataset->axis_count; d++)
        if (dataset->scales[d])
            mark_used(b, dataset->scales[d]);
    field->is_auxiliary = cf_is_auxiliary(b, dataset);
    if (cf_is_variable(b, dataset))
        pad_to_dimensions(b, field);
    return field;
}

static int component_axis(const stored_field *field)
{
    const char *name = first_block(field)->dataset->name;
    return name[0] && !name[1] && word_in(word_of(name), "x y z") ? axis_of_label(name) - 'x' : -1;
}

/* The members x, y and z of a group, or two of them, make a vector. NULL if they do not fit. */
static stored_field *join_components(builder *b, const node *group, const char *key,
                                     stored_field *const by_axis[3])
{
    stored_field *parts[3];
    int count = 0;
    bool sizes_differ = false;
    for (int a = 0; a < 3; a++) {
        if (!by_axis[a])
            continue;
        parts[count++] = by_axis[a];
        if (strcmp(first_block(by_axis[a])->form->axes, first_block(parts[0])->form->axes) != 0)
            return NULL;
        sizes_differ |= memcmp(by_axis[a]->size, parts[0]->size, sizeof parts[0]->size) != 0;
    }
    if (count < 2 || (sizes_differ && !collocate_components(b, parts, count)))
        return NULL;
    stored_field *vector = new_field(b, key);
    for (int c = 0; c < count; c++) {
        merge_field(b, vector, parts[c]);
        vector->components.items[c].name = first_block(parts[c])->dataset->name;
    }
    vector->attributes = group->attributes;
    return vector;
}

void plain_describe(builder *b, const node *object, const char *key, const member_filter *filter,
                    field_list *found)
{
    if (object->kind != NODE_GROUP) {
        stored_field *field = describe(b, object, key);
        if (field)
            add_members(b, field, found);
        return;
    }
    stored_field *by_axis[3] = {0};
    for (size_t i = 0; i < object->children.count; i++) {
        const node *child = object->children.items[i];
        if (filter && filter->takes(filter->context, child, key))
            continue;
        const size_t before = found->count;
        plain_describe(b, child, text_of(b, "%s/%s", key, child->name), filter, found);
        const int axis = child->kind == NODE_DATASET && found->count == before + 1 && *key
                             ? component_axis(found->items[before])
                             : -1;
        if (axis >= 0 && !by_axis[axis])
            by_axis[axis] = found->items[--found->count];
    }
    stored_field *vector = join_components(b, object, key, by_axis);
    if (vector)
        *APPEND(b, *found) = vector;
    for (int a = 0; !vector && a < 3; a++)
        if (by_axis[a])
            *APPEND(b, *found) = by_axis[a];
}

hblock_status plain_place(builder *b, field_list fields)
{
    TRY(settle_face_dimensions(b, fields));
    settle_face_fields(b, fields);
    for (size_t i = 0; i < fields.count; i++)
        TRY(place_plain(b, fields.items[i]));
    return place_collocated(b, fields);
}

hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            field_list *found)
{
    field_list fields = {0};
    plain_describe(b, object, key_of(b, object, step_group), NULL, &fields);
    TRY(plain_place(b, fields));
    for (size_t i = 0; i < fields.count; i++) {
        if (time_axis_length(fields.items[i]) > 1)
            add_warning(b, "Left out %s: it has a time axis, and the file has steps",
                        fields.items[i]->key);
        else
            *APPEND(b, *found) = fields.items[i];
    }
    return HBLOCK_OK;
}
