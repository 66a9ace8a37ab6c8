/* Blocks that lie on no one mesh, as one field of a picture. See loose_block. */
#include "catalog/tiles/tiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/box.h"

/* In cells. Blocks that only meet may seem to overlap by this much, as their origins are rounded.
 */
#define ROUNDING 0.05

static int64_t points_of(const stored_field *field, int a)
{
    return field->size[a] + (field->centering == CENTERING_CELLS && !field->lacks_axis[a]);
}

/* A model's nests are no blocks, and a collocated block would read beyond its own samples. */
static bool may_be_loose(const stored_field *field)
{
    const curve *bent = field->geometry.curve;
    bool may =
        !levels_of(field) && !field->tile.set_size && !field->overridden &&
        (bent ? bent->fingerprint && !bent->has_longitudes : geometry_is_stated(&field->geometry));
    for (size_t i = 0; i < 3 * field->components.count; i++)
        may &= field->components.items[i / 3].shift[i % 3] == 0;
    return may;
}

/* A part may have loose blocks already. Of those in one place, the last is kept. */
static field_parts list_blocks_once(builder *b, field_parts parts, const stored_field **replacing)
{
    field_parts all = {0}, kept = {0};
    for (const field_step *part = parts.items; part < parts.items + parts.count; part++) {
        const loose_block *own = part->stored->loose.items;
        if (!own)
            *APPEND(b, all) = *part;
        for (size_t i = 0; own && i < part->stored->loose.count; i++)
            *APPEND(b, all) = (field_step){.stored = own[i].stored,
                                           .time_index = part->time_index + own[i].time_index};
    }
    table by_place = {0};
    for (size_t i = 0; i < all.count; i++) {
        const stored_field *field = all.items[i].stored;
        void **slot =
            slot_in(b, &by_place,
                    text_of(b, "%" PRIx64 " %" PRIx64 " %s", geometry_fingerprint(&field->geometry),
                            curve_mark(field), size_key(b, field->size)));
        if (*slot) {
            *(field_step *)*slot = (field_step){0};
            *replacing = field;
        }
        *slot = &all.items[i];
    }
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].stored)
            *APPEND(b, kept) = all.items[i];
    return kept;
}

typedef struct {
    double low[3], high[3];
} bounds;

static int by_low_x(const void *left, const void *right)
{
    const double a = ((const bounds *)left)->low[0], b = ((const bounds *)right)->low[0];
    return (a > b) - (a < b);
}

/* Where curved blocks lie is not known before they are read. */
static bool any_overlap(builder *b, field_parts blocks)
{
    bounds *all = NEW(b, bounds, blocks.count), *end = all;
    for (size_t i = 0; i < blocks.count; i++) {
        const stored_field *field = blocks.items[i].stored;
        for (int a = 0; a < 3; a++) {
            const axis_geometry *axis = &field->geometry.axes[a];
            const int64_t first = axis->positions ? 0 : field->geometry.first_index[a],
                          cells = points_of(field, a) - 1;
            const double from = axis_position(axis, first), to = axis_position(axis, first + cells),
                         margin = cells ? ROUNDING * fabs(to - from) / (double)cells : 0;
            end->low[a] = fmin(from, to) + margin;
            end->high[a] = fmax(from, to) - margin;
        }
        end += !field->geometry.curve;
    }
    qsort(all, (size_t)(end - all), sizeof *all, by_low_x);
    for (const bounds *own = all; own < end; own++)
        for (const bounds *next = own + 1; next < end && next->low[0] <= own->high[0]; next++)
            if (next->low[1] <= own->high[1] && own->low[1] <= next->high[1] &&
                next->low[2] <= own->high[2] && own->low[2] <= next->high[2])
                return true;
    return false;
}

/* All blocks become VTK data sets of one class, which is the most general that any needs. */
static int generality(const geometry *placed)
{
    return placed->curve ? 2 : geometry_is_uneven(placed);
}

static stored_field *line_up(builder *b, field_parts blocks)
{
    stored_field *field = memcpy(NEW(b, stored_field, 1), blocks.items->stored, sizeof *field);
    field->loose.items = NEW(b, loose_block, field->loose.count = blocks.count);
    tile *tiles = NEW(b, tile, blocks.count);
    const tile_shares shares = {NEW(b, tile_share, blocks.count), .count = blocks.count};
    int64_t first = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        stored_field *own = blocks.items[i].stored;
        field->loose.items[i] =
            (loose_block){own, first, blocks.items[i].time_index - blocks.items->time_index};
        tiles[i] = (tile){blocks.items[i], .first = {first}};
        shares.items[i] =
            (tile_share){&tiles[i], box_shift(box_of_size(own->size), tiles[i].first)};
        first += points_of(own, 0) + 1; /* Its points and its cells both get this much room. */
        for (int a = 0; a < 3; a++) {
            field->size[a] = a ? max64(field->size[a], own->size[a])
                               : first - (own->centering == CENTERING_CELLS);
            field->lacks_axis[a] &= a && own->lacks_axis[a];
        }
        if (generality(&own->geometry) > generality(&field->geometry))
            field->geometry = own->geometry;
        if (sample_count(field) > (double)MAX_SAMPLES)
            return NULL;
    }
    join_values(b, blocks.items, shares, field);
    return field;
}

bool keep_loose(builder *b, field_parts parts, bool belong_together, joined_field *joined)
{
    if (!b->settings->is_picture)
        return false;
    const stored_field *replacing = NULL;
    const field_parts blocks = list_blocks_once(b, parts, &replacing);
    for (size_t i = 0; i < blocks.count; i++)
        if (!may_be_loose(blocks.items[i].stored) ||
            !are_alike(blocks.items->stored, blocks.items[i].stored))
            return false;
    const bool overlap = any_overlap(b, blocks);
    stored_field *field =
        blocks.count > 1 && (belong_together || !overlap) ? line_up(b, blocks) : NULL;
    if (!field)
        return false;
    add_note(b, "The blocks do not join into one mesh, so each is shown in its own place");
    if (overlap)
        add_warning(b, "Some blocks overlap, so sums and integrals count those places twice");
    const int *periodic = b->settings->periodic;
    if (periodic[0] || periodic[1] || periodic[2])
        add_warning(b, "Periodic does not apply to blocks that do not join into one mesh");
    *joined =
        (joined_field){{.stored = field, .time_index = blocks.items->time_index}, replacing, 1};
    return true;
}
