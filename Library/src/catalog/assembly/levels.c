/* Choosing the level at which refined fields are shown. */
#include "catalog/assembly/assemble.h"

#include "catalog/lists.h"

static const hierarchy *deepest_of(const catalog *c)
{
    const hierarchy *deepest = NULL;
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++)
        for (size_t i = 0; i < field->steps.count; i++) {
            const hierarchy *own = levels_of(field->steps.items[i].stored);
            if (own && (!deepest || own->level_count > deepest->level_count))
                deepest = own;
        }
    return deepest;
}

static void refine_axis(builder *b, stored_field *field, int a)
{
    axis_geometry *axis = &field->geometry.axes[a];
    const bool has_points = levels_of(field)->has_points;
    const int64_t scale = field->scale[a], cells = (field->size[a] - has_points) * scale;
    if (scale == 1)
        return;
    if (axis->positions && (cells >= MAX_LIST_LENGTH || (axis->marks_samples && !has_points))) {
        set_problem(b, field,
                    "at this Level, its coordinates on %c are not faces, or are more than the "
                    "limit of 2^24",
                    axis_letter(a));
        return;
    }
    double *faces = axis->positions ? NEW(b, double, (size_t)cells + 1) : NULL;
    for (int64_t i = 0; faces && i <= cells; i++)
        faces[i] = axis_position_at(axis, i, scale);
    *axis = (axis_geometry){axis->origin, axis->spacing / (double)scale, faces,
                            faces ? cells + 1 : 0, .is_stated = axis->is_stated};
    field->size[a] = cells + has_points;
}

/* A step that has not been refined so far yet borrows the ratios of the deepest. */
static void take_level(builder *b, stored_field *field, const hierarchy *deepest, int level)
{
    const hierarchy *own = levels_of(field);
    const int last = (int)min64(level, own->level_count - 1);
    for (int a = 0; a < 3; a++) {
        const int64_t further =
            own->lacks_axis[a] ? 1 : deepest->scale[level][a] / deepest->scale[last][a];
        field->scale[a] = own->scale[last][a];
        if (further <= MAX_LEVEL_CELLS / own->size[a] / own->scale[last][a])
            field->scale[a] *= further;
        refine_axis(b, field, a);
    }
}

void choose_levels(builder *b)
{
    const catalog *c = b->catalog;
    const run_settings *user = b->settings;
    const hierarchy *deepest = deepest_of(c);
    const bool has_level = user->level >= 0 || user->preview;
    const int finest = deepest ? deepest->level_count - 1 : 0,
              level = (int)clamp64(user->level, 0, finest);
    if (level < user->level)
        add_warning(b, "Level is %d, but the finest level is %d, which is shown", user->level,
                    finest);
    for (const run_field *field = c->fields.items;
         deepest && field < c->fields.items + c->fields.count; field++)
        for (size_t i = 0; i < field->steps.count; i++) {
            stored_field *stored = field->steps.items[i].stored;
            if (!levels_of(stored) || stored->scale[0])
                continue;
            stored->has_blocks = finest > 0 && !has_level;
            take_level(b, stored, deepest, level);
            if (stored->centering != field->steps.items->stored->centering)
                set_problem(b, stored,
                            "it lies on points in some steps and on cells in others; "
                            "set Centering, or open those steps apart");
            if (stored->has_blocks && levels_of(stored)->has_points &&
                (user->periodic[0] || user->periodic[1] || user->periodic[2]))
                set_problem(b, stored,
                            "refined blocks of points cannot be Periodic; choose a Level");
        }
}
