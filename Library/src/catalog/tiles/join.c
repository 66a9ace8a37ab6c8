/*
 * Joining has these steps:
 *
 * 1. Place each part in the whole field, as its file says or else by its geometry.
 * 2. Of parts with the same box, keep the last.
 * 3. Share out the overlaps.
 * 4. List the shares as the stored blocks of one field, and look for gaps between them.
 */
#include "catalog/tiles/tiles.h"

#include <inttypes.h>
#include <string.h>

#include "base/box.h"

#define LEAST_COVERED 0.25
#define SMALL_MESH (1 << 20)

typedef struct {
    tile *tiles;
    size_t count;
    bool is_stated; /* The files say where the tiles lie. */
    int64_t size[3];
    geometry geometry;
    tile_shares shares;
    double covered; /* The part of the whole field that the tiles fill. */
    const stored_field *replacing;
} mosaic;

bool are_alike(const stored_field *a, const stored_field *b)
{
    bool alike = a->components.count == b->components.count && a->centering == b->centering &&
                 (a->tile.set_size > 0) == (b->tile.set_size > 0);
    for (size_t s = 0; alike && s < a->components.count; s++) {
        const stored_component *first = &a->components.items[s], *second = &b->components.items[s];
        alike = first->component_count == second->component_count &&
                first->is_constant == second->is_constant && first->constant == second->constant;
        for (int axis = 0; axis < 3; axis++)
            alike &= first->shift[axis] == second->shift[axis];
    }
    return alike;
}

/* Layers that the user strips are taken from the guards first. */
static void place_as_stated(mosaic *m)
{
    hblock_box hull = {0};
    for (tile *part = m->tiles; part < m->tiles + m->count; part++) {
        const stored_field *field = part->at.stored;
        for (int a = 0; a < 3; a++) {
            part->first[a] = field->tile.first[a] + field->skipped[a];
            part->box.lo[a] =
                part->first[a] + max64(field->tile.guards_below[a] - field->skipped[a], 0);
            part->box.hi[a] = part->first[a] + field->size[a] -
                              max64(field->tile.guards_above[a] - field->skipped[a], 0);
        }
        hull = part == m->tiles ? part->box : box_around(hull, part->box);
    }
    const stored_field *first = m->tiles->at.stored;
    for (int a = 0; a < 3; a++) {
        const bool knows_whole =
            first->tile.whole[a] > 0 && !first->skipped[a] && !first->components.items->shift[a];
        const int64_t start = knows_whole ? min64(hull.lo[a], 0) : hull.lo[a];
        m->size[a] = max64(hull.hi[a], knows_whole ? first->tile.whole[a] : 0) - start;
        for (tile *part = m->tiles; part < m->tiles + m->count; part++) {
            part->first[a] -= start;
            part->box.lo[a] -= start;
            part->box.hi[a] -= start;
        }
    }
}

static bool place(builder *b, mosaic *m)
{
    if (m->is_stated)
        place_as_stated(m);
    else if (!place_by_geometry(b, m->tiles, m->count, &m->geometry))
        return false;
    for (tile *part = m->tiles; !m->is_stated && part < m->tiles + m->count; part++) {
        part->box = box_shift(box_of_size(part->at.stored->size), part->first);
        for (int a = 0; a < 3; a++)
            m->size[a] = max64(m->size[a], part->box.hi[a]);
    }
    for (const tile *part = m->tiles; part < m->tiles + m->count; part++)
        if (hblock_box_volume(part->box) == 0)
            return false;
    return (double)m->size[0] * (double)m->size[1] * (double)m->size[2] <= (double)MAX_SAMPLES;
}

/* All tiles of a set repeat a field that is not cut, and that replaces nothing. */
static void drop_replaced(builder *b, mosaic *m)
{
    table by_box = {0};
    size_t first_kept = m->count;
    for (size_t i = m->count; i-- > 0;) {
        const tile part = m->tiles[i];
        void **winner = slot_in(
            b, &by_box, text_of(b, "%s %s", size_key(b, part.box.lo), size_key(b, part.box.hi)));
        if (*winner && !m->is_stated)
            m->replacing = *winner;
        if (!*winner) {
            *winner = part.at.stored;
            m->tiles[--first_kept] = part;
        }
    }
    m->tiles += first_kept;
    m->count -= first_kept;
}

static bool lay_out(builder *b, mosaic *m)
{
    const stored_field *first = m->tiles->at.stored;
    for (size_t i = 1; i < m->count; i++) {
        const stored_field *own = m->tiles[i].at.stored;
        if (!are_alike(first, own) || first->loose.count || own->loose.count ||
            (!m->is_stated && curve_mark(first) != curve_mark(own)))
            return false;
    }
    if (!place(b, m))
        return false;
    drop_replaced(b, m);
    if (!share_out(b, m->tiles, m->count, &m->shares))
        return false;
    int64_t samples = 0;
    for (size_t i = 0; i < m->shares.count; i++)
        samples += hblock_box_volume(m->shares.items[i].box);
    m->covered = (double)samples / (double)hblock_box_volume(box_of_size(m->size));
    return samples > 0;
}

static void report_gap(builder *b, const mosaic *m, stored_field *field)
{
    int64_t sample[3];
    find_gap(&field->components.items->blocks, box_of_size(m->size), sample);
    const char *file = missing_file(b, m->tiles, m->count, false);
    set_problem(
        b, field,
        "a tile is missing: no file holds the sample (%" PRId64 ", %" PRId64 ", %" PRId64 ")%s%s",
        sample[0], sample[1], sample[2], file ? ", which may be in " : "", file ? file : "");
}

static mosaic mosaic_of(builder *b, field_parts parts)
{
    mosaic m = {NEW(b, tile, parts.count), parts.count,
                .is_stated = parts.items[parts.count - 1].stored->tile.set_size > 0};
    for (size_t i = 0; i < parts.count; i++)
        m.tiles[i].at = parts.items[i];
    return m;
}

static stored_field *build(builder *b, const mosaic *m, bool may_have_gaps);

/* A tile's term lies where the tile does, on the axes that it has. NULL if they cannot be joined.
 */
static stored_field *join_term(builder *b, const mosaic *m, int t)
{
    field_parts parts = {NEW(b, field_step, m->count), m->count};
    for (size_t i = 0; i < m->count; i++) {
        const tile *part = &m->tiles[i];
        const curve *own = part->at.stored->geometry.curve;
        if (!own || !own->terms[t].values)
            return NULL;
        stored_field *term = memcpy(NEW(b, stored_field, 1), own->terms[t].values, sizeof *term);
        term->tile = (tile_place){.set_size = 1};
        for (int a = 0; a < 3; a++) {
            if (term->lacks_axis[a])
                continue;
            term->tile.first[a] = part->first[a] - term->skipped[a];
            term->tile.guards_below[a] = part->at.stored->tile.guards_below[a];
            term->tile.guards_above[a] = part->at.stored->tile.guards_above[a];
            term->tile.whole[a] = m->size[a];
        }
        parts.items[i] = (field_step){.stored = term, .time_index = part->at.time_index};
    }
    mosaic joined = mosaic_of(b, parts);
    return lay_out(b, &joined) ? build(b, &joined, true) : NULL;
}

static const curve *join_curves(builder *b, const mosaic *m)
{
    curve *joined = memcpy(NEW(b, curve, 1), m->tiles->at.stored->geometry.curve, sizeof *joined);
    for (int t = 0; t < TERM_COUNT; t++)
        if (joined->terms[t].values && !(joined->terms[t].values = join_term(b, m, t))) {
            add_warning(b, "Left out the positions of %s: they differ between its tiles",
                        m->tiles->at.stored->key);
            return NULL;
        }
    return joined;
}

static stored_field *build(builder *b, const mosaic *m, bool may_have_gaps)
{
    const stored_field *first = m->tiles->at.stored;
    stored_field *field = memcpy(NEW(b, stored_field, 1), first, sizeof *first);
    memcpy(field->size, m->size, sizeof field->size);
    field->tile = (tile_place){0};
    if (!first->overridden)
        field->geometry =
            m->is_stated ? geometry_by_index(b, m->tiles, m->count, m->size) : m->geometry;
    field->overridden = NULL;
    field->geometry.curve = first->geometry.curve ? join_curves(b, m) : NULL;
    join_values(b, &m->tiles->at, m->shares, field);
    if (m->covered < 1 && !may_have_gaps)
        report_gap(b, m, field);
    if (m->covered < 1 && may_have_gaps) {
        allow_gaps(field);
        add_note(b,
                 "The tiles leave gaps, as those of ocean models do on land. The samples there are "
                 "missing values");
    }
    return field;
}

/* After a restart there may be two sets for one time. The later replaces the earlier. */
static void keep_last_set(mosaic *m)
{
    const field_step last = m->tiles[m->count - 1].at;
    size_t kept = 0;
    for (size_t i = 0; i < m->count; i++)
        if (i + 1 == m->count ||
            differ_in_file_number(tile_path(&m->tiles[i].at), tile_path(&last)))
            m->tiles[kept++] = m->tiles[i];
    m->replacing = kept < m->count ? last.stored : NULL;
    m->count = kept;
}

/* One mesh would be mostly gaps. Numbers keep a small one, so that its field keeps its name. */
static bool is_sparse(const builder *b, const mosaic *m)
{
    return !m->is_stated && m->covered < LEAST_COVERED &&
           (b->settings->is_picture || hblock_box_volume(box_of_size(m->size)) > SMALL_MESH);
}

bool join_parts(builder *b, field_parts parts, bool may_have_gaps, joined_field *joined)
{
    const field_step last = parts.items[parts.count - 1];
    for (size_t i = 0; i < parts.count; i++)
        if (levels_of(parts.items[i].stored)) { /* A file of blocks has the whole domain. */
            *joined = (joined_field){last, last.stored, 1};
            return true;
        }
    mosaic m = mosaic_of(b, parts);
    const int64_t set_size = parts.items[parts.count - 1].stored->tile.set_size;
    if (m.is_stated && (int64_t)m.count > set_size)
        keep_last_set(&m);
    const int64_t present = (int64_t)m.count;
    const char *lost = present < set_size ? missing_file(b, m.tiles, m.count, true) : NULL;
    if (!lay_out(b, &m) || is_sparse(b, &m))
        return false;
    *joined = (joined_field){m.tiles->at, m.replacing, m.count};
    if (m.count > 1 || m.is_stated)
        joined->field.stored = build(b, &m, may_have_gaps || (m.is_stated && present >= set_size));
    if (present < set_size)
        joined->field.stored->problem = text_of(
            b, "only %" PRId64 " of its %" PRId64 " tiles are there; %s is missing or lacks it",
            present, set_size, lost ? lost : "a file");
    return true;
}

/* A window that moves with a shock overlaps itself deeply, and regions that lie far apart fill
 * little. */
bool look_like_tiles(builder *b, field_parts parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (levels_of(parts.items[i].stored))
            return false;
    mosaic m = mosaic_of(b, parts);
    return m.is_stated ||
           (lay_out(b, &m) && m.count > 1 && m.shares.deepest <= 0.5 && m.covered >= 0.5);
}

field_step set_apart(builder *b, field_step part, const char *label)
{
    stored_field *copy = memcpy(NEW(b, stored_field, 1), part.stored, sizeof *copy);
    copy->key = text_of(b, "/%s%s", label, copy->key);
    copy->tile = (tile_place){0};
    part.stored = copy;
    return part;
}
