#include "catalog/plain/cf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

/* No staggered model has more dimensions along one axis. */
#define MAX_DIMENSIONS 16

typedef struct {
    const node *scale;
    int64_t length, users;
} dimension;

/* How surely a name means faces, by what it has that the other lacks: "u" in xu_ocean and xt_ocean.
 */
static int face_hint(builder *b, const char *name, const char *other)
{
    size_t first = 0, end = strlen(name), other_end = strlen(other);
    while (first < end && name[first] == other[first])
        first++;
    while (end > first && other_end > first && name[end - 1] == other[other_end - 1])
        end--, other_end--;
    const word own = word_of(copy_text(b, name + first, end - first));
    /* MicroHH's h is a half level, but MOM6's is the centre, beside q. */
    return word_in(own, "u v w q f l i p1 psi stag face faces edge edges vert")
               ? 2
               : word_in(own, "h half");
}

/* By the Comodo conventions, how far a dimension's samples lie from the centres; or 0. */
static double stated_offset(const dimension *own)
{
    const double offset = attribute_number_or(own->scale, "c_grid_axis_shift", 0);
    return fabs(offset) == 0.5 ? offset : 0;
}

static bool seems_to_be_faces(builder *b, const dimension *faces, const dimension *centres)
{
    if (stated_offset(faces) != 0 || stated_offset(centres) != 0)
        return stated_offset(centres) == 0;
    const int hint = face_hint(b, faces->scale->name, centres->scale->name) -
                     face_hint(b, centres->scale->name, faces->scale->name);
    if (hint != 0 || cf_is_bare_dimension(faces->scale))
        return hint > 0;
    return faces->length != centres->length ? faces->length > centres->length
                                            : faces->users < centres->users;
}

/* 0.5 if centre i lies between faces i and i + 1, -0.5 if between i - 1 and i, and else 0. */
static double shift_between(number_list faces, number_list centres)
{
    const double sign = centres.values[1] > centres.values[0] ? 1 : -1;
    const int64_t below = sign * faces.values[0] < sign * centres.values[0] ? 0 : -1;
    for (int64_t i = 0; i < centres.count; i++)
        for (int64_t side = 0, face = i + below; side < 2; side++, face++)
            if (face >= 0 && face < faces.count &&
                !((side ? sign : -sign) * (faces.values[face] - centres.values[i]) > 0))
                return 0;
    return below + centres.count > faces.count || below + centres.count + 1 < faces.count
               ? 0
               : (double)below + 0.5;
}

static hblock_status find_shift(builder *b, const dimension *faces, const dimension *centres,
                                double *shift)
{
    *shift = 0;
    if (faces == centres || llabs(faces->length - centres->length) > 1 || centres->length < 2 ||
        !seems_to_be_faces(b, faces, centres))
        return HBLOCK_OK;
    if (stated_offset(faces) != 0 || cf_is_bare_dimension(faces->scale) ||
        cf_is_bare_dimension(centres->scale)) {
        *shift = faces->length == centres->length ? -stated_offset(faces)
                                                  : 0.5 * (double)(faces->length - centres->length);
        return HBLOCK_OK;
    }
    number_list on_faces, on_centres;
    TRY(read_list(b, faces->scale, &on_faces));
    TRY(read_list(b, centres->scale, &on_centres));
    if (on_faces.count == faces->length && on_centres.count == centres->length)
        *shift = shift_between(on_faces, on_centres);
    return HBLOCK_OK;
}

static size_t list_dimensions(field_list fields, int axis, dimension found[MAX_DIMENSIONS])
{
    size_t count = 0;
    for (size_t i = 0; i < fields.count; i++) {
        const stored_field *field = fields.items[i];
        const node *scale = field->is_auxiliary ? NULL : dimension_of(field, axis);
        size_t place = 0;
        while (place < count && found[place].scale != scale)
            place++;
        if (!scale || place == MAX_DIMENSIONS)
            continue;
        if (place == count)
            found[count++] = (dimension){scale, field->size[axis] + 2 * field->skipped[axis], 0};
        found[place].users++;
    }
    return count;
}

static void move_fields(builder *b, field_list fields, int axis, const dimension *faces,
                        const dimension *centres, double shift)
{
    const bool moves = wants_collocation(b, false);
    for (size_t i = 0; i < fields.count; i++) {
        stored_field *field = fields.items[i];
        if (field->is_auxiliary || dimension_of(field, axis) != faces->scale)
            continue;
        if (!moves)
            mark_faces(field, axis, shift);
        if (moves && centres->length > 2 * field->skipped[axis]) {
            move_to_centres(field, axis, centres->length - 2 * field->skipped[axis], shift);
            field->centre_scales[axis] = centres->scale;
        }
    }
}

hblock_status settle_face_dimensions(builder *b, field_list fields)
{
    for (int a = 0; a < 3; a++) {
        dimension all[MAX_DIMENSIONS];
        const size_t count = list_dimensions(fields, a, all);
        for (size_t f = 0; f < count; f++) {
            double shift = 0;
            for (size_t c = 0; c < count && shift == 0; c++) {
                TRY(find_shift(b, &all[f], &all[c], &shift));
                if (shift != 0)
                    move_fields(b, fields, a, &all[f], &all[c], shift);
            }
        }
    }
    return HBLOCK_OK;
}

/* Fields have the same key if they have the same dimensions on x and y, or on all axes. */
static const char *dimensions_key(builder *b, const stored_field *field, bool on_all)
{
    return text_of(b, "%p %p %p %d", (const void *)dimension_of(field, 0),
                   (const void *)dimension_of(field, 1),
                   on_all ? (const void *)dimension_of(field, 2) : NULL,
                   on_all ? time_axis_length(field) > 0 : -1);
}

/* The field as it would be had the file stored it at the centres. `beside` may be NULL. */
static stored_field *stand_in_for(builder *b, const stored_field *field, const stored_field *beside)
{
    const stored_block *block = first_block(field);
    node *dataset = memcpy(NEW(b, node, 1), block->dataset, sizeof *dataset);
    dataset->scales = NEW(b, const node *, MAX_DATASET_AXES);
    for (int d = 0; block->dataset->scales && d < dataset->axis_count; d++) {
        const int a = block->form->axes[d] - 'x';
        const bool is_moved = a >= 0 && field->centre_scales[a];
        dataset->scales[d] = is_moved ? field->centre_scales[a] : block->dataset->scales[d];
        if (is_moved)
            dataset->shape[d] = field->size[a] + 2 * field->skipped[a];
    }
    if (beside) /* They name the coordinates of the centres. */
        dataset->attributes = first_block(beside)->dataset->attributes;
    stored_field *made = new_field(b, field->key);
    add_component(b, made, dataset, block->form->axes, block->form->packing);
    return made;
}

hblock_status place_collocated(builder *b, field_list fields)
{
    table centred = {0};
    for (size_t i = 0; b->settings->collocate && i < 2 * fields.count; i++) {
        stored_field *field = fields.items[i / 2];
        if (field->is_collocated || field->is_auxiliary || !first_block(field)->dataset->scales)
            continue;
        void **slot = slot_in(b, &centred, dimensions_key(b, field, i % 2));
        if (!*slot || *cf_text(first_block(field)->dataset, "coordinates"))
            *slot = field;
    }
    for (size_t i = 0; i < fields.count; i++) {
        stored_field *field = fields.items[i];
        const node *const *moved = field->centre_scales;
        if (!(moved[0] || moved[1] || moved[2]) || field->tile.set_size)
            continue;
        const stored_field *beside = table_find(&centred, dimensions_key(b, field, false));
        void **slot = slot_in(b, &centred, dimensions_key(b, field, true));
        if (!*slot)
            TRY(place_plain(b, *slot = stand_in_for(b, field, beside)));
        const stored_field *centres = *slot;
        if (memcmp(centres->size, field->size, sizeof field->size) == 0)
            take_place_of(field, centres);
    }
    return HBLOCK_OK;
}
