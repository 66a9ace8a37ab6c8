#include "catalog/plain/cf.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "catalog/lists.h"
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

static bool seems_to_be_faces(builder *b, const dimension *faces, const dimension *centres)
{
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
    if (cf_is_bare_dimension(faces->scale) || cf_is_bare_dimension(centres->scale)) {
        *shift = 0.5 * (double)(faces->length - centres->length);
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
    if (!b->settings->collocate)
        add_note(b,
                 "Fields on %s are staggered beside those on %s, and have a mesh of their own. "
                 "Turn on Collocate to interpolate them",
                 faces->scale->name, centres->scale->name);
    for (size_t i = 0; i < fields.count; i++) {
        stored_field *field = fields.items[i];
        if (field->is_auxiliary || dimension_of(field, axis) != faces->scale)
            continue;
        if (!b->settings->collocate)
            mark_faces(field, axis, shift);
        if (b->settings->collocate && centres->length > 2 * field->skipped[axis]) {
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
