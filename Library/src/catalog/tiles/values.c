/* Listing the shares of tiles as the stored blocks of one field. */
#include "catalog/tiles/tiles.h"

#include "base/box.h"

/* The blocks of one component of the joined field, as they are gathered. */
typedef struct {
    builder *builder;
    const tile *owner;
    hblock_box box; /* In the owner's own indices. */
    int64_t first_time_index;
    struct {
        stored_block *items;
        size_t count;
    } blocks;
} gathering;

static hblock_status add_block(const stored_block *own, void *context)
{
    gathering *g = context;
    stored_block *added = APPEND(g->builder, g->blocks);
    *added = *own;
    added->box = box_intersect(own->box, g->box);
    for (int d = 0; own->form->axes[d]; d++) {
        const int a = own->form->axes[d] - 'x';
        if (a >= 0)
            added->start[d] += (added->box.lo[a] - own->box.lo[a]) * max64(own->form->step[d], 1);
        if (own->form->axes[d] == 't')
            added->start[d] += g->owner->at.time_index - g->first_time_index;
    }
    added->box = box_shift(added->box, g->owner->first);
    return HBLOCK_OK;
}

static bool join_component(builder *b, const field_step *first, tile_shares shares, size_t s,
                           stored_field *field)
{
    gathering g = {b, .first_time_index = first->time_index};
    stored_component *joined = &field->components.items[s];
    *joined = first->stored->components.items[s];
    for (const tile_share *share = shares.items; share < shares.items + shares.count; share++) {
        const stored_component *own = &share->owner->at.stored->components.items[s];
        g.owner = share->owner;
        g.box = share->box;
        for (int a = 0; a < 3; a++) { /* Collocation reads a face beyond the outer cells. */
            g.box.hi[a] += (own->shift[a] > 0 && g.box.hi[a] == field->size[a]) - g.owner->first[a];
            g.box.lo[a] -= g.owner->first[a];
            if (own->shift[a] < 0 && g.box.lo[a] == 0 && !g.owner->at.stored->skipped[a])
                g.box.lo[a] = own->blocks.bounds.lo[a];
        }
        blocks_meeting(&own->blocks, 0, g.box, add_block, &g);
        joined->has_gaps |= own->has_gaps;
    }
    if (g.blocks.count)
        joined->blocks = list_blocks(b, g.blocks.items, g.blocks.count);
    return g.blocks.count > 0;
}

void join_values(builder *b, const field_step *first, tile_shares shares, stored_field *field)
{
    field->components.items = NEW(b, stored_component, field->components.count);
    for (size_t s = 0; s < field->components.count; s++)
        if (!join_component(b, first, shares, s, field))
            set_problem(b, field, "its tiles hold no values");
    for (size_t i = 0; i < shares.count; i++) {
        const field_step *own = &shares.items[i].owner->at;
        field->type = field->type == own->stored->type ? field->type : HBLOCK_FLOAT64;
        if (own->stored->problem)
            set_problem(b, field, "in %s, %s", tile_path(own), own->stored->problem);
    }
}
