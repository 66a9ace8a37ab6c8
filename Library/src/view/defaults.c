/* Which mesh and which colour a picture starts with. */
#include "view/view.h"

#include <math.h>

/* A field with fewer values than this share of the largest is probably a table beside it. */
#define LEAST_SHARE (1.0 / 256)

static bool is_whole(const stored_field *stored)
{
    return !stored->problem && !stored->components.items->has_gaps;
}

int colour_merit(const run_field *field)
{
    const stored_field *stored = field->steps.items->stored;
    if (stored->is_active || stored->is_auxiliary)
        return 5 * stored->is_active;
    return 1 + 2 * changes_with_time(field) + !stored->is_collocated;
}

static int mesh_merit(const run_field *field, double most_values)
{
    const stored_field *stored = field->steps.items->stored;
    if (stored->is_auxiliary || stored->problem || field->most_values < LEAST_SHARE * most_values)
        return !stored->is_auxiliary;
    const bool is_solid = stored->size[0] > 1 && stored->size[1] > 1 && stored->size[2] > 1;
    return 2 + 4 * is_whole(stored) + 2 * changes_with_time(field) + is_solid;
}

hblock_status find_main_mesh(view *chosen, hblock_error *error)
{
    const catalog *c = chosen->catalog;
    struct score {
        int merit;
        double values;
    } *scores = ARENA_NEW(&chosen->memory, struct score, c->meshes.count);
    if (!scores)
        return FAIL_MEMORY(error);
    double most_values = 0;
    for (size_t i = 0; i < c->fields.count; i++)
        if (chosen->is_chosen[i] && mesh_merit(&c->fields.items[i], 0) > 1)
            most_values = fmax(most_values, c->fields.items[i].most_values);
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        struct score *own = &scores[field->mesh];
        const int merit = chosen->is_chosen[i] ? mesh_merit(field, most_values) : -1;
        if (merit > own->merit)
            *own = (struct score){merit, 0};
        own->values += merit == own->merit ? field->most_values : 0;
    }
    struct score *best = scores;
    for (struct score *own = scores; own < scores + c->meshes.count; own++)
        if (own->merit != best->merit ? own->merit > best->merit : own->values > best->values)
            best = own;
    /* The faces of staggered cells yield to their centres. */
    const int centres = c->meshes.items[best - scores].centres;
    chosen->mesh =
        best->merit > 0 && scores[centres].merit == best->merit ? centres : (int)(best - scores);
    return HBLOCK_OK;
}
