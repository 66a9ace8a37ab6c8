/*
 * A staggered field has components at different places in a cell. There are three ways to find one:
 *
 * 1. The file states each component's position, as openPMD does: settle_positions.
 * 2. A field is one sample longer on one axis than others in the file: settle_face_fields.
 * 3. The components of a vector differ by one in size: collocate_components.
 *
 * Without Collocate, each leaves the components' positions for a copy to keep, and warns that they
 * are misplaced. With it, each turns them into shifts and sets the field's size. read/collocate.c
 * then interpolates as it reads.
 *
 * Faces that have positions of their own are never misplaced: see plain/c_grid.c.
 */
#include "catalog/staggering.h"

#include "base/numbers.h"
#include "base/types.h"

#include <stdlib.h>

bool should_collocate(const run_settings *settings, const catalog *known)
{
    if (settings->collocation != COLLOCATE_AUTO || !settings->is_picture)
        return settings->collocation == COLLOCATE_ON;
    const run_field *named =
        known ? table_find(&known->fields_by_name, text_at(settings->mesh, 0)) : NULL;
    const stored_field *stored = named ? named->steps.items->stored : NULL;
    return !stored || !(stored->is_staggered || stored->is_collocated);
}

/* The texts are always the same, so a run gets them once. */
bool wants_collocation(builder *b, bool is_misplaced)
{
    if (b->settings->collocate)
        add_note(b, "Staggered fields are interpolated to one place in the cell. Set Collocate to "
                    "Off for their stored values");
    else if (is_misplaced)
        add_warning(b, "The file has staggered fields, which are shown as stored, up to half a "
                       "cell from their true places. Set Collocate to On to interpolate them");
    else
        add_note(b, "The staggered fields lie on meshes of their own. Set Collocate to On to "
                    "interpolate them to the centres of the cells");
    return b->settings->collocate;
}

static void shift_component(stored_field *field, stored_component *part, int axis, double shift)
{
    part->shift[axis] = shift;
    part->position[axis] = 0;
    if (shift != 0 && !type_is_float(field->type))
        field->type = HBLOCK_FLOAT64;
}

static bool share_one_position(field_list fields)
{
    const double *first = fields.items[0]->components.items->position;
    for (size_t i = 0; i < fields.count; i++)
        for (size_t s = 0; s < fields.items[i]->components.count; s++)
            for (int a = 0; a < 3; a++)
                if (fields.items[i]->components.items[s].position[a] != first[a])
                    return false;
    return true;
}

void settle_positions(builder *b, field_list fields)
{
    const bool is_staggered = fields.count > 0 && !share_one_position(fields);
    if (is_staggered && !wants_collocation(b, true))
        return;
    for (size_t i = 0; i < fields.count; i++) {
        stored_field *field = fields.items[i];
        for (int a = 0; a < 3; a++) {
            axis_geometry *axis = &field->geometry.axes[a];
            const double position = field->components.items->position[a];
            if (!is_staggered && position != 0) {
                axis->origin += position * axis->spacing;
                axis->marks_samples |= field->centering != CENTERING_CELLS;
            }
            for (size_t s = 0; s < field->components.count; s++) {
                stored_component *part = &field->components.items[s];
                if (is_staggered && field->size[a] > 1)
                    shift_component(field, part, a, -part->position[a]);
                part->position[a] = 0;
            }
        }
    }
}

void mark_faces(stored_field *field, int axis, double shift)
{
    field->is_staggered = true;
    for (size_t s = 0; s < field->components.count; s++)
        field->components.items[s].position[axis] = -shift;
}

void move_to_centres(stored_field *field, int axis, int64_t size, double shift)
{
    field->size[axis] = size;
    field->is_collocated = true;
    for (size_t s = 0; s < field->components.count; s++)
        shift_component(field, &field->components.items[s], axis, shift);
}

/* For a field that is one longer than its cells. */
static void settle_faces(builder *b, stored_field *field, int axis)
{
    if (wants_collocation(b, true))
        move_to_centres(field, axis, field->size[axis] - 1, 0.5);
    else
        mark_faces(field, axis, 0.5);
}

bool shows_centres(const stored_field *other, const stored_field *field, int axis)
{
    for (int a = 0; a < 3; a++)
        if (llabs(other->size[a] - field->size[a]) > 1)
            return false;
    return !other->is_auxiliary && other->components.items->position[axis] == 0;
}

/* Another staggered field is the best witness, since a plain one may lie on the corners. */
static const stored_field *find_centres_of(field_list fields, const stored_field *field, int axis)
{
    const stored_field *found = NULL;
    for (size_t i = 0; i < fields.count && !(found && found->is_staggered); i++)
        if (shows_centres(fields.items[i], field, axis) &&
            (!found || fields.items[i]->is_staggered ||
             fields.items[i]->size[axis] < found->size[axis]))
            found = fields.items[i];
    return found;
}

/* A copy holds faces as points, even where their centres are those of cell data. */
static void join_cells(field_list fields, stored_field *field)
{
    for (size_t i = 0; i < fields.count && field->centering != CENTERING_CELLS; i++)
        if (fields.items[i]->centering == CENTERING_CELLS &&
            memcmp(fields.items[i]->size, field->size, sizeof field->size) == 0)
            take_place_of(field, fields.items[i]);
}

void settle_marked_faces(builder *b, field_list fields)
{
    for (size_t i = 0; i < 3 * fields.count; i++) {
        stored_field *field = fields.items[i / 3];
        const int a = (int)(i % 3);
        const double shift = field->is_staggered ? -field->components.items->position[a] : 0;
        const stored_field *centres = shift != 0 ? find_centres_of(fields, field, a) : NULL;
        if (!centres || !wants_collocation(b, false))
            continue;
        move_to_centres(field, a, centres->size[a], shift);
        field->geometry.axes[a] = centres->geometry.axes[a];
        if (field->centering != centres->centering) {
            field->centering = centres->centering;
            field->geometry = centres->geometry;
        }
    }
    for (size_t i = 0; b->settings->collocate && i < fields.count; i++) {
        const double *left = fields.items[i]->components.items->position;
        fields.items[i]->is_staggered &= left[0] != 0 || left[1] != 0 || left[2] != 0;
        if (fields.items[i]->is_collocated && fields.items[i]->centering != CENTERING_CELLS)
            join_cells(fields, fields.items[i]);
    }
}

/*
 * The marks of one size, which is that of `field` less one on `axis`. Bit a is set if some field is
 * one longer than that size on axis a, and bit 3 if some field has exactly that size.
 */
static unsigned *marks_of(builder *b, table *sizes, const stored_field *field, int axis)
{
    int64_t size[3];
    for (int a = 0; a < 3; a++)
        size[a] = field->size[a] - (a == axis);
    void **slot = slot_in(b, sizes, size_key(b, size));
    if (!*slot)
        *slot = NEW(b, unsigned, 1);
    return *slot;
}

void settle_face_fields(builder *b, field_list fields)
{
    for (size_t i = 0; i < fields.count; i++) /* Sizes add nothing to what dimensions have told. */
        if (first_block(fields.items[i])->dataset->scales &&
            (fields.items[i]->is_staggered || fields.items[i]->is_collocated))
            return;
    table sizes = {0};
    for (size_t i = 0; fields.count > 1 && i < fields.count; i++)
        for (int a = 0; a <= 3; a++)
            *marks_of(b, &sizes, fields.items[i], a) |= 1U << a;
    for (size_t i = 0; fields.count > 1 && i < fields.count; i++) {
        for (int a = 0; a < 3; a++) {
            const unsigned marks = *marks_of(b, &sizes, fields.items[i], a);
            if (fields.items[i]->size[a] > 1 && !fields.items[i]->is_auxiliary &&
                __builtin_popcount(marks) >= 3) {
                settle_faces(b, fields.items[i], a);
                break;
            }
        }
    }
}

bool collocate_components(builder *b, stored_field *const components[], int count)
{
    int64_t least[3];
    for (int a = 0; a < 3; a++) {
        int64_t most = least[a] = components[0]->size[a];
        for (int c = 1; c < count; c++) {
            least[a] = min64(least[a], components[c]->size[a]);
            most = max64(most, components[c]->size[a]);
        }
        if (most > least[a] + 1)
            return false;
    }
    for (int i = 0; i < 3 * count; i++)
        if (components[i / 3]->size[i % 3] > least[i % 3])
            settle_faces(b, components[i / 3], i % 3);
    return b->settings->collocate;
}

void take_place_of(stored_field *field, const stored_field *centres)
{
    field->geometry = centres->geometry;
    field->overridden = centres->overridden;
    field->centering = centres->centering;
}
