/*
 * NEMO's fields all have one size, and each kind of point has a file or dimensions of its own. So
 * only the whole run shows whether there is anything to bring together.
 */
#include "catalog/assembly/assemble.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

enum { T_POINTS, U_POINTS, V_POINTS, W_POINTS, POINT_KINDS };

/* U points lie east of the centres, V points north of them, and W points above. */
static const struct {
    const char *marks; /* The names of dimensions, and the file's `description`. */
    int axis;
    double shift;
} kinds[POINT_KINDS] = {{"xgridt xgridtinner deptht oceantgridvariables", 0, 0},
                        {"xgridu xgriduinner depthu oceanugridvariables", 0, -0.5},
                        {"xgridv xgridvinner depthv oceanvgridvariables", 1, -0.5},
                        {"xgridw xgridwinner depthw oceanwgridvariables", 2, 0.5}};

/* -1 if it has none. A surface field has no depth, but its file may. */
static int kind_of(const stored_field *field)
{
    const node *x = dimension_of(field, 0), *z = dimension_of(field, 2),
               *root = first_block(field)->file->root;
    if (!x || !root || field->is_auxiliary)
        return -1;
    const char *description = attribute_text(node_attribute(root, "description"));
    const char *marks[] = {x->name, z ? z->name : "", description ? description : ""};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        for (int kind = 0; kind < POINT_KINDS; kind++)
            if (word_in(word_of(marks[i]), kinds[kind].marks))
                return kind;
    int found = -1, count = 0;
    for (int kind = 0; kind < POINT_KINDS; kind++)
        if (node_child(root, (char[]){'d', 'e', 'p', 't', 'h', "tuvw"[kind], '\0'}))
            found = kind, count++;
    return count == 1 ? found : -1;
}

/* Without T points, the centres are taken to lie half a cell before the U points. */
static stored_field *centres_before(builder *b, const stored_field *faces)
{
    stored_field *centres = memcpy(NEW(b, stored_field, 1), faces, sizeof *faces);
    if (faces->geometry.curve && faces->geometry.curve->terms[TERM_X].values) {
        curve *bent = changed_curve(b, faces);
        for (int t = 0; t < TERM_COUNT; t++)
            bent->terms[t].offset[0] -= 0.5;
        centres->geometry.curve = bent;
        return centres;
    }
    const axis_geometry *own = &faces->geometry.axes[0];
    double *positions = own->positions ? NEW(b, double, (size_t)own->count) : NULL;
    for (int64_t i = 0; positions && i < own->count; i++)
        positions[i] = (axis_position(own, i - 1) + axis_position(own, i)) / 2;
    centres->geometry.axes[0].positions = positions;
    centres->geometry.axes[0].origin = positions ? *positions : own->origin - own->spacing / 2;
    return centres;
}

/* The steps keep the original, by which a file that changes is judged. */
static stored_field *moved_copy(builder *b, const stored_field *field, int kind,
                                const stored_field *centres)
{
    stored_field *copy = memcpy(NEW(b, stored_field, 1), field, sizeof *field);
    copy->components.items =
        memcpy(NEW(b, stored_component, field->components.count), field->components.items,
               field->components.count * sizeof(stored_component));
    const int axis = kinds[kind].axis;
    const bool moves = field->size[axis] > 1 && field->components.items->shift[axis] == 0;
    if (moves && wants_collocation(b, false))
        move_to_centres(copy, axis, field->size[axis], kinds[kind].shift);
    else if (moves)
        mark_faces(copy, axis, kinds[kind].shift);
    if (b->settings->collocate)
        take_place_of(copy, centres);
    return copy;
}

/* A field of each kind that has this one's size. */
static stored_field **family_of(builder *b, table *families, const stored_field *field)
{
    void **slot = slot_in(b, families, size_key(b, field->size));
    return *slot = *slot ? *slot : NEW(b, stored_field *, POINT_KINDS);
}

void settle_nemo_points(builder *b)
{
    const catalog *c = b->catalog;
    table families = {0};
    int *kind = NEW(b, int, c->fields.count);
    for (size_t i = 0; i < c->fields.count; i++) {
        stored_field *first = c->fields.items[i].steps.items->stored;
        if ((kind[i] = kind_of(first)) >= 0)
            family_of(b, &families, first)[kind[i]] = first;
    }
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        if (kind[i] <= T_POINTS)
            continue;
        stored_field **family = family_of(b, &families, field->steps.items->stored), *last = NULL;
        if (!family[T_POINTS] && family[U_POINTS] && family[V_POINTS])
            family[T_POINTS] = centres_before(b, family[U_POINTS]);
        const stored_field *centres = family[T_POINTS];
        stored_field *moved = NULL;
        for (field_step *at = field->steps.items;
             centres && at < field->steps.items + field->steps.count; at++) {
            if (memcmp(at->stored->size, centres->size, sizeof centres->size) != 0)
                continue;
            if (at->stored != last)
                moved = moved_copy(b, last = at->stored, kind[i], centres);
            at->stored = moved;
        }
    }
}
